package cardspec

import (
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/task"
)

// The words that a [TimeParam] takes in place of a time.
const (
	Now    = "now"
	NoTime = "none"
)

// earliestStartYear keeps a number such as 20270301 or 3600 from counting as a time that has passed,
// which would start the card at once.
const earliestStartYear = 2000

// ParseStartTime parses a [TimeParam]. It returns zero for [Now] and [NoTime]. A time without a zone is local.
func ParseStartTime(field, s string) (time.Time, error) {
	if strings.EqualFold(s, Now) || strings.EqualFold(s, NoTime) {
		return time.Time{}, nil
	}
	at, err := input.Time(field, s, time.Local)
	if err == nil && at.Year() < earliestStartYear {
		return time.Time{}, fault.Field(field,
			"%s is in %d, as a number counts as Unix seconds: give a time such as 2027-03-01T04:00", field, at.Year())
	}
	return at, err
}

func schedule(args Args) task.Action {
	if strings.EqualFold(args["at"], NoTime) {
		return task.ClearStartTime(args["reason"])
	}
	at, _ := ParseStartTime("at", args["at"]) // check has refused a value that is no time.
	return task.StartAt(at, args["reason"])
}
