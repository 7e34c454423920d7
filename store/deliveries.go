package store

import (
	"context"

	"andon/internal/stream"
	"andon/internal/task"
)

// IDs lists the subscriptions that there are.
func (ss Subscriptions) IDs(ctx context.Context) ([]int64, error) {
	return read(ctx, ss.s, func(v *view) ([]int64, error) { return all(v, value[int64], `SELECT id FROM subscriptions`) })
}

// Next returns what a subscription is to send now. The batch has no events if that is nothing.
func (ss Subscriptions) Next(ctx context.Context, id int64) (stream.Batch, error) {
	return read(ctx, ss.s, func(v *view) (stream.Batch, error) {
		sub, err := v.subscriptionByID(id)
		if err != nil {
			return stream.Batch{}, err
		}
		return v.nextBatch(sub)
	})
}

func (v *view) nextBatch(sub stream.Subscription) (b stream.Batch, err error) {
	var ids []int64
	if b.Sub = sub; sub.Sends(v.now) {
		if ids, err = v.nextLive(sub); err != nil {
			return b, err
		}
	}
	if len(ids) == 0 && sub.Redrives(v.now) {
		b.Redrive = true
		ids, err = all(v, value[int64], `SELECT event FROM dead_letters WHERE subscription = ? AND redrive ORDER BY event LIMIT 1`, sub.ID)
	}
	if err != nil || len(ids) == 0 {
		return b, err
	}
	if b.Events, err = while(v, bindEvent, new(stream.Room).Takes, eventsWithIDs, asJSON(&ids)); err != nil || sub.Format == stream.JSON {
		return b, err
	}
	b.Titles, err = v.titles(b.Events)
	return b, err
}

func (v *view) nextLive(sub stream.Subscription) ([]int64, error) {
	ids, err := v.pendingEventIDs(sub, 1)
	if err != nil || len(ids) == 0 || sub.BatchLimit(ids[0]) == 1 {
		return ids, err
	}
	return v.pendingEventIDs(sub, sub.BatchLimit(ids[0]))
}

// titles names the cards that events are about.
func (v *view) titles(events []stream.Event) (map[string]string, error) {
	ids := make([]string, len(events))
	for i, e := range events {
		ids[i] = e.TaskID
	}
	cards, err := all(v, bindRef, `SELECT id, title, status FROM tasks WHERE id IN (SELECT value FROM json_each(?))`, asJSON(&ids))
	titles := map[string]string{}
	for _, card := range cards {
		titles[string(card.ID)] = card.Title
	}
	return titles, err
}

const (
	callsKept           = 200
	callColumns columns = `at, duration, first_id, last_id, events, redrive, class, code, error, error_summary, excerpt`
)

var replaceCall = ("subscription, slot, n, " + callColumns).replaceIn("calls")

func bindCall(c *stream.Call) []any {
	return []any{at(&c.At), lasting(&c.Duration), &c.FirstID, &c.LastID, &c.Events, &c.Redrive, &c.Class, &c.Code, &c.Error, &c.ErrorSummary, &c.Excerpt}
}

// Record stores a call, and all that follows from it. Where the next batch is one event that is quick to find
// it returns that too, which saves a read for each event. Any other would hold the writer, and is left to [Subscriptions.Next].
func (ss Subscriptions) Record(ctx context.Context, b stream.Batch, call stream.Call) (next stream.Batch, err error) {
	return write(ctx, ss.s, func(t *tx) (next stream.Batch, err error) {
		sub, err := t.applySenderResult(b.Sub.ID, func(c *stream.Change) error {
			c.Sub.Calls++
			return stream.Delivered(b, call)(c)
		})
		if err != nil {
			return next, err
		}
		err = t.exec(replaceCall, append([]any{sub.ID, sub.Calls % callsKept, sub.Calls}, bindCall(&call)...)...)
		if err != nil || sub.BatchSize > 1 || !sub.Narrow() {
			return next, err
		}
		return t.nextBatch(sub)
	})
}

// RecordProbe stores an answer of a parked subscription's ready_url.
func (ss Subscriptions) RecordProbe(ctx context.Context, asked stream.Subscription, ready bool) error {
	return update(ctx, ss.s, func(t *tx) error {
		_, err := t.applySenderResult(asked.ID, stream.Probed(asked, ready))
		return err
	})
}

// applySenderResult applies what a sender has learned. It wakes no sender.
func (t *tx) applySenderResult(id int64, action stream.Action) (stream.Subscription, error) {
	sub, err := t.subscriptionByID(id)
	if err != nil {
		return sub, err
	}
	return t.changeSubscription(sub, task.Dispatcher, stream.Log{}, action)
}

// NumberedCall is a call with its place among its subscription's.
type NumberedCall struct {
	N int64
	stream.Call
}

// Calls returns up to n of a subscription's calls before the one with this number, or the latest for 0, newest first.
func (ss Subscriptions) Calls(ctx context.Context, name string, before int64, n int) ([]NumberedCall, error) {
	return read(ctx, ss.s, func(v *view) ([]NumberedCall, error) {
		sub, err := v.subscription(name)
		if err != nil {
			return nil, err
		}
		calls, err := all(v, func(c *NumberedCall) []any { return append([]any{&c.N}, bindCall(&c.Call)...) },
			`SELECT n, `+string(callColumns)+` FROM calls WHERE subscription = ?1 AND (?2 = 0 OR n < ?2) ORDER BY n DESC LIMIT ?3`, sub.ID, before, n)
		return calls, err
	})
}
