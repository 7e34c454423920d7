package stream

import (
	"slices"
	"time"

	"andon/internal/backoff"
)

// This file is the whole delivery policy.

const (
	strikesToSkip = 3
	skipsToFuse   = 3

	// ProbeInterval is how often ready_url is asked while a subscription is parked.
	ProbeInterval = 5 * time.Second
)

// Delivered applies the result of a call.
func Delivered(b Batch, call Call) Action {
	return func(c *Change) error {
		if c.Sub.Generation != b.Sub.Generation {
			return nil // a person has moved the cursor or the target since, and that stands
		}
		if call.Class == Success {
			for _, e := range b.Events {
				c.Revived = append(c.Revived, e.ID)
			}
		}
		if b.Redrive {
			c.redriven(b.Events[0], call)
		} else {
			c.deliveredLive(b.Events[0], call)
		}
		return nil
	}
}

// redriven moves no cursor, counts nothing and halts nothing. It waits only if the receiver has asked for that.
func (c *Change) redriven(letter Event, call Call) {
	if call.Class != Success {
		c.StillFailing = &DeadLetter{Event: letter, Error: call.Error, ErrorSummary: call.ErrorSummary}
		c.Sub.RetryAfter = call.RetryAfter
		c.wait(0)
	}
}

func (c *Change) deliveredLive(first Event, call Call) {
	s := &c.Sub
	s.pass(first.ID - 1)
	s.LastError, s.LastErrorSummary = call.Error, call.ErrorSummary
	s.NotReady = call.NotReady
	s.RetryAfter = call.RetryAfter
	several := call.Events > 1
	if several && (call.Class == Refused || call.TimedOut) {
		s.PinnedThrough = call.LastID // to find the event at fault, if there is one
	}

	switch {
	case call.Class == Success:
		s.pass(call.LastID)
		s.calm()
		s.Streak, s.DeliveredAt = nil, c.Now
	case call.Class == GoneForGood:
		c.halt(Gone)
	case call.Class == Unavailable:
		s.Strikes = 0
		c.climb(ReceiverUnavailable)
	case several:
		c.wait(0)
	case s.OnFailingEvent == HaltOnFailure:
		c.climb(FailingEvent)
	default:
		c.strike(first)
	}
}

// climb takes one step up the ladder, at whose top is a halt. It never skips.
func (c *Change) climb(reason HaltReason) {
	s := &c.Sub
	if s.Attempts++; s.Attempts >= s.MaxAttempts {
		c.halt(reason)
		return
	}
	c.wait(backoff.Exponential{Base: s.BackoffBase, Cap: s.BackoffCap}.Wait(s.Attempts, c.Jitter))
}

// strike confirms that an event is at fault before it is set aside.
// When many are in a row, it is the receiver after all.
func (c *Change) strike(e Event) {
	s := &c.Sub
	if s.Strikes++; s.Strikes < strikesToSkip {
		c.wait(s.BackoffBase << (s.Strikes - 1))
		return
	}
	c.bury(e)
	s.Attempts, s.Strikes, s.Streak = 0, 0, append(slices.Clip(s.Streak), e.ID)
	if len(s.Streak) >= skipsToFuse {
		c.halt(SkipFuse)
	} else {
		c.wait(0)
	}
}

// bury passes over an event, with a record that can be sent again.
func (c *Change) bury(e Event) {
	c.Buried = append(c.Buried, DeadLetter{Event: e, Error: c.Sub.LastError, ErrorSummary: c.Sub.LastErrorSummary})
	c.Sub.pass(e.ID)
	if e.Stream != System { // or two broken receivers could audit each other for ever
		c.notify(EventSkipped, Notice{EventID: e.ID, Error: c.Sub.LastError, ErrorSummary: c.Sub.LastErrorSummary})
	}
}

// wait parks the subscription, and never for less than the receiver asked.
func (c *Change) wait(d time.Duration) {
	s := &c.Sub
	if s.NextAttemptAt = c.Now.Add(d); s.RetryAfter.After(s.NextAttemptAt) {
		s.NextAttemptAt = s.RetryAfter
	}
	if !s.NextAttemptAt.After(c.Now) {
		s.endBackoff()
	}
}

func (c *Change) halt(reason HaltReason) {
	s := &c.Sub
	s.Halt, s.HaltedAt = reason, c.Now
	s.endBackoff()
	c.notify(DeliveryHalted, Notice{Reason: string(reason), Cursor: new(s.Cursor), Attempts: new(s.Attempts), Error: s.LastError, ErrorSummary: s.LastErrorSummary})
}

// Probed applies an answer of ready_url while parked. Turning from no to yes ends the backoff.
func Probed(asked Subscription, ready bool) Action {
	return func(c *Change) error {
		if s := &c.Sub; s.Generation == asked.Generation {
			if ready && s.NotReady {
				c.wait(0)
			}
			s.NotReady = !ready
		}
		return nil
	}
}
