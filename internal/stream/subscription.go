package stream

import (
	"fmt"
	"slices"
	"time"

	"andon/internal/text"
)

// Subscription delivers the events that match its filter to one receiver, in order and at least once.
type Subscription struct {
	// ID is never reused, unlike the name of a subscription that was removed.
	ID   int64
	Name string
	// Marker is a random string in the environment of the receiver's processes, by which orphans are found.
	Marker    string
	CreatedAt time.Time
	// IsTrigger is true if the receiver is the board. The trigger of that name in config.yaml decides its settings.
	IsTrigger bool
	Settings
	Keys
	Progress
	Tally Tally
}

// Progress is the part of a subscription that the rules maintain: how far it has got, and how it is failing.
type Progress struct {
	// Cursor is the event id up to which no event is waiting for delivery, except for those in [Progress.Requeued].
	Cursor int64
	// Requeued lists the skipped events that a resume has queued again. They are sent first, one at a time.
	// The JSON key is the one that results stored by earlier releases have (see store/receipts.go).
	Requeued []int64 `json:"Retaken"`
	// Generation increases when an action changes what is sent next, or where it is sent.
	// The result of a call is ignored if the generation changed during the call.
	Generation int64
	// CallCount is the number of calls that the subscription has ever made.
	CallCount int64
	// SkipCount is the [DeadLetter.Number] of the latest dead letter. It never decreases.
	SkipCount int64

	// Attempts counts the failed calls that lead towards a halt. It decides the length of the backoff.
	Attempts int
	// Strikes counts how often in a row the next event has been rejected. It is used only with [SkipOnFailure].
	Strikes int
	// SkipStreak lists the events that have been skipped since the last successful call. Too many trip the fuse.
	SkipStreak []int64
	// UnbatchedThrough is the last event id of a batch that failed. Events up to it are sent one at a time.
	UnbatchedThrough int64
	// NextAttemptAt is when the current backoff ends, or zero if there is none.
	NextAttemptAt time.Time
	// RetryAfter is the time before which the receiver asked not to be called, or zero if it did not ask.
	RetryAfter time.Time
	// NotReady is true if the latest check of ready_url failed.
	NotReady bool
	// DeliveredAt is when the current receiver last accepted a batch, or zero if it never has.
	DeliveredAt time.Time

	// LastError and LastErrorSummary come from the latest [Call] that was not a redrive.
	LastError        string
	LastErrorSummary string

	// Halt says why the subscription is halted. It is empty if the subscription is not halted.
	Halt     HaltReason
	HaltedAt time.Time
	// PausedBy is who paused the subscription. It is empty if the subscription is not paused.
	PausedBy string
	PausedAt time.Time
}

// IsPending reports whether the event is waiting to be delivered by this subscription.
func (s Subscription) IsPending(e Event) bool {
	if slices.Contains(s.Requeued, e.ID) {
		return true
	}
	return e.ID > s.Cursor && e.About != s.Name && s.Matches(e.Stream, e.Kind)
}

// Noun returns what people call the subscription.
func (s Subscription) Noun() string {
	if s.IsTrigger {
		return "trigger"
	}
	return "subscription"
}

// Target is like [Settings.Target], but also says where a trigger's events go.
func (s Subscription) Target() string {
	if s.IsTrigger {
		return "new cards"
	}
	return s.Settings.Target()
}

// HaltReason says why a subscription is halted.
type HaltReason string

// The reasons to halt a subscription.
const (
	HaltReceiverUnavailable HaltReason = "receiver_unavailable"
	HaltFailingEvent        HaltReason = "failing_event"
	HaltSkipFuse            HaltReason = "skip_fuse"
	HaltGone                HaltReason = "gone"
)

// Describe returns the reason as a clause for people to read, given the number of attempts that failed.
func (r HaltReason) Describe(attempts int) string {
	switch r {
	case HaltReceiverUnavailable:
		return "the receiver was unavailable for " + text.Count(attempts, "attempt")
	case HaltFailingEvent:
		return "the receiver still refused an event after " + text.Count(attempts, "attempt")
	case HaltSkipFuse:
		return fmt.Sprintf("the receiver refused %d events in a row, so it is taken to be broken", fuseThreshold)
	case HaltNoProfile:
		return "its card names a profile that does not exist"
	case HaltNotInConfig:
		return "config.yaml no longer has this trigger, so put it back, or remove it to give up its events"
	case HaltTriggerLoop:
		return "triggers are creating cards for each other's cards, or for their own"
	case HaltCardRefused:
		return "the board refused its card"
	case HaltNoMailServer:
		return "it has no mail server to send through"
	case HaltNoticesFailing:
		return "its notices are not getting through, though Andon keeps trying"
	case HaltReplaced:
		return "a restored backup had only its old address or secret"
	default:
		return "the receiver said that it is gone for good"
	}
}

// State says whether a subscription is delivering events, and if not, what has stopped it.
type State string

// The states of a subscription.
const (
	Active   State = "active"
	Retrying State = "retrying"
	Halted   State = "halted"
	Paused   State = "paused"
)

// State returns the subscription's state. A paused subscription may also be halted, but is reported as paused.
func (p Progress) State() State {
	switch {
	case p.PausedBy != "":
		return Paused
	case p.Halt != "":
		return Halted
	case p.hasFailures() || !p.NextAttemptAt.IsZero():
		return Retrying
	default:
		return Active
	}
}

// AsOf returns the progress to display at the given time. It drops a backoff that has expired, unless a failed event
// is due to be retried. Otherwise a failed redrive could leave an idle subscription shown as retrying.
func (p Progress) AsOf(now time.Time) Progress {
	retryPending := p.Halt == "" && p.hasFailures()
	if !retryPending && !p.NextAttemptAt.After(now) {
		p.endBackoff()
	}
	return p
}

// CanSend reports whether new events may be sent now.
func (p Progress) CanSend(now time.Time) bool {
	return p.PausedBy == "" && !p.isStopped() && !p.NextAttemptAt.After(now)
}

// CanRedrive reports whether dead letters may be sent again now, provided that no new event is ready to go first.
// A halt does not prevent it, because a person has asked for each redrive.
func (p Progress) CanRedrive(now time.Time) bool {
	return p.PausedBy == "" && !p.NextAttemptAt.After(now)
}

func (p Progress) hasFailures() bool {
	return p.Attempts > 0 || p.Strikes > 0
}

// advanceTo marks the events up to the given id as no longer waiting. It never moves the cursor back.
func (p *Progress) advanceTo(id int64) {
	p.Cursor = max(p.Cursor, id)
	for len(p.Requeued) > 0 && p.Requeued[0] <= id {
		p.Requeued = p.Requeued[1:]
	}
}

// resetRetries clears the counts that lead to a halt or a skip, and ends any backoff.
func (p *Progress) resetRetries() {
	p.Attempts = 0
	p.Strikes = 0
	p.endBackoff()
}

func (p *Progress) endBackoff() {
	p.NextAttemptAt = time.Time{}
	p.RetryAfter = time.Time{}
}

// DeadLetter is an event that a subscription skipped. A person can send it again or discard it.
type DeadLetter struct {
	Event Event
	// Number gives the order in which a subscription's events were skipped, which a seek can make differ from that of
	// their ids. It is zero for a dead letter that an earlier release stored.
	Number int64
	// Error and ErrorSummary come from the latest [Call] that failed to deliver the event.
	Error        string
	ErrorSummary string
	// Redrive is true if the event is waiting to be sent again.
	Redrive bool
	// CreatedAt is when the event was skipped.
	CreatedAt time.Time
}
