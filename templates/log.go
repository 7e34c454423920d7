package templates

import (
	"fmt"
	"slices"

	"andon/internal/task"
)

// errorAnchor is the id of the first line that a run's error quotes. A link to it scrolls the log without a script.
const errorAnchor = "error"

// LogView is the end of a run's log, and the part that has its error.
type LogView struct {
	Run       task.Run
	Tail      []LogLine
	Truncated bool // Truncated is true if the log has more before Tail.
	Removed   bool // Removed is true if gc has removed the log.
	// AroundError holds the lines around those of the error that come before Tail.
	AroundError []LogLine
}

// LogLine is a line of a log as plain text, with its newline.
type LogLine struct {
	Text string
	// Offset is where the line starts in the log, which stays the same as the log grows.
	Offset int64
	Marked bool // Marked is true if the run's error quotes the line.
	First  bool // First is true for the first marked line.
}

// HasMarks reports whether the view shows any line of the run's error.
func (v LogView) HasMarks() bool {
	return len(v.AroundError) > 0 || slices.ContainsFunc(v.Tail, func(line LogLine) bool { return line.Marked })
}

// errorURL returns the address of a run's error in its log.
func errorURL(run task.Run) string {
	return RunURL(run.ID) + "#" + errorAnchor
}

// lastAttemptURL returns a path that leads to the page of a card's latest run.
func lastAttemptURL(t task.Task) string {
	return fmt.Sprint(TaskURL(t.ID), "/attempts/", t.Attempts)
}
