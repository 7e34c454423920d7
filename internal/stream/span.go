package stream

import "time"

// A cursor that is past an event does not prove that the event was delivered. So each rule that moves a cursor, or
// gives up an event, also leaves a span that says why.

// Span says what a subscription did with the events after AfterID, up to LastID, that Filter selects.
type Span struct {
	AfterID, LastID int64
	// Filter has no streams if the span covers every event between its ids.
	Filter
	Outcome Outcome
	Actor   string
	// FirstAt and LastAt differ once the span has been extended by later calls.
	FirstAt, LastAt time.Time
}

// Covers reports whether the span says anything about the event.
func (s Span) Covers(e Event) bool {
	return s.AfterID < e.ID && e.ID <= s.LastID && (len(s.Streams) == 0 || s.Matches(e.Stream, e.Kind))
}

// addSpan records nothing for an empty range.
func (c *Change) addSpan(outcome Outcome, afterID, lastID int64, filter Filter) {
	if afterID < lastID {
		c.Spans = append(c.Spans, Span{
			AfterID: afterID, LastID: lastID, Filter: filter,
			Outcome: outcome, Actor: c.Actor, FirstAt: c.Now, LastAt: c.Now,
		})
	}
}

func (c *Change) addSpanOfOne(outcome Outcome, id int64) {
	c.addSpan(outcome, id-1, id, Filter{})
}

// recordPassedOver records the waiting events that a seek is about to give up.
func (c *Change) recordPassedOver(after int64) {
	for _, id := range c.Sub.Requeued {
		if id <= after {
			c.addSpanOfOne(OutcomePassedOver, id)
		}
	}
	c.addSpan(OutcomePassedOver, c.Sub.Cursor, after, c.Sub.Filter)
}

// spanPrecedence orders the outcomes of spans. Nothing undoes a delivery, and what was decided about an event says
// more than the reasons why the subscription may never have looked at it. An event that is unrecorded may have been
// delivered, so a later seek must not make it look as if it never was.
var spanPrecedence = []Outcome{
	OutcomeDelivered,
	OutcomeDiscarded,
	OutcomeUnmatched,
	OutcomeUnrecorded,
	OutcomePassedOver,
	OutcomeBeforeStart,
	OutcomeNotSelected,
}

// decidingSpan returns the span that best says what became of an event: of those with the same outcome, the latest.
func decidingSpan(spans []Span, e Event) (deciding Span, found bool) {
	for _, outcome := range spanPrecedence {
		for _, s := range spans {
			if s.Outcome == outcome && s.Covers(e) && !s.LastAt.Before(deciding.LastAt) {
				deciding, found = s, true
			}
		}
		if found {
			return deciding, true
		}
	}
	return Span{}, false
}
