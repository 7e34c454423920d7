package task

import "time"

// Load is what the rest of the board means for a card that wants to start.
type Load struct {
	Slots  []Slot           // the open runs
	Guards map[string]Guard // of the profiles that have one stored
}

// Slot is the place that an open run takes.
type Slot struct {
	Profile   string
	Round     int
	StartedAt time.Time
}

// Slot is the place that the run takes while it is open.
func (r Run) Slot() Slot {
	return Slot{Profile: r.Profile, Round: r.Round, StartedAt: r.StartedAt}
}

// Guard returns the guard of a profile, or of [WholeBoard].
func (l Load) Guard(profile string) Guard {
	g := l.Guards[profile]
	g.Profile = profile
	return g
}

// OpenRuns counts a profile's open runs.
func (l Load) OpenRuns(profile string) (n int) {
	for _, slot := range l.Slots {
		if slot.Profile == profile {
			n++
		}
	}
	return n
}

// probationEnd is when the one card that a profile is trying will have run for long enough, or zero if it tries none.
func (l Load) probationEnd(g Guard) time.Time {
	if !g.Probation {
		return never
	}
	for _, slot := range l.Slots {
		if slot.Profile == g.Profile && slot.Round == g.Round {
			return slot.StartedAt.Add(probationTime)
		}
	}
	return never
}

// NextWake is the next time at which a hold or a probation ends by itself, or else the time given, whichever is first.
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
