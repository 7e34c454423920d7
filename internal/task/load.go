package task

import "time"

// Load is the state of the rest of the board that decides whether a card may start.
type Load struct {
	// Slots has one entry for each open run.
	Slots []Slot
	// Guards holds the stored guards by profile name. A profile may have none, so use [Load.Guard] to look one up.
	Guards map[string]Guard
}

// Slot is the worker slot that an open run occupies. Its fields are copied from the [Run].
type Slot struct {
	Profile   string
	Round     int
	StartedAt time.Time
}

// Slot returns the worker slot that the run occupies while it is open.
func (r Run) Slot() Slot {
	return Slot{Profile: r.Profile, Round: r.Round, StartedAt: r.StartedAt}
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
		if slot.Profile == profile {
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
		if slot.Profile == g.Profile && slot.Round == g.Round {
			return slot.StartedAt.Add(probationTime)
		}
	}
	return time.Time{}
}

// NextWake returns the earliest of next and the future times at which a hold or a probation ends by itself.
// A zero time, as next or as the result, means that there is nothing to wake for.
func (l Load) NextWake(next, now time.Time) time.Time {
	for _, g := range l.Guards {
		for _, end := range []time.Time{g.HeldUntil, l.probationEnd(g)} {
			if end.After(now) && (next.IsZero() || end.Before(next)) {
				next = end
			}
		}
	}
	return next
}
