package logscan

import (
	"slices"
	"strings"
	"unicode/utf8"

	"andon/internal/text"
)

// MaxErrorLine is the most characters that an error has.
const MaxErrorLine = 500

const (
	// separator joins the lines of an error. After a line that ends in a colon, a space does.
	separator = " | "
	// maxQuotedLines keeps an error short enough to read on one row of a table.
	maxQuotedLines = 5
	// minRepeatedMessage is the length from which a line that is part of another is a repeat, and not a coincidence.
	minRepeatedMessage = 20
	// maxLocatedParts bounds the work for an error that is an agent's message, which can have any number of separators.
	maxLocatedParts = 4 * maxQuotedLines
	ellipsis        = "…"
)

// quotable returns a line as an error quotes it: without extra space, and without the rulers around a heading.
func quotable(raw string) string {
	s := strings.Join(strings.Fields(raw), " ")
	for _, ruler := range []string{"____", "===="} {
		if strings.HasPrefix(s, ruler) && strings.HasSuffix(s, ruler) && strings.Contains(s, " ") {
			return strings.Trim(s, ruler[:1]+" ")
		}
	}
	return s
}

// quote joins lines into one error, in the order of the output. It leaves out a line that another one repeats.
func (r report) quote(chosen []int) string {
	chosen = slices.Compact(slices.Sorted(slices.Values(chosen)))
	var parts, said []string
	for _, i := range chosen {
		masked := Normalize(r[i].body, "")
		repeats := func(earlier string) bool {
			return earlier == masked || (len(masked) >= minRepeatedMessage && strings.Contains(earlier, masked))
		}
		if !slices.ContainsFunc(said, repeats) {
			said = append(said, masked)
			parts = append(parts, r[i].text)
		}
	}
	if len(parts) > maxQuotedLines {
		parts = append(parts[:maxQuotedLines-1], parts[len(parts)-1])
	}
	var b strings.Builder
	limit := fairLimit(parts)
	for i, part := range parts {
		if strings.HasSuffix(b.String(), ":") {
			b.WriteByte(' ')
		} else if i > 0 {
			b.WriteString(separator)
		}
		b.WriteString(text.Truncate(part, limit))
	}
	return b.String()
}

// fairLimit returns the length to which the longest parts must be cut, so that none crowds out the others.
func fairLimit(parts []string) int {
	var lengths []int
	for _, part := range parts {
		lengths = append(lengths, utf8.RuneCountInString(part))
	}
	slices.Sort(lengths)
	room := MaxErrorLine - len(separator)*(len(parts)-1)
	for i, length := range lengths {
		if share := room / (len(lengths) - i); length > share {
			return share
		}
		room -= length
	}
	return MaxErrorLine
}
