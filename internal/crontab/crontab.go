// Package crontab says when a line of a crontab is due, and what it means in words.
package crontab

import (
	"errors"
	"fmt"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"
)

// parser reads a line as Vixie cron does. The last three options keep a few forms that are not cron's own.
var parser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor |
	cron.DowOrDom | cron.StepWildcard | cron.LenientSteps | cron.DowStepToSaturday | cron.EveryRoundUp).
	WithMaxSearchYears(maxYearsApart)

// maxYearsApart is enough for the rarest line, which names 29 February on one day of the week.
const maxYearsApart = 40

// Line is five fields, a name such as @daily, or an interval such as "@every 90m".
type Line struct {
	// Text is the line as it was written, with single spaces.
	Text  string
	times cron.Schedule
}

// Parse parses a line. Its error is worded to follow that line.
func Parse(s string) (Line, error) {
	s = strings.Join(strings.Fields(s), " ")
	lowered := strings.ToLower(s)
	if every, ok := strings.CutPrefix(lowered, "@every "); ok {
		if interval, err := time.ParseDuration(every); err == nil && interval < time.Second {
			return Line{}, errors.New("must wait at least 1s")
		}
	}
	times, err := parser.Parse(lowered)
	if err != nil {
		return Line{}, fmt.Errorf(
			`is not a cron line: %w; write minute, hour, day, month and weekday, as in "0 3 * * 1-5"`, err)
	}
	switch times := times.(type) {
	case cron.ConstantDelaySchedule:
	case *cron.SpecSchedule:
		if min(times.Minute, times.Hour, times.Dom, times.Month, times.Dow) == 0 {
			return Line{}, errors.New("is not a cron line: one of its fields has only a comma")
		}
	default:
		return Line{}, errors.New("is not a cron line: use a name such as @daily, or an interval such as @every 90m")
	}
	if times.Next(time.Now().UTC()).IsZero() {
		return Line{}, errors.New("names a day that never comes")
	}
	return Line{Text: s, times: times}, nil
}
