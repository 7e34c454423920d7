package stream

import (
	"slices"
	"time"

	"andon/internal/backoff"
)

// This file is a subscription's retry policy. A failed call is retried with backoff, and the subscription halts when
// its attempts run out. If it is set to skip failing events, an event that the receiver keeps rejecting becomes
// a dead letter instead. An event is never skipped merely because the receiver is unavailable.

const (
	// maxStrikes is the number of rejections in a row after which an event is skipped.
	maxStrikes = 3
	// fuseThreshold is the number of skipped events, with no success between them, that halts a subscription.
	fuseThreshold = 3

	// ReadyCheckInterval is how often ready_url is checked during a backoff.
	ReadyCheckInterval = 5 * time.Second
)

// RecordCall applies the result of a call, whether it succeeded or failed.
func RecordCall(b Batch, call Call) Action {
	return func(c *Change) error {
		if call.Class == ClassSuccess {
			c.recordAccepted(b, call)
		} else {
			c.countFailure()
		}
		if c.Sub.Generation != b.Sub.Generation {
			// The cursor or the receiver was changed during the call, and the reply must not undo that.
			return nil
		}
		if call.Class == ClassSuccess {
			// After a seek, an ordinary call can also deliver an event that is a dead letter.
			for _, e := range b.Events {
				c.RemovedDeadLetters = append(c.RemovedDeadLetters, e.ID)
			}
		}
		switch {
		case b.Redrive:
			c.applyRedrive(b.Events[0], call)
		case b.Bypassed != nil:
			c.applyBypass(*b.Bypassed, b.Events[0], call)
		default:
			c.applyCall(b.Events[0], call)
		}
		return nil
	}
}

// applyRedrive applies the result of sending a dead letter again. That never affects the cursor or the failure
// counts. A failure delays later calls only if the receiver asked for that.
func (c *Change) applyRedrive(e Event, call Call) {
	if call.Class == ClassSuccess {
		return
	}
	c.FailedRedrive = &DeadLetter{Event: e, Error: call.Error, ErrorSummary: call.ErrorSummary}
	c.Sub.RetryAfter = call.RetryAfter
	c.delayNextCall(0)
}

// applyCall applies the result of an ordinary call, whose batch started with the given event.
func (c *Change) applyCall(first Event, call Call) {
	s := &c.Sub
	s.advanceTo(first.ID - 1) // No event before the batch is waiting for delivery.
	s.LastError = call.Error
	s.LastErrorSummary = call.ErrorSummary
	s.NotReady = call.NotReady
	s.RetryAfter = call.RetryAfter

	severalEvents := call.Events > 1
	if severalEvents && (call.Class == ClassFailingEvent || call.TimedOut) {
		// Sending these events one at a time will show which of them is at fault, if any is.
		s.UnbatchedThrough = call.LastID
	}

	switch {
	case call.Class == ClassSuccess:
		s.advanceTo(call.LastID)
		s.resetRetries()
		s.SkipStreak = nil
		s.DeliveredAt = c.Now
		if s.Halt == HaltNoticesFailing {
			c.resumeDelivery(false)
		}
	case call.Class == ClassGone:
		c.halt(HaltGone)
	case call.Code != nil && s.isAmbiguous(*call.Code):
		s.Strikes++
		c.retryOrHalt(HaltReceiverUnavailable)
	case call.Class == ClassUnavailable:
		s.Strikes = 0
		c.retryOrHalt(HaltReceiverUnavailable)
	case severalEvents:
		// The receiver rejected one of the events, but it is not known which, so the failure is not counted.
		c.delayNextCall(0)
	case s.OnFailingEvent == HaltOnFailure:
		c.retryOrHalt(HaltFailingEvent)
	default:
		c.retryOrSkip(first)
	}
}

// retryOrHalt counts a failed attempt. It starts a backoff, or halts the subscription if that was its last attempt.
func (c *Change) retryOrHalt(reason HaltReason) {
	s := &c.Sub
	s.Attempts++
	if s.Attempts >= s.MaxAttempts {
		c.halt(reason)
		return
	}
	if s.Halt == "" && reason == HaltReceiverUnavailable && s.noticesAreFailing() {
		retryAfter := s.RetryAfter
		c.halt(HaltNoticesFailing)
		s.RetryAfter = retryAfter
	}
	c.delayNextCall(backoff.Exponential{Base: s.BackoffBase, Cap: s.BackoffCap}.Wait(s.Attempts, c.Jitter))
}

// retryOrSkip counts a rejection of one event. It retries the event a few times, and then skips it.
// If several events in a row are skipped, the receiver is probably broken, so the subscription halts.
func (c *Change) retryOrSkip(e Event) {
	s := &c.Sub
	s.Strikes++
	if s.Strikes < maxStrikes {
		c.delayNextCall(s.BackoffBase << (s.Strikes - 1))
		return
	}

	c.skipEvent(e)
	s.Attempts = 0
	s.Strikes = 0
	s.SkipStreak = append(slices.Clip(s.SkipStreak), e.ID)
	if len(s.SkipStreak) >= fuseThreshold {
		c.halt(HaltSkipFuse)
		return
	}
	c.delayNextCall(0)
}

// skipEvent moves the cursor past an event, and keeps the event as a dead letter.
func (c *Change) skipEvent(e Event) {
	s := &c.Sub
	s.SkipCount++
	letter := DeadLetter{Event: e, Number: s.SkipCount, Error: s.LastError, ErrorSummary: s.LastErrorSummary}
	c.NewDeadLetters = append(c.NewDeadLetters, letter)
	s.advanceTo(e.ID)

	// Skipping a system event adds no new one, or two broken receivers could create events for each other forever.
	if e.Stream != System {
		c.record(EventSkipped, SystemEvent{EventID: e.ID, Error: s.LastError, ErrorSummary: s.LastErrorSummary})
	}
}

// delayNextCall schedules the next call after a delay, or at the receiver's Retry-After time if that is later.
// If neither is in the future, it ends the backoff.
func (c *Change) delayNextCall(delay time.Duration) {
	s := &c.Sub
	s.NextAttemptAt = c.Now.Add(delay)
	if s.RetryAfter.After(s.NextAttemptAt) {
		s.NextAttemptAt = s.RetryAfter
	}
	if !s.NextAttemptAt.After(c.Now) {
		s.endBackoff()
	}
}

func (c *Change) halt(reason HaltReason) {
	s := &c.Sub
	s.Halt = reason
	s.HaltedAt = c.Now
	s.endBackoff()
	c.record(DeliveryHalted, SystemEvent{
		Reason:       string(reason),
		Cursor:       new(s.Cursor),
		Attempts:     new(s.Attempts),
		Error:        s.LastError,
		ErrorSummary: s.LastErrorSummary,
	})
}

// RecordReadyCheck applies the result of checking ready_url during a backoff. The backoff ends only when
// the check changes from failing to passing, because a receiver that was ready all along has shown no sign
// of recovery. The checked argument is the subscription as it was when the check began.
func RecordReadyCheck(checked Subscription, ready bool) Action {
	return func(c *Change) error {
		if c.Sub.Generation != checked.Generation {
			return nil
		}
		if ready && c.Sub.NotReady {
			c.delayNextCall(0)
		}
		c.Sub.NotReady = !ready
		return nil
	}
}
