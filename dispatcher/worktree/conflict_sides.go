package worktree

import (
	"iter"
	"regexp"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// A card keeps this much of its conflicts' text, for the person who chooses a side.
const (
	maxQuotedConflicts = 20
	maxQuotedSide      = 1500
)

// linesBySide returns the lines of a text, each with the side of a conflict that it is on, or "" outside of one.
// It leaves out this card's markers, and gives an empty line where a conflict starts.
func (j Job) linesBySide(content string) iter.Seq2[task.Side, string] {
	marker := regexp.MustCompile(j.markerPattern())
	return func(yield func(task.Side, string) bool) {
		var side task.Side
		var divider string
		for line := range strings.Lines(content) {
			switch isMarker := marker.MatchString(line); {
			case isMarker && line[0] == '<':
				side, divider = task.CardSide, strings.Repeat("=", strings.IndexByte(line, ' '))
				line = ""
			case isMarker:
				side = ""
				continue
			case side == task.CardSide && strings.TrimRight(line, "\r\n") == divider:
				side = task.BaseSide
				continue
			}
			if !yield(side, line) {
				return
			}
		}
	}
}

// quoteSide returns the start of what one side has in the conflicts of a text, with secrets masked.
func (c *card) quoteSide(marked string, wanted task.Side) string {
	const gap = "⋯\n"
	var lines strings.Builder
	for side, line := range c.linesBySide(marked) {
		if line == "" {
			lines.WriteString(gap)
		} else if side == wanted {
			lines.WriteString(line)
		}
	}
	masked := lineByLine(c.Secrets).Mask(c.maskAll(strings.TrimPrefix(lines.String(), gap)))
	return text.Truncate(strings.ToValidUTF8(masked, "\uFFFD"), maxQuotedSide)
}

// lacking returns the side that has no file at the path, if just one has none.
func (c clash) lacking() task.Side {
	switch {
	case c.ours.mode == "" && c.theirs.mode != "":
		return task.CardSide
	case c.ours.mode != "" && c.theirs.mode == "":
		return task.BaseSide
	default:
		return ""
	}
}
