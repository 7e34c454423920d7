package task

import "time"

// GuardAction is an action that a person takes on a profile or on the whole board.
// It returns the event to record, or "" if the profile or the board was already in the requested state.
type GuardAction func(g *Guard, actor string, now time.Time) GuardEvent

// Pause stops new runs from starting. Runs that have already started continue.
func Pause(g *Guard, actor string, now time.Time) GuardEvent {
	if g.PausedBy != "" {
		return ""
	}
	g.PausedBy = actor
	g.PausedAt = now
	if g.Profile == WholeBoard {
		return BoardPaused
	}
	return ProfilePaused
}

// Resume ends a pause, a halt and a hold together. It resets the counts that lead to a halt,
// even if the profile is active.
func Resume(g *Guard, _ string, now time.Time) GuardEvent {
	g.resetCounts()
	if g.State(now) == Active {
		return ""
	}
	g.PausedBy = ""
	g.PausedAt = time.Time{}
	g.Halt = ""
	g.HeldUntil = time.Time{}
	if g.Profile == WholeBoard {
		return BoardResumed
	}
	return ProfileResumed
}
