package templates

import (
	"time"

	"andon/internal/task"
	"andon/internal/text"
)

// shortLine turns any text into one line that is short enough for a card or a table cell.
func shortLine(s string) string {
	return text.SingleLine(text.Truncate(s, 300))
}

// shortTitle is a card's title where it shares a line with other text.
func shortTitle(title string) string {
	return text.Truncate(shortLine(title), 60)
}

// isoTime formats a time for the datetime attribute, which times.js reads.
func isoTime(t time.Time) string {
	return t.UTC().Format("2006-01-02T15:04:05.000Z")
}

// plusIf returns the "+" that follows a count which is only a lower bound.
func plusIf(isLowerBound bool) string {
	if isLowerBound {
		return "+"
	}
	return ""
}

// reviewSummary returns what a reviewer wants to know about a card and the run that did its work, to be appended to
// a line. An example is " · 4 files, +120 −8 · $0.41".
func reviewSummary(t task.Task, run *task.Run) string {
	if run == nil {
		return ""
	}
	summary := ""
	if t.Changes != nil {
		summary += " · " + t.Changes.Describe()
		if t.Changes.Uncommitted {
			summary += " · not all committed"
		}
	}
	if run.Check != nil && run.Check.Passed && !changedSince(t, *run) {
		summary += " · check passed"
	}
	if t.Spent > 0 {
		summary += " · " + t.Spent.String()
	}
	return summary
}

// blockReason returns why a card has stopped. Andon's own reason is a clause, which becomes a sentence.
func blockReason(block task.BlockInfo) string {
	if block.Kind == task.CostLimitReached {
		return text.Capitalize(block.Reason) + "."
	}
	return block.Reason
}
