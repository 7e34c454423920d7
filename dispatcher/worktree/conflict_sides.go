package worktree

import (
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// A card keeps this much of its conflicts' text, for the person who chooses a side.
const (
	maxQuotedConflicts = 20
	maxQuotedSide      = 1500
)

// quoteSide returns the start of what one side has in the latest conflicts of a text, with secrets masked.
func (c *card) quoteSide(marked string, wanted task.Side) string {
	_, hunks := c.keepSideOfSize(marked, wanted, c.markerSizes(marked)[0])
	lines := c.keepSide(strings.Join(hunks, "⋯\n"), wanted)
	masked := lineByLine(c.Secrets).Mask(c.maskAll(lines))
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
