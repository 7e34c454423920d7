package stream

import (
	"time"

	"andon/internal/task"
	"andon/internal/text"
)

// MaxLag is the number of waiting events at which counting them stops.
const MaxLag = 10_000

// Status is a subscription as people see it, with the values that the store computes when it is read.
type Status struct {
	Subscription
	// Position is the cursor that people see. Unlike the stored one, it has moved past the events that do not match.
	Position int64
	// Lag is the number of events that are waiting for delivery, up to [MaxLag].
	Lag int
	// WaitingSince is when the oldest waiting event was created, or zero if none is waiting.
	WaitingSince time.Time
	// DeadLetters is the number of dead letters.
	DeadLetters int
	// Redriving is the number of dead letters that are waiting to be sent again.
	Redriving int
	// OldestDeadLetterAt is when the oldest dead letter was skipped.
	OldestDeadLetterAt time.Time
	// DeadLetterError is the [DeadLetter.Error] of the oldest dead letter.
	DeadLetterError string
	// DeadLetterErrorSummary is the [DeadLetter.ErrorSummary] of the oldest dead letter.
	DeadLetterErrorSummary string

	// Trigger is a trigger's entry in config.yaml, and UnfinishedCards counts its cards up to [MaxUnfinishedCards].
	Trigger         task.Trigger
	UnfinishedCards int
}

// Urgency ranks subscriptions for display. The higher it is, the more the subscription needs a person.
func (s Status) Urgency() int {
	state := s.State()
	switch {
	case state == Halted:
		return 4
	case s.DeadLetters > 0:
		return 3
	case state == Retrying, state == Active && s.IsFull():
		return 2
	case state == Active:
		return 1
	default:
		return 0
	}
}

// DescribeBacklog says how many events are waiting, as in "3 events are waiting".
func (s Status) DescribeBacklog() string {
	if s.Lag >= MaxLag {
		return text.Number(MaxLag) + " or more events are waiting"
	}
	return text.Count(s.Lag, "event") + text.Plural(s.Lag, " is", " are") + " waiting"
}
