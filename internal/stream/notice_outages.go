package stream

import "slices"

// A chat service answers 500 during an outage, and may also do so for one notice that it cannot handle. A subscription
// to notices skips what is refused, so it must tell the two apart: an outage must set no notice aside, and one notice
// must not hold back the others. It takes a 500 for an outage, but now and then tries the next notice instead.

func (s Settings) postsNotices() bool {
	return s.IsWebhook() && s.SelectsNotices()
}

// isAmbiguous reports whether an HTTP status may mean either an outage or a notice that the service cannot handle.
func (s Settings) isAmbiguous(status int) bool {
	return s.postsNotices() && status/100 == 5 && !slices.Contains(unavailableStatuses, status)
}

// classify is [Classify] for the reply to this batch.
func (b Batch) classify(r Reply) Class {
	switch {
	case b.Sub.isAmbiguous(r.Code):
		return ClassUnavailable
	case b.Sub.Format == FormatDiscord && r.Code == statusNotFound && r.Failure == "":
		// The webhook has been deleted, and Discord blocks a client that keeps calling it.
		return ClassGone
	default:
		return Classify(r, b.Sub.UnavailableErrors)
	}
}

// ShouldBypass reports whether the next call should send the second pending event, if there is one.
func (s Subscription) ShouldBypass() bool {
	return s.postsNotices() && s.OnFailingEvent == SkipOnFailure && s.Strikes > 0 && s.Strikes%maxStrikes == 0
}

// applyBypass applies the result of a call that sent the event after a suspect one.
func (c *Change) applyBypass(suspect, sent Event, call Call) {
	s := &c.Sub
	if call.Class != ClassSuccess {
		s.Strikes++
		s.RetryAfter = call.RetryAfter
		c.retryOrHalt(HaltReceiverUnavailable)
		return
	}
	c.skipEvent(suspect)
	// An outage may have ended just now, so the suspect gets one more try.
	c.NewDeadLetters[len(c.NewDeadLetters)-1].Redrive = true
	c.applyCall(sent, call)
}

// HaltNoticesFailing is the only halt during which the calls go on, and the first one that succeeds ends it.
// Notices are retried for a month, and nobody would miss them. A wrong password must be a red row long before that,
// but an outage that ends by itself must not leave the notices waiting for a person whom nothing tells.
const HaltNoticesFailing HaltReason = "notices_failing"

// quietNoticeAttempts is how many attempts fail before that halt. They take about 9 minutes with the default backoff.
const quietNoticeAttempts = 10

// isStopped reports whether a halt keeps new events from being sent.
func (p Progress) isStopped() bool {
	return p.Halt != "" && p.Halt != HaltNoticesFailing
}

func (s Subscription) noticesAreFailing() bool {
	return s.SelectsNotices() && s.Attempts >= quietNoticeAttempts
}
