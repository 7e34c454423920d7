package diff

import (
	"iter"
	"regexp"
	"strconv"
	"strings"
)

// Kind says what a line of a patch is.
type Kind string

// The kinds of line.
const (
	Unchanged Kind = "unchanged"
	Added     Kind = "added"
	Removed   Kind = "removed"
	Hunk      Kind = "hunk"   // The line that starts a run of changes, and says where they are.
	Remark    Kind = "remark" // Git's remark that the line before it has no newline.
)

// kindOf returns the kind of the line in a hunk that starts with a byte, or "" if the line is no part of the hunk.
func kindOf(first byte) Kind {
	switch first {
	case ' ', '\n': // A setting has git leave out the space of an empty line.
		return Unchanged
	case '+':
		return Added
	case '-':
		return Removed
	case '@':
		return Hunk
	case '\\':
		return Remark
	default:
		return ""
	}
}

// Line is a line of a file's part of a patch.
type Line struct {
	Kind Kind
	// Old and New are the line's numbers before and after the change. Each is zero if that side lacks the line.
	Old, New int
	// Text has neither the sign before the line nor the line's ending.
	Text string
	// CRLF is true if the line ends with a carriage return and a newline.
	CRLF bool
}

// IsCode reports whether the line is in the file, on either side of the change.
func (l Line) IsCode() bool {
	return l.Old > 0 || l.New > 0
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,\d+)? \+(\d+)`)

// ParseLines returns the lines of the hunks in one file's text.
func ParseLines(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var next numbering
		inHunks := false
		for raw := range strings.Lines(text) {
			inHunks = raw[0] == '@' || (inHunks && !strings.HasPrefix(raw, fileHeader))
			if inHunks && kindOf(raw[0]) != "" && !yield(next.parse(raw)) {
				return
			}
		}
	}
}

// numbering holds the number of the next line on each side.
type numbering struct {
	old, new int
}

func (n *numbering) parse(raw string) Line {
	line := Line{Kind: kindOf(raw[0])}
	if line.Kind != Hunk {
		raw = raw[1:]
	}
	line.Text, line.CRLF = strings.CutSuffix(strings.TrimSuffix(raw, "\n"), "\r")
	if line.Kind == Hunk {
		if match := hunkHeader.FindStringSubmatch(raw); match != nil {
			n.old, _ = strconv.Atoi(match[1])
			n.new, _ = strconv.Atoi(match[2])
		}
	}
	if line.Kind == Unchanged || line.Kind == Removed {
		line.Old = n.old
		n.old++
	}
	if line.Kind == Unchanged || line.Kind == Added {
		line.New = n.new
		n.new++
	}
	return line
}
