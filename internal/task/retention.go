package task

import "time"

// retentionInterval is how often the retention is applied.
const retentionInterval = 24 * time.Hour

// RetentionState is what is stored about the daily garbage collection. It is zero before the first one.
type RetentionState struct {
	// DayStart is when the current day's collection was first tried.
	DayStart time.Time `json:"day_start"`
	// Clock is the time from which that collection counts ages.
	Clock time.Time `json:"clock"`
	// Applied is the retention with which it has succeeded, or zero if it has not.
	Applied time.Duration `json:"applied"`
}

// At returns the state as of now, which is that of a new day once the clock has moved a day in either direction.
//
// A new day's clock is at most a day after the start of the last one. So a clock that jumps ahead is not believed
// until it has stayed there for a day, and removes nothing that the next collection would not have.
func (s RetentionState) At(now time.Time) RetentionState {
	if s.DayStart.IsZero() {
		return RetentionState{DayStart: now, Clock: now}
	}
	if now.Sub(s.DayStart).Abs() >= retentionInterval {
		s = RetentionState{DayStart: now, Clock: s.NextDay()}
	}
	if s.Clock.After(now) {
		s.Clock = now
	}
	return s
}

// NextDay returns when the next day's collection is due.
func (s RetentionState) NextDay() time.Time {
	return s.DayStart.Add(retentionInterval)
}

// IsDue reports whether the day's collection has yet to succeed with this retention. Zero is never due.
func (s RetentionState) IsDue(retention time.Duration) bool {
	return retention > 0 && s.Applied != retention
}

// Cutoffs says how old things must be for a garbage collection to remove them. A zero time keeps all of their kind.
type Cutoffs struct {
	// Logs is for the folders of runs, and Folders for all others.
	Logs, Folders, Events time.Time
	// OnlyCardEvents keeps the events that are no part of a card's history.
	OnlyCardEvents bool
}

// CutoffsAt returns the cutoffs that remove everything up to one time.
func CutoffsAt(before time.Time) Cutoffs {
	return Cutoffs{Logs: before, Folders: before, Events: before}
}
