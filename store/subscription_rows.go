package store

import (
	"database/sql"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/text"
)

const (
	subscriptionColumns columns = `name, marker, created_at,
		streams, kinds, url, receiver, on_failing_event, batch_size, format, ready_url, resume_on, unavailable_errors, headers,
		max_attempts, backoff_base, backoff_cap, timeout, secret, old_secret, rotated_at,
		cursor, retaken, generation, calls, attempts, strikes, streak, pinned_through, next_attempt_at, retry_after, not_ready,
		last_error, last_error_summary, delivered_at, halt, halted_at, paused_by, paused_at`
	selectSubscriptions = `SELECT id, ` + string(subscriptionColumns) + ` FROM subscriptions`
)

var insertSubscription = subscriptionColumns.insertInto("subscriptions")

func bindSubscription(s *stream.Subscription) []any {
	return []any{
		&s.ID, &s.Name, &s.Marker, at(&s.CreatedAt),
		asJSON(&s.Streams), asJSON(&s.Kinds), &s.URL, &s.Receiver, &s.OnFailingEvent, &s.BatchSize, &s.Format, &s.ReadyURL, &s.ResumeOn,
		asJSON(&s.UnavailableErrors), asJSON(&s.Headers),
		&s.MaxAttempts, lasting(&s.BackoffBase), lasting(&s.BackoffCap), lasting(&s.Timeout), &s.Secret, &s.OldSecret, at(&s.RotatedAt),
		&s.Cursor, asJSON(&s.Retaken), &s.Generation, &s.Calls, &s.Attempts, &s.Strikes, asJSON(&s.Streak), &s.PinnedThrough,
		at(&s.NextAttemptAt), at(&s.RetryAfter), &s.NotReady,
		&s.LastError, &s.LastErrorSummary, at(&s.DeliveredAt), &s.Halt, at(&s.HaltedAt), &s.PausedBy, at(&s.PausedAt),
	}
}

func (v *view) subscription(name string) (stream.Subscription, error) {
	sub, err := one(v, bindSubscription, selectSubscriptions+` WHERE name = lower(?)`, name)
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.New(fault.NotFound, "there is no subscription %s: `andon subscription list` shows the names", text.Quote(name))
	}
	return sub, err
}

func (v *view) subscriptionByID(id int64) (stream.Subscription, error) {
	sub, err := one(v, bindSubscription, selectSubscriptions+` WHERE id = ?`, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.New(fault.NotFound, "the subscription has been removed")
	}
	return sub, err
}

// pendingEventIDs returns the ids of the next n events that a subscription is to send.
func (v *view) pendingEventIDs(sub stream.Subscription, n int) ([]int64, error) {
	if len(sub.Retaken) > 0 {
		return sub.Retaken[:min(n, len(sub.Retaken))], nil
	}
	lanes, err := v.indexRanges(sub.Filter, sub.Name)
	if err != nil {
		return nil, err
	}
	return v.idsIn(lanes, window{after: sub.Cursor, before: math.MaxInt64, n: n})
}

func (v *view) logState(sub stream.Subscription) (log stream.Log, err error) {
	log.Receivers = slices.Collect(maps.Keys(v.policy.Receivers))
	if log.Head, err = v.head(); err != nil {
		return log, err
	}
	ids, err := v.pendingEventIDs(sub, 1)
	if err != nil {
		return log, err
	}
	if len(ids) > 0 {
		log.Next = new(stream.Event)
		if *log.Next, err = one(v, bindEvent, selectEvents+` WHERE id = ?`, ids[0]); err != nil {
			return log, err
		}
	}
	if len(sub.Streak) > 0 {
		log.StillDead, err = v.lettersAmong(sub, sub.Streak)
	}
	return log, err
}

// changeAndWakeSender applies an action that does not come from the subscription's sender, and wakes that sender.
func (t *tx) changeAndWakeSender(old stream.Subscription, actor string, action stream.Action) (stream.Subscription, error) {
	log, err := t.logState(old)
	if err != nil {
		return old, err
	}
	sub, err := t.changeSubscription(old, actor, log, action)
	t.changes.ChangedSubscriptions = append(t.changes.ChangedSubscriptions, sub.ID)
	return sub, err
}

// changeSubscription applies a rule to a subscription, and stores all that follows from it.
func (t *tx) changeSubscription(old stream.Subscription, actor string, log stream.Log, action stream.Action) (_ stream.Subscription, err error) {
	c := &stream.Change{Sub: old, Actor: actor, Now: t.now, Jitter: rand.Float64(), Log: log}
	if err := action(c); err != nil {
		return old, err
	}
	t.changes.Topics |= TopicDeliveries
	if old.Halt != "" || c.Sub.Halt != "" {
		t.triggers = nil
	}
	if c.Sub.ID == 0 {
		c.Sub.ID, err = t.insert(insertSubscription, bindSubscription(&c.Sub)[1:]...)
	} else {
		err = t.amend("subscriptions", old.ID, subscriptionColumns, bindSubscription(&old)[1:], bindSubscription(&c.Sub)[1:])
	}
	if err != nil {
		return old, err
	}
	if err := t.saveDeadLetters(c); err != nil {
		return old, err
	}
	for _, notice := range c.Notices {
		if err := t.appendEvent(notice.Event(actor)); err != nil {
			return old, err
		}
	}
	return c.Sub, t.raiseSubscription(old, c)
}
