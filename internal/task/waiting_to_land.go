package task

import "time"

// whyLandingWaits returns what keeps a card from landing now. A landing calls no agent, so of all that can stop
// a profile, only a person's pause stops it.
func (p *Policy) whyLandingWaits(t Task, load Load, now time.Time) *Waiting {
	base := BaseID(t.Queue)
	profile := load.Guard(p.ProfileFor(t.Assignee))
	board := load.Guard(WholeBoard)
	switch {
	case p.ProfileFor(t.Assignee) == "": // The check and the secrets are the profile's.
		return waitFor(WaitUnassigned, "waits for an assignee")
	case profile.State(now) == Paused:
		return waitFor(WaitProfilePaused, "%s was %s", profile.Profile, profile.Reason(now))
	case board.State(now) == Paused:
		return waitFor(WaitBoardPaused, "the board was %s", board.Reason(now))
	case load.Bases[base].Stopped(now):
		return t.waitForBase(load.Bases[base], now)
	case load.isLanding(base):
		return waitFor(WaitLandingQueue, "waits for its turn to land")
	case len(load.Slots) >= p.MaxInProgress:
		return waitFor(WaitLandingQueue, "waits for a free worker to land (%d of %d busy)",
			len(load.Slots), p.MaxInProgress)
	default:
		return nil
	}
}

func (t Task) waitForBase(base Base, now time.Time) *Waiting {
	waiting := waitFor(WaitBase, "waits, as %s", base.Trouble.Describe())
	if t.Stage == StageLand {
		waiting = waitFor(WaitLandingQueue, "waits to land, as %s", base.Trouble.Describe())
	}
	waiting.NeedsPerson = base.NeedsPerson()
	if base.HeldUntil.After(now) {
		waiting.Detail += "; it tries again"
		waiting.Until = base.HeldUntil
	}
	return waiting
}
