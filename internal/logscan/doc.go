// Package logscan reads a program's output. It finds the lines that say why the program failed, and masks the details
// which differ between two occurrences of the same failure.
//
// The work has two steps. First each line gets a [kind], from its shape and its wording: line.go has the order of the
// rules, shapes.go and vocabulary.go have what they match, and neighbours.go corrects a kind from its context. Then the
// kinds decide which lines to quote, as [Find] describes. The rules follow conventions that many programs share.
//
// The results are hashed into the cause of a failure, and causes are stored. If a rule here matched differently,
// a new failure would no longer join the incident of an identical old one.
//
// The patterns are compiled on first use, because every keeper and every CLI command starts the same binary,
// and most of them need none.
package logscan
