package config

import (
	"time"

	"github.com/robfig/cron/v3"
)

// allHours is the value of a cron schedule's hour field, which has one bit for each hour, when it matches all 24.
const allHours = 1<<24 - 1

// nextDueTime returns the first time that a schedule is due after the given time, in that time's zone.
// It returns the zero time if the schedule is never due again.
//
// A schedule that names its hours is due exactly once on a night when the clocks change. The cron library by itself
// would skip 02:30 when the clocks go forward, and would return it twice when they go back.
func nextDueTime(times cron.Schedule, after time.Time) time.Time {
	spec, ok := times.(*cron.SpecSchedule)
	if !ok || spec.Hour&allHours == allHours {
		// An @every schedule, or one that is due in every hour, should follow elapsed time, as the library does.
		return times.Next(after)
	}

	// The search runs in UTC, where every wall clock time occurs once, and converts each match to the real zone.
	wallClock := withWallClockIn(after, time.UTC)
	for {
		wallClock = times.Next(wallClock)
		if wallClock.IsZero() {
			return time.Time{}
		}
		due := withWallClockIn(wallClock, after.Location())
		if due.After(after) {
			return due
		}
	}
}

// withWallClockIn returns the time in zone that has the same date and time of day as t.
// If the zone skips that time, the result is later by the length of the gap, so 02:30 becomes 03:30.
func withWallClockIn(t time.Time, zone *time.Location) time.Time {
	result := time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
	// For a time in a gap, time.Date may return a time on either side of it.
	secondsEarly := wallClockSeconds(t) - wallClockSeconds(result)
	if secondsEarly > 0 {
		return result.Add(time.Duration(secondsEarly) * time.Second)
	}
	return result
}

// wallClockSeconds returns t's date and time of day as a number, which can be compared between zones.
func wallClockSeconds(t time.Time) int64 {
	_, offset := t.Zone()
	return t.Unix() + int64(offset)
}
