package worktree

import (
	"regexp"
	"slices"
	"strings"

	"andon/internal/task"
)

// dividerLine matches a line that could stand between the sides of a conflict. So does a heading's underline.
var dividerLine = regexp.MustCompile(`(?m)^(={7,})\r?$`)

// lengthsIn returns the distinct lengths of what a pattern captures in a text, longest first.
func lengthsIn(content string, pattern *regexp.Regexp) []int {
	var lengths []int
	for _, match := range pattern.FindAllStringSubmatch(content, -1) {
		lengths = append(lengths, len(match[1]))
	}
	slices.Sort(lengths)
	slices.Reverse(lengths)
	return slices.Compact(lengths)
}

// markerSizes returns the sizes of this card's markers in a text. Those of the latest merge are longest, and first.
func (j Job) markerSizes(content string) []int {
	return lengthsIn(content, regexp.MustCompile("(?m)"+j.markerPattern()))
}

// keepSide removes this card's markers from a text, with the lines of the side that was not chosen. It takes the
// latest merge first, because its conflicts can cut across those of an earlier one.
func (j Job) keepSide(content string, keep task.Side) string {
	for _, size := range j.markerSizes(content) {
		content, _ = j.keepSideOfSize(content, keep, size)
	}
	return content
}

// keepSideOfSize resolves the conflicts whose markers have one size, and also returns what it kept of each.
// A conflict that has lost a marker stays as it is, because nothing says where its sides end.
func (j Job) keepSideOfSize(content string, keep task.Side, size int) (resolved string, hunks []string) {
	opens := strings.Repeat("<", size) + " " + j.markerPrefix()
	closes := strings.Repeat(">", size) + " " + j.markerPrefix()
	var lines []string
	var starts []int // These are the first lines of the conflicts that are open.
	for line := range strings.Lines(content) {
		if strings.HasPrefix(line, opens) {
			starts = append(starts, len(lines))
		} else if strings.HasPrefix(line, closes) && len(starts) > 0 {
			start := starts[len(starts)-1]
			starts = starts[:len(starts)-1]
			if side, found := sideOf(lines[start+1:], keep, size); found {
				hunks = append(hunks, strings.Join(side, ""))
				lines = append(lines[:start], side...)
				continue
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ""), hunks
}

// sideOf returns one side of the lines between two markers, and reports whether they have a divider.
func sideOf(lines []string, side task.Side, size int) ([]string, bool) {
	divider := slices.IndexFunc(lines, func(line string) bool { return isDivider(line, size) })
	if divider < 0 {
		return nil, false
	}
	if side == task.BaseSide {
		return lines[divider+1:], true
	}
	// A worker's own merge may also show the ancestor's lines.
	startsAncestor := func(line string) bool { return strings.HasPrefix(line, strings.Repeat("|", size)+" ") }
	if ancestor := slices.IndexFunc(lines[:divider], startsAncestor); ancestor >= 0 {
		return lines[:ancestor], true
	}
	return lines[:divider], true
}

func isDivider(line string, size int) bool {
	return strings.TrimRight(line, "\r\n") == strings.Repeat("=", size)
}

// hasSpareDivider reports whether a text has more lines that look like dividers than it has conflicts.
func (j Job) hasSpareDivider(content string) bool {
	return slices.ContainsFunc(j.markerSizes(content), func(size int) bool {
		dividers := 0
		for line := range strings.Lines(content) {
			if isDivider(line, size) {
				dividers++
			}
		}
		_, hunks := j.keepSideOfSize(content, task.CardSide, size)
		return dividers > len(hunks)
	})
}
