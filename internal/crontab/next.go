package crontab

import (
	"time"

	cron "github.com/netresearch/go-cron"
)

// This file deals with changes of the clocks. The library is only ever asked about a zone that has none.

// Next returns the first time that the line is due after the given time, in that time's zone, or zero if there is none.
//
// A line that names its hours is due exactly once for each of its times, even on a night when the clocks skip or
// repeat that time. One that is due in every hour follows the time that elapses.
func (l Line) Next(after time.Time) time.Time {
	fields, ok := l.times.(*cron.SpecSchedule)
	switch {
	case !ok:
		return l.times.Next(after)
	case hours.hasAll(fields.Hour):
		return l.nextByElapsedTime(after)
	default:
		return l.nextByWallClock(after)
	}
}

// nextByElapsedTime searches one period of the zone at a time, because its offset is fixed within each.
func (l Line) nextByElapsedTime(after time.Time) time.Time {
	for period := after; ; {
		_, periodEnd := period.ZoneBounds()
		if !periodEnd.IsZero() && !periodEnd.After(period) {
			periodEnd = period.Add(time.Hour) // For the last day of some leap years, Go gives an end that has passed.
		}
		due := l.times.Next(after.In(time.FixedZone(period.Zone())))
		if due.IsZero() || periodEnd.IsZero() || due.Before(periodEnd) {
			return due.In(after.Location())
		}
		period, after = periodEnd, periodEnd.Add(-time.Second)
	}
}

// maxClockChange is the most by which any zone changes its clocks for the summer.
const maxClockChange = 2 * time.Hour

// nextByWallClock searches in UTC, where every time of day occurs once, and converts each match to the real zone.
// Around a change of the clocks those results are out of order, so it starts early and takes the earliest.
func (l Line) nextByWallClock(after time.Time) time.Time {
	var earliest time.Time
	wallClock := withWallClockIn(after, time.UTC).Add(-maxClockChange)
	for {
		wallClock = l.times.Next(wallClock)
		if wallClock.IsZero() || (!earliest.IsZero() && wallClock.Unix() > wallClockSeconds(earliest)) {
			return earliest
		}
		due := withWallClockIn(wallClock, after.Location())
		if due.After(after) && (earliest.IsZero() || due.Before(earliest)) {
			earliest = due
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
