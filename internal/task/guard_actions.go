package task

import "time"

// GuardAction is what a person does to a profile or to the board. It returns its event, if it changed anything.
type GuardAction func(g *Guard, actor string, now time.Time) GuardEvent

// Pause lets no more cards start. Those that run go on.
func Pause(g *Guard, actor string, now time.Time) GuardEvent {
	if g.PausedBy != "" {
		return ""
	}
	g.PausedBy, g.PausedAt = actor, now
	return g.event(ProfilePaused, BoardPaused)
}

// Resume ends a pause, a halt and a hold alike.
func Resume(g *Guard, _ string, now time.Time) GuardEvent {
	g.clearCounts()
	if g.State(now) == Active {
		return ""
	}
	g.PausedBy, g.PausedAt, g.Halt, g.HeldUntil = "", never, "", never
	return g.event(ProfileResumed, BoardResumed)
}

// GuardEvent is the kind of a guard's event on the system stream.
type GuardEvent string

// The events of guards.
const (
	ProfileHeld    GuardEvent = "profile/held"
	ProfileHalted  GuardEvent = "profile/halted"
	ProfilePaused  GuardEvent = "profile/paused"
	ProfileResumed GuardEvent = "profile/resumed"
	BoardPaused    GuardEvent = "board/paused"
	BoardResumed   GuardEvent = "board/resumed"
)

func (g Guard) event(ofProfile, ofBoard GuardEvent) GuardEvent {
	if g.Profile == WholeBoard {
		return ofBoard
	}
	return ofProfile
}
