package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"math"
	"slices"
	"strings"

	"andon/internal/fault"
	"andon/internal/stream"
)

// Subscriptions is who gets which events, and how far each has come.
type Subscriptions struct{ s *Store }

// Create makes a subscription.
func (ss Subscriptions) Create(ctx context.Context, actor, name string, settings stream.Settings, start stream.Start) (stream.Status, error) {
	return ss.writeStatus(ctx, func(t *tx) (stream.Subscription, error) {
		if taken, err := t.subscription(strings.TrimSpace(name)); err == nil {
			return taken, &fault.Error{Code: fault.Conflict, Field: "name", Message: "there is already a subscription named " + taken.Name}
		}
		t.changes.Topics |= TopicSubscribers
		return t.changeAndWakeSender(stream.Subscription{}, actor, stream.Subscribe(name, settings, start, newSigningSecret(), rand.Text()))
	})
}

func newSigningSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it never fails
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// Apply applies a person's action.
func (ss Subscriptions) Apply(ctx context.Context, name, actor string, action stream.Action) (stream.Status, error) {
	return ss.writeStatus(ctx, func(t *tx) (stream.Subscription, error) {
		sub, err := t.subscription(name)
		if err != nil {
			return sub, err
		}
		return t.changeAndWakeSender(sub, actor, action)
	})
}

// RotateSecret draws a new signing secret.
func (ss Subscriptions) RotateSecret(ctx context.Context, name, actor string) (stream.Status, error) {
	return ss.Apply(ctx, name, actor, stream.Rotate(newSigningSecret()))
}

// writeStatus counts the backlog after the commit, off the writer.
func (ss Subscriptions) writeStatus(ctx context.Context, fn func(*tx) (stream.Subscription, error)) (stream.Status, error) {
	sub, err := write(ctx, ss.s, fn)
	if err != nil {
		return stream.Status{}, err
	}
	return read(context.WithoutCancel(ctx), ss.s, func(v *view) (stream.Status, error) { return v.subscriptionStatus(sub) })
}

// Remove ends a subscription, and drops its dead letters. Their events stay in the log.
func (ss Subscriptions) Remove(ctx context.Context, name, actor string) error {
	return update(ctx, ss.s, func(t *tx) error {
		sub, err := t.subscription(name)
		if err != nil {
			return err
		}
		if _, err := t.changeAndWakeSender(sub, actor, stream.Unsubscribe); err != nil {
			return err
		}
		t.changes.Topics |= TopicSubscribers
		t.triggers = nil
		return t.exec(`DELETE FROM subscriptions WHERE id = ?`, sub.ID)
	})
}

// Get returns one subscription.
func (ss Subscriptions) Get(ctx context.Context, name string) (stream.Status, error) {
	return read(ctx, ss.s, func(v *view) (stream.Status, error) {
		sub, err := v.subscription(name)
		if err != nil {
			return stream.Status{}, err
		}
		return v.subscriptionStatus(sub)
	})
}

// List returns every subscription, those that need a person first.
func (ss Subscriptions) List(ctx context.Context) ([]stream.Status, error) {
	list, err := read(ctx, ss.s, func(v *view) ([]stream.Status, error) { return v.subscriptionStatuses("") })
	slices.SortStableFunc(list, func(a, b stream.Status) int { return cmp.Compare(b.Urgency(), a.Urgency()) })
	return list, err
}

func (v *view) subscriptionStatuses(where string) ([]stream.Status, error) {
	subs, err := all(v, bindSubscription, selectSubscriptions+where+` ORDER BY name`)
	if err != nil {
		return nil, err
	}
	return mapRows(subs, v.subscriptionStatus)
}

func (v *view) subscriptionStatus(sub stream.Subscription) (stream.Status, error) {
	s, err := one(v, func(s *stream.Status) []any {
		return []any{&s.DeadLetters, &s.Redriving, at(&s.LettersAt), &s.LetterError, &s.LetterErrorSummary}
	},
		`SELECT count(*), ifnull(sum(redrive), 0), min(created_at), ifnull(error, ''), ifnull(error_summary, '') FROM dead_letters WHERE subscription = ?`, sub.ID)
	if err != nil {
		return s, err
	}
	s.Subscription = sub
	s.Progress = sub.AsOf(v.now)
	next, err := v.pendingEventIDs(sub, 1)
	if err != nil {
		return s, err
	}
	if len(next) == 0 {
		s.Position, err = v.head()
		return s, err
	}
	s.Position = next[0] - 1
	if s.WaitsSince, err = one(v, bindTime, `SELECT created_at FROM events WHERE id = ?`, next[0]); err != nil {
		return s, err
	}
	lanes, err := v.indexRanges(sub.Filter, sub.Name)
	if err != nil {
		return s, err
	}
	s.Lag, err = v.countIn(lanes, window{after: sub.Cursor, before: math.MaxInt64, n: stream.MaxLag - len(sub.Retaken)})
	s.Lag += len(sub.Retaken)
	return s, err
}
