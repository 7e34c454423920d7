package store

import (
	"context"

	"andon/internal/stream"
	"andon/internal/task"
)

// IDs lists the ids of the subscriptions that need a sender, which are all but the triggers.
func (ss Subscriptions) IDs(ctx context.Context) ([]int64, error) {
	return read(ctx, ss.s, func(v *view) ([]int64, error) {
		return queryInts[int64](v, `SELECT id FROM subscriptions WHERE NOT is_trigger`)
	})
}

// Next returns what a subscription should send now. If that is nothing, the batch has no events.
func (ss Subscriptions) Next(ctx context.Context, id int64) (stream.Batch, error) {
	return read(ctx, ss.s, func(v *view) (stream.Batch, error) {
		sub, err := v.subscriptionByID(id)
		if err != nil {
			return stream.Batch{}, err
		}
		return v.nextBatch(sub)
	})
}

// nextBatch prefers live events. If none is due, it takes one dead letter that is marked for a redrive.
func (v *view) nextBatch(sub stream.Subscription) (stream.Batch, error) {
	batch := stream.Batch{Sub: sub}
	ids, err := v.nextLiveEventIDs(sub)
	if err != nil {
		return stream.Batch{}, err
	}
	if len(ids) == 0 && sub.CanRedrive(v.now) {
		batch.Redrive = true
		ids, err = queryInts[int64](v,
			`SELECT event FROM dead_letters WHERE subscription = ? AND redrive ORDER BY event LIMIT 1`, sub.ID)
		if err != nil {
			return stream.Batch{}, err
		}
	}
	if len(ids) == 0 {
		return batch, nil
	}
	var room stream.ByteBudget
	batch.Events, err = selectRowsWhile(v, bindEvent, room.Add, fromEventsWithIDs, listArg(ids))
	if err != nil {
		return stream.Batch{}, err
	}
	if !batch.Redrive && sub.ShouldBypass() && len(batch.Events) == 2 {
		batch.Bypassed, batch.Events = &batch.Events[0], batch.Events[1:]
	}
	if sub.Format != stream.FormatJSON {
		batch.Titles, err = v.titles(batch.Events)
		if err != nil {
			return stream.Batch{}, err
		}
	}
	if batch.Redrive {
		batch.Outdated, err = v.isOutdatedNotice(ids[0])
	}
	return batch, err
}

// nextLiveEventIDs looks at the first pending event before the rest, because the size of the batch depends on it.
func (v *view) nextLiveEventIDs(sub stream.Subscription) ([]int64, error) {
	if !sub.CanSend(v.now) {
		return nil, nil
	}
	if sub.ShouldBypass() {
		return v.pendingEventIDs(sub, 2)
	}
	first, err := v.pendingEventIDs(sub, 1)
	if err != nil {
		return nil, err
	}
	if len(first) == 0 || sub.BatchLimit(first[0]) == 1 {
		return first, nil
	}
	return v.pendingEventIDs(sub, sub.BatchLimit(first[0]))
}

// maxStoredCalls is how many calls are kept for each subscription. A new call replaces the oldest.
const maxStoredCalls = 200

// NumberedCall is a call with its number. A subscription's calls are numbered from 1.
type NumberedCall struct {
	N int64
	stream.Call
}

func bindCall(c *NumberedCall) []column {
	return []column{
		intColumn("n", &c.N),
		timeColumn("at", &c.At),
		durationColumn("duration", &c.Duration),
		intColumn("first_id", &c.FirstID),
		intColumn("last_id", &c.LastID),
		intColumn("events", &c.Events),
		boolColumn("redrive", &c.Redrive),
		stringColumn("class", &c.Class),
		nullIntColumn("code", &c.Code),
		stringColumn("error", &c.Error),
		stringColumn("error_summary", &c.ErrorSummary),
		stringColumn("excerpt", &c.Excerpt),
	}
}

func (t *tx) saveCall(subscriptionID int64, call NumberedCall) error {
	return t.replaceRow("calls", append(bindCall(&call),
		intColumn("subscription", &subscriptionID),
		intColumn("slot", new(call.N%maxStoredCalls)),
	))
}

// Record stores a call, and everything that follows from it.
//
// If the next batch is a single event that is quick to find, Record returns it, which saves a read for each event.
// Finding any other batch would hold up the writer, so Record returns an empty one and leaves that to
// [Subscriptions.Next].
func (ss Subscriptions) Record(ctx context.Context, sent stream.Batch, call stream.Call) (stream.Batch, error) {
	return write(ctx, ss.s, func(t *tx) (stream.Batch, error) {
		sub, err := t.applySenderResult(sent.Sub.ID, func(c *stream.Change) error {
			c.Sub.CallCount++
			return stream.RecordCall(sent, call)(c)
		})
		if err != nil {
			return stream.Batch{}, err
		}
		if err := t.saveCall(sub.ID, NumberedCall{N: sub.CallCount, Call: call}); err != nil {
			return stream.Batch{}, err
		}
		if sub.BatchSize > 1 || !sub.IsSmallAndExact() {
			return stream.Batch{}, nil
		}
		return t.nextBatch(sub)
	})
}

// RecordReadyCheck stores the answer of a subscription's ready_url.
func (ss Subscriptions) RecordReadyCheck(ctx context.Context, probed stream.Subscription, ready bool) error {
	return update(ctx, ss.s, func(t *tx) error {
		_, err := t.applySenderResult(probed.ID, stream.RecordReadyCheck(probed, ready))
		return err
	})
}

// applySenderResult applies an action that comes from the subscription's own sender, which needs no wake-up.
func (t *tx) applySenderResult(id int64, action stream.Action) (stream.Subscription, error) {
	sub, err := t.subscriptionByID(id)
	if err != nil {
		return stream.Subscription{}, err
	}
	return t.changeSubscription(sub, task.Dispatcher, stream.LogState{}, action)
}

// Calls returns up to n of a subscription's calls before the one with this number, newest first.
// If before is 0, it returns the latest.
func (ss Subscriptions) Calls(ctx context.Context, name string, before int64, n int) ([]NumberedCall, error) {
	return read(ctx, ss.s, func(v *view) ([]NumberedCall, error) {
		sub, err := v.subscription(name)
		if err != nil {
			return nil, err
		}
		return selectRows(v, bindCall,
			`FROM calls WHERE subscription = ?1 AND (?2 = 0 OR n < ?2) ORDER BY n DESC LIMIT ?3`, sub.ID, before, n)
	})
}
