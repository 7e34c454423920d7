package stream

import "time"

// Change holds the input and the output of one [Action] on a subscription. The caller fills in the input and applies
// the action. It then stores all of the result, or none of it if the action returned an error.
type Change struct {
	// Sub is loaded by the caller, and modified by the action.
	Sub Subscription

	// The caller provides these facts.

	// Actor is the name of whoever asked for the change.
	Actor string
	Now   time.Time
	// Jitter is a random number from 0 to 1, which varies the length of a backoff.
	Jitter float64
	// Log may be left empty for [RecordCall] and [RecordReadyCheck], which do not read it.
	Log LogState

	// The action produces these results.

	// SystemEvents lists the events to append to the system stream.
	SystemEvents []SystemEvent
	// NewDeadLetters lists the events that were skipped, and must be stored as dead letters.
	NewDeadLetters []DeadLetter
	// FailedRedrive is a dead letter that was sent again and failed, with its new error.
	FailedRedrive *DeadLetter
	// RemovedDeadLetters lists the ids of the events whose dead letters must be deleted, if they have any.
	RemovedDeadLetters []int64
	// NewCard is the card that a trigger creates, or nil.
	NewCard *TriggerCard
	// Spans says what became of the events that the action has dealt with.
	Spans []Span
	// Counts is what the action adds to the subscription's chart.
	Counts []Interval
}

// LogState is what the caller has looked up about the event log and the configuration for one subscription.
type LogState struct {
	// Head is the id of the newest event in the log.
	Head int64
	// Next is the first event that is waiting for delivery, or nil if none is.
	Next *Event
	// StreakDeadLetters lists the events in [Progress.SkipStreak] that are still dead letters.
	StreakDeadLetters []int64
	// Receivers lists the names of the receivers in config.yaml.
	Receivers []string
	// HasMailServer is true if config.yaml has server.smtp.
	HasMailServer bool
}

// position returns the id after which delivery continues, as [Status.Position] does.
func (l LogState) position() int64 {
	if l.Next != nil {
		return l.Next.ID - 1
	}
	return l.Head
}

// Action is a rule that is ready to be applied to a subscription.
// If it returns an error, the change must be discarded.
type Action func(*Change) error

// record adds a system event about the subscription.
func (c *Change) record(kind SystemEventKind, e SystemEvent) {
	e.Kind = kind
	e.Subscription = c.Sub.Name
	c.SystemEvents = append(c.SystemEvents, e)
}
