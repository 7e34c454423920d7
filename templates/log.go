package templates

import (
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// LogView is the end of a run's log.
type LogView struct {
	Run       task.Run
	Tail      string
	Truncated bool // Truncated is true if the log has more before Tail.
}

// isQuotedInError reports whether a line of the log is the one that the run's error quotes.
func (v LogView) isQuotedInError(line string) bool {
	if v.Run.Error == "" {
		return false
	}
	line = text.SingleLine(line)
	return line != "" && strings.HasSuffix(v.Run.Error, ": "+line)
}
