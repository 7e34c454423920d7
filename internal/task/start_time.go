package task

import "time"

// StartAt holds a card until a time, at which it starts by itself. If the time is zero or has passed, the card starts
// as soon as it can. A blocked card is unblocked, and a running one is stopped if the time is still to come.
func StartAt(at time.Time, note string) Action {
	return func(c *Change) error {
		holds := at.After(c.Now)
		if holds {
			if err := c.checkCanBeHeld(); err != nil {
				return err
			}
		}
		if c.Task.Status == Blocked && c.Task.Block.NeedsAnswer() { // A note on its timing is no answer.
			return c.statusError(string(VerbSchedule), "it asks a question, so answer that with a comment first")
		}
		if err := setStartTime(at, note)(c); err != nil {
			return err
		}
		c.Task.RetryAt = time.Time{} // The person's time replaces a backoff.
		switch {
		case c.Task.Status == Blocked:
			return Unblock("")(c)
		case c.Task.Status == Running && holds:
			return Reclaim(c)
		default:
			return nil
		}
	}
}

// ClearStartTime takes a card's time away. Unlike [StartAt], it leaves a block or a backoff as it is.
func ClearStartTime(note string) Action {
	return setStartTime(time.Time{}, note)
}

func setStartTime(at time.Time, note string) Action {
	return func(c *Change) error {
		if err := c.checkAllows(VerbSchedule); err != nil {
			return err
		}
		if err := c.addComment("reason", note); err != nil {
			return err
		}
		return Edit(func(s *Settings) error {
			s.ScheduledAt = at
			return nil
		})(c)
	}
}

// checkCanBeHeld refuses a card that would go on before its time, or that must not be stopped and run again.
func (c *Change) checkCanBeHeld() error {
	const verb = string(VerbSchedule)
	switch t := c.Task; {
	case t.Status == Running && t.MustNotRepeat():
		return c.statusError(verb, "it may run at most once, and would start again: block it first if that is safe")
	case t.Status == Ready && t.Landing.Wait == WaitPullRequest:
		return c.statusError(verb, "its pull request is open, and only the forge decides when that is merged")
	default:
		return c.checkNoStepRuns(VerbSchedule)
	}
}

// IsScheduled reports whether the card is queued for a time that is still to come. It may wait for other things too.
func (t Task) IsScheduled(now time.Time) bool {
	return t.Status.Queued() && t.ScheduledAt.After(now)
}
