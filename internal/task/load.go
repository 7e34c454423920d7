package task

import (
	"slices"
	"time"
)

// Load is the state of the rest of the board that decides whether a card may start.
type Load struct {
	// Slots has one entry for each open run.
	Slots []Slot
	// Guards holds the stored guards by profile name. A profile may have none, so use [Load.Guard] to look one up.
	Guards map[string]Guard
	// Bases holds the bases that have trouble.
	Bases map[BaseID]Base
}

// Slot is the worker slot that an open run occupies. Its fields are copied from the [Run].
type Slot struct {
	Profile   string
	Base      BaseID
	Round     int
	StartedAt time.Time
}

// Slot returns the worker slot that the run occupies while it is open.
func (r Run) Slot() Slot {
	return Slot{Profile: r.Profile, Base: r.Base, Round: r.Round, StartedAt: r.StartedAt}
}

// uses reports whether the run takes one of a profile's slots. A landing starts no worker, so it takes none.
func (s Slot) uses(profile string) bool {
	return s.Profile == profile && s.Base == ""
}

// isLanding reports whether a landing in a base is under way.
func (l Load) isLanding(base BaseID) bool {
	return slices.ContainsFunc(l.Slots, func(s Slot) bool { return s.Base == base })
}

// Guard returns the guard of a profile, or of [WholeBoard]. If none is stored, it returns one that lets runs start.
func (l Load) Guard(profile string) Guard {
	g := l.Guards[profile]
	g.Profile = profile
	return g
}

// OpenRuns counts a profile's open runs.
func (l Load) OpenRuns(profile string) int {
	n := 0
	for _, slot := range l.Slots {
		if slot.uses(profile) {
			n++
		}
	}
	return n
}

// probationEnd returns when the run that is testing a profile will have lasted long enough to end its probation.
// It returns zero if the profile is not on probation, or if no such run is open.
func (l Load) probationEnd(g Guard) time.Time {
	if !g.Probation {
		return time.Time{}
	}
	for _, slot := range l.Slots {
		if slot.uses(g.Profile) && slot.Round == g.Round {
			return slot.StartedAt.Add(probationTime)
		}
	}
	return time.Time{}
}

// NextWake returns the earliest of next and the future times at which a hold or a probation ends by itself.
// A zero time, as next or as the result, means that there is nothing to wake for.
func (l Load) NextWake(next, now time.Time) time.Time {
	var ends []time.Time
	for _, g := range l.Guards {
		ends = append(ends, g.HeldUntil, l.probationEnd(g))
	}
	for _, base := range l.Bases {
		ends = append(ends, base.HeldUntil)
	}
	for _, end := range ends {
		if end.After(now) && (next.IsZero() || end.Before(next)) {
			next = end
		}
	}
	return next
}
