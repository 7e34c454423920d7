package stream

import "time"

// Tally is a subscription's latest unbroken series of deliveries within one minute, under its current filter.
// It is part of the subscription, which each call changes anyway, so most calls store no span and no count.
type Tally struct {
	AfterID, LastID int64
	Events          int
	FirstAt, LastAt time.Time
}

// tallySpan returns the tally as a span, which covers nothing if the tally is empty.
func (s Subscription) tallySpan() Span {
	t := s.Tally
	return Span{
		AfterID: t.AfterID, LastID: t.LastID, Filter: s.Filter,
		Outcome: OutcomeDelivered, FirstAt: t.FirstAt, LastAt: t.LastAt,
	}
}

// Interval returns what the tally adds to the chart.
func (t Tally) Interval() Interval {
	return Interval{From: t.FirstAt, Delivered: t.Events}
}

// closeTally moves the tally into the stored history. It must be called before the filter changes.
func (c *Change) closeTally() {
	if c.Sub.Tally.Events > 0 {
		c.Spans = append(c.Spans, c.Sub.tallySpan())
		c.Counts = append(c.Counts, c.Sub.Tally.Interval())
		c.Sub.Tally = Tally{}
	}
}

// recordAccepted records a batch that the receiver has accepted. An ordinary batch has every matching event from
// its cursor on, so it starts where the last one ended.
func (c *Change) recordAccepted(b Batch, call Call) {
	afterID := b.Sub.Cursor
	if b.Redrive || b.Bypassed != nil || len(b.Sub.Requeued) > 0 {
		afterID = call.FirstID - 1
	}
	if !b.Sub.Equal(c.Sub.Filter) { // The filter was edited during the call.
		c.addSpan(OutcomeDelivered, afterID, call.LastID, b.Sub.Filter)
		c.countDelivered(call.Events)
		return
	}
	t := &c.Sub.Tally
	if t.LastID != afterID || !t.FirstAt.Truncate(time.Minute).Equal(c.Now.Truncate(time.Minute)) {
		c.closeTally()
		*t = Tally{AfterID: afterID, FirstAt: c.Now}
	}
	t.LastID = call.LastID
	t.LastAt = c.Now
	t.Events += call.Events
}

func (c *Change) countDelivered(n int) {
	c.Counts = append(c.Counts, Interval{From: c.Now, Delivered: n})
}

func (c *Change) countFailure() {
	c.Counts = append(c.Counts, Interval{From: c.Now, Failed: 1})
}
