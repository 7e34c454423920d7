package templates

import (
	"fmt"
	"slices"
	"strings"

	"andon/internal/logtext"
	"andon/internal/task"
)

// errorAnchor is the id of the first line that a run's error quotes. A link to it scrolls the log without a script.
const errorAnchor = "error"

// logAnchor is the id of the section that has a run's log.
const logAnchor = "log"

// LogView is the end of a run's log, and the part that has its error.
type LogView struct {
	Run       task.Run
	Tail      []LogLine
	Truncated bool // Truncated is true if the log has more before Tail.
	Removed   bool // Removed is true if gc has removed the log.
	// AroundError holds the lines around those of the error that come before Tail.
	AroundError []LogLine
	// Search is shown in place of the end of the log, unless it is nil.
	Search *LogSearch
}

// LogLine is a line of a log, with its newline.
type LogLine struct {
	Text logtext.Line
	// Offset is where the line starts in the log, which stays the same as the log grows.
	Offset int64
	Marked bool // Marked is true if the run's error quotes the line.
	First  bool // First is true for the first marked line.
}

// HasMarks reports whether the view shows any line of the run's error.
func (v LogView) HasMarks() bool {
	return len(v.AroundError) > 0 || slices.ContainsFunc(v.Tail, func(line LogLine) bool { return line.Marked })
}

// styleClasses returns the classes of runs.css that show text as a terminal would.
func styleClasses(style logtext.Style) string {
	var classes []string
	add := func(applies bool, name string) {
		if applies {
			classes = append(classes, "ansi-"+name)
		}
	}
	add(style.Foreground != "", string(style.Foreground))
	add(style.Background != "", "on-"+string(style.Background))
	add(style.Bold, "bold")
	add(style.Italic, "italic")
	add(style.Underline, "underline")
	return strings.Join(classes, " ")
}

// errorURL returns the address of a run's error in its log, or that of the run if the error quotes no output.
func errorURL(run task.Run) string {
	if task.QuotedOutput(run.Error) == "" {
		return RunURL(run.ID)
	}
	return RunURL(run.ID) + "#" + errorAnchor
}

// lastAttemptURL returns a path that leads to the page of a card's latest run.
func lastAttemptURL(t task.Task) string {
	return fmt.Sprint(TaskURL(t.ID), "/attempts/", t.Attempts)
}
