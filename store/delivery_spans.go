package store

import (
	"context"
	"time"

	"andon/internal/stream"
)

func bindSpan(s *stream.Span) []column {
	return []column{
		intColumn("after_id", &s.AfterID),
		intColumn("last_id", &s.LastID),
		jsonColumn("streams", &s.Streams, equalSlices),
		jsonColumn("kinds", &s.Kinds, equalSlices),
		stringColumn("outcome", &s.Outcome),
		stringColumn("actor", &s.Actor),
		timeColumn("first_at", &s.FirstAt),
		timeColumn("last_at", &s.LastAt),
	}
}

// maxSpanAge is how long a span is extended. A subscription that works thus adds one row an hour however busy it is,
// and the time of each delivery is known to within that.
const maxSpanAge = time.Hour

// saveSpans stores what a change to a subscription has done with events.
func (t *tx) saveSpans(c *stream.Change) error {
	for _, span := range c.Spans {
		extended, err := t.extendSpan(c.Sub.ID, span)
		if err != nil {
			return err
		}
		if extended {
			continue
		}
		err = t.replaceRow("delivery_spans", append(bindSpan(&span), intColumn("subscription", &c.Sub.ID)))
		if err != nil {
			return err
		}
	}
	return nil
}

// extendSpan joins a span to a recent one that ends where it starts, and reports whether there was one.
// What people do is never joined, so that it keeps its own actor and time.
func (t *tx) extendSpan(subscriptionID int64, span stream.Span) (bool, error) {
	if span.Outcome != stream.OutcomeDelivered && span.Outcome != stream.OutcomeUnmatched {
		return false, nil
	}
	filter, err := columnValues([]column{
		jsonColumn("streams", &span.Streams, equalSlices),
		jsonColumn("kinds", &span.Kinds, equalSlices),
	})
	if err != nil {
		return false, err
	}
	result, err := t.execResult(`UPDATE OR REPLACE delivery_spans SET last_id = ?, last_at = ?
		WHERE subscription = ? AND last_id = ? AND outcome = ? AND first_at > ? AND streams = ? AND kinds = ?`,
		append([]any{
			span.LastID, timeArg(span.LastAt),
			subscriptionID, span.AfterID, string(span.Outcome), timeArg(span.LastAt.Add(-maxSpanAge)),
		}, filter...))
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

// pruneSpans deletes the spans whose events have all been pruned.
func (es Events) pruneSpans(ctx context.Context) error {
	return update(ctx, es.s, func(t *tx) error {
		return t.exec(`DELETE FROM delivery_spans
			WHERE NOT EXISTS (SELECT 1 FROM events WHERE id > after_id AND id <= last_id)`)
	})
}
