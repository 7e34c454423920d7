package cardspec

import (
	"strings"
	"time"

	"andon/internal/input"
	"andon/internal/task"
)

// The words that a [TimeParam] takes in place of a time.
const (
	Now    = "now"
	NoTime = "none"
)

// ParseStartTime parses a [TimeParam]. It returns zero for [Now] and [NoTime]. A time without a zone is local.
func ParseStartTime(field, s string) (time.Time, error) {
	if strings.EqualFold(s, Now) || strings.EqualFold(s, NoTime) {
		return time.Time{}, nil
	}
	return input.Time(field, s, time.Local)
}

func schedule(args Args) task.Action {
	if strings.EqualFold(args["at"], NoTime) {
		return task.ClearStartTime(args["reason"])
	}
	at, _ := ParseStartTime("at", args["at"]) // check has refused a value that is no time.
	return task.StartAt(at, args["reason"])
}
