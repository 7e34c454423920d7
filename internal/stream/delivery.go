package stream

import (
	"slices"
	"time"

	"andon/internal/task"
)

// Outcome is what a subscription has done with one event.
type Outcome string

// The outcomes that a [Span] stores.
const (
	OutcomeDelivered   Outcome = "delivered"
	OutcomeDiscarded   Outcome = "discarded"    // It was a dead letter, and a person gave it up.
	OutcomePassedOver  Outcome = "passed_over"  // A seek moved the cursor past it while it waited.
	OutcomeUnmatched   Outcome = "unmatched"    // A trigger read it. Unless it has a card, it did not meet the where.
	OutcomeBeforeStart Outcome = "before_start" // The subscription started after it.
	OutcomeNotSelected Outcome = "not_selected" // The filter that selects it is newer than the event.
	OutcomeUnrecorded  Outcome = "unrecorded"   // The cursor passed it under a release that stored no spans.
)

// The outcomes that follow from the state of a subscription.
const (
	OutcomeWaiting     Outcome = "waiting"
	OutcomeFailing     Outcome = "failing" // It is the next to be sent, and its latest attempt failed.
	OutcomeDeadLetter  Outcome = "dead_letter"
	OutcomeCardCreated Outcome = "card_created"
)

// Delivery is what one subscription or trigger has done with one event.
type Delivery struct {
	Sub     Status
	Outcome Outcome
	// Span is the deciding one, if there is any. It may be about an earlier time that the event was sent.
	Span Span
	// Letter is set for [OutcomeDeadLetter], without its event.
	Letter DeadLetter
	// Card is set for [OutcomeCardCreated], unless it has been removed.
	Card *task.Card
}

// DeliveryRecord is all that is stored about one subscription and one event.
type DeliveryRecord struct {
	Spans []Span
	// Letter is nil unless the event is a dead letter of the subscription.
	Letter *DeadLetter
	// Fired is true if a trigger has created a card for the event.
	Fired bool
}

// OutcomeOf says what the subscription has done with an event. It reports false if the event is none of its business.
func (s Subscription) OutcomeOf(e Event, record DeliveryRecord) (Outcome, Span, bool) {
	if e.About == s.Name {
		return "", Span{}, false
	}
	span, hasSpan := decidingSpan(append(slices.Clip(record.Spans), s.tallySpan()), e)
	neverRead := []Outcome{OutcomeBeforeStart, OutcomeNotSelected, OutcomeUnrecorded}
	switch {
	case record.Fired:
		return OutcomeCardCreated, span, true
	case record.Letter != nil:
		return OutcomeDeadLetter, span, true
	case s.IsPending(e):
		return OutcomeWaiting, span, true
	case hasSpan && !slices.Contains(neverRead, span.Outcome):
		return span.Outcome, span, true
	case !s.Matches(e.Stream, e.Kind):
		return "", Span{}, false
	case hasSpan:
		return span.Outcome, span, true
	default:
		return OutcomeUnrecorded, span, true
	}
}

// IsFailingOn reports whether the event is the next to be sent, and the latest attempt to send it failed.
func (s Status) IsFailingOn(e Event) bool {
	return s.Lag > 0 && e.ID == s.Position+1 && s.hasFailures()
}

// Interval is one bar of a subscription's chart, or a part of one.
type Interval struct {
	From time.Time
	// Delivered counts the events that the receiver accepted, or the cards that a trigger created.
	Delivered int
	// Failed counts the calls that failed, or the cards that a trigger could not create.
	Failed int
	// Backlog is the most events that were seen to wait at once, up to [MaxLag].
	Backlog int
}
