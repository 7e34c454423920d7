// Package logscan reads a program's output. It finds the line that says why the program failed,
// and masks the parts of that line which differ between two occurrences of the same failure.
//
// Both results are hashed into the cause of a failure, and causes are stored. If a pattern here matched differently,
// a new failure would no longer join the incident of an identical old one.
//
// The large patterns are compiled on first use, because every keeper and every CLI command starts the same binary,
// and most of them need none.
package logscan
