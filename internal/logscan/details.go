package logscan

import (
	"slices"
	"strings"
)

const (
	// shortMessage is the length up to which a message may be only the heading of the indented lines below it.
	shortMessage = 80
	// maxDetailDistance is how far below a message its details may be, past an excerpt of the source.
	maxDetailDistance = 6
)

// isSentence tells a message from a file name or a row of figures.
func (l line) isSentence() bool {
	list := l.words.list()
	numbers := 0
	for _, word := range list {
		if strings.ContainsAny(word, "0123456789") {
			numbers++
		}
	}
	return len(list) >= 3 && numbers*3 <= len(list)
}

// announcesMore reports whether a message continues on a later line.
func (l line) announcesMore() bool {
	endsIn := func(suffix string) bool { return strings.HasSuffix(l.body, suffix) }
	return slices.ContainsFunc([]string{":", ": |", ": |-", ": Failure"}, endsIn)
}

// changesLineOf reports whether a line is added or removed in the hunk of a diff that starts with header.
func (l line) changesLineOf(header line) bool {
	return strings.HasPrefix(header.body, "@@ ") && l.indent == 0 && strings.IndexAny(l.body, "+-") == 0
}

// withDetails returns a message with the lines that complete it: the text that its colon announces, its position,
// the values that it compared, or the first line that is indented below it.
func (r report) withDetails(head int) []int {
	const maxDetails = 3
	chosen := []int{head}
	for i := head + 1; i < len(r) && len(chosen) <= maxDetails; i++ {
		l, previous := r[i], r[chosen[len(chosen)-1]]
		below := len(chosen) == 1 && l.indent > previous.indent && len(previous.body) <= shortMessage
		switch {
		case i-chosen[len(chosen)-1] > maxDetailDistance:
			return chosen
		case strings.HasPrefix(l.body, "--> "):
			return append(chosen, i)
		case comparedShape().MatchString(l.body), l.changesLineOf(r[head]):
			chosen = append(chosen, i)
		case l.kind == blank, l.kind == excerpt:
		case l.kind == frame, l.kind == failedTest, l.kind == advice:
			return chosen
		case len(chosen) == 1 && l.kind == reason && assertionShape().MatchString(previous.body):
			chosen = append(chosen, i)
		case previous.announcesMore(), below && (l.announcesMore() || l.kind >= plain) && l.kind != diagnostic:
			chosen = append(chosen, i)
		default:
			return chosen
		}
	}
	return chosen
}
