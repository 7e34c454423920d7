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

// Subscriptions stores who receives which events, and how far each delivery has come.
type Subscriptions struct{ s *Store }

// Create creates a subscription.
func (ss Subscriptions) Create(
	ctx context.Context, actor, name string, settings stream.Settings, start stream.Start,
) (stream.Status, error) {
	return ss.writeStatus(ctx, func(t *tx) (stream.Subscription, error) {
		existing, err := t.subscription(strings.TrimSpace(name))
		if err == nil {
			message := "there is already a subscription named " + existing.Name
			return stream.Subscription{}, &fault.Error{Code: fault.Conflict, Field: "name", Message: message}
		}
		if fault.CodeOf(err) != fault.NotFound {
			return stream.Subscription{}, err
		}
		t.changes.Topics |= TopicSubscribers
		subscribe := stream.Subscribe(name, settings, start, newSigningSecret(), rand.Text())
		return t.changeAndWakeSender(stream.Subscription{}, actor, subscribe)
	})
}

func newSigningSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It is documented never to fail.
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// Apply applies a person's action to a subscription.
func (ss Subscriptions) Apply(ctx context.Context, name, actor string, action stream.Action) (stream.Status, error) {
	return ss.writeStatus(ctx, func(t *tx) (stream.Subscription, error) {
		sub, err := t.subscription(name)
		if err != nil {
			return stream.Subscription{}, err
		}
		return t.changeAndWakeSender(sub, actor, stream.RequireAddress(action))
	})
}

// RotateSecret gives a subscription a new signing secret. See [Subscriptions.Remove] for seen.
func (ss Subscriptions) RotateSecret(
	ctx context.Context, name, actor string, seen *stream.Seen,
) (stream.Status, error) {
	rotate := stream.RotateSecret(newSigningSecret())
	if seen != nil {
		rotate = seen.Apply(rotate)
	}
	return ss.Apply(ctx, name, actor, rotate)
}

// writeStatus runs a write, and then reads the subscription's status. Counting the backlog would hold up the writer.
func (ss Subscriptions) writeStatus(
	ctx context.Context, fn func(*tx) (stream.Subscription, error),
) (stream.Status, error) {
	status, _, err := ss.writeStatusOf(ctx, func(t *tx) (stream.Subscription, bool, error) {
		sub, err := fn(t)
		return sub, false, err
	})
	return status, err
}

// writeStatusOf is like writeStatus, for a write that reports whether it has created the subscription.
func (ss Subscriptions) writeStatusOf(
	ctx context.Context, fn func(*tx) (sub stream.Subscription, created bool, err error),
) (stream.Status, bool, error) {
	var sub stream.Subscription
	receipt, err := write(ctx, ss.s, func(t *tx) (subscriptionReceipt, error) {
		written, created, err := fn(t)
		sub = written
		return newSubscriptionReceipt(sub, created, t.now), err
	})
	if err != nil {
		return stream.Status{}, false, err
	}
	ss.s.finishRevocation(ctx)
	status, err := read(context.WithoutCancel(ctx), ss.s, func(v *view) (stream.Status, error) {
		if sub.ID == 0 { // The request was answered from its receipt.
			return receipt.status(v)
		}
		return v.subscriptionStatus(sub)
	})
	return status, receipt.Created, err
}

// Remove deletes a subscription and its dead letters. Their events stay in the log.
// If a page asks for it, seen is what that page showed. Otherwise it is nil.
func (ss Subscriptions) Remove(ctx context.Context, name, actor string, seen *stream.Seen) error {
	unsubscribe := stream.Unsubscribe
	if seen != nil {
		unsubscribe = seen.Unsubscribe
	}
	return revoke(ctx, ss.s, func(t *tx) error {
		sub, err := t.subscription(name)
		if err != nil {
			return err
		}
		if err := sub.CheckRemovable(); err != nil {
			return err
		}
		return t.removeSubscription(sub, actor, unsubscribe)
	})
}

func (t *tx) removeSubscription(sub stream.Subscription, actor string, unsubscribe stream.Action) error {
	if _, err := t.changeAndWakeSender(sub, actor, unsubscribe); err != nil {
		return err
	}
	t.changes.Topics |= TopicSubscribers
	t.observers = nil
	if err := t.exec(`DELETE FROM subscriptions WHERE id = ?`, sub.ID); err != nil {
		return err
	}
	if err := t.recordRemoval(removal{Kind: removedSubscription, Key: sub.Marker}); err != nil {
		return err
	}
	return t.scheduleErasure(eraseSubscriptions)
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
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(list, func(a, b stream.Status) int { return cmp.Compare(b.Urgency(), a.Urgency()) })
	return list, nil
}

// subscriptionStatuses takes a WHERE clause, or "" for every subscription.
func (v *view) subscriptionStatuses(where string) ([]stream.Status, error) {
	subs, err := selectRows(v, bindSubscription, `FROM subscriptions `+where+` ORDER BY name`)
	if err != nil {
		return nil, err
	}
	return mapRows(subs, v.subscriptionStatus)
}

// bindDeadLetterSummary relies on a rule of SQLite: beside min(), bare columns come from the row with the minimum.
// So the error is that of the oldest dead letter.
func bindDeadLetterSummary(s *stream.Status) []column {
	return []column{
		intColumn("count(*)", &s.DeadLetters),
		intColumn("ifnull(sum(redrive), 0)", &s.Redriving),
		timeColumn("min(created_at)", &s.OldestDeadLetterAt),
		nullStringColumn("error", &s.DeadLetterError),
		nullStringColumn("error_summary", &s.DeadLetterErrorSummary),
	}
}

func (v *view) subscriptionStatus(sub stream.Subscription) (stream.Status, error) {
	s, err := selectRow(v, bindDeadLetterSummary, `FROM dead_letters WHERE subscription = ?`, sub.ID)
	if err != nil {
		return stream.Status{}, err
	}
	s.Subscription = sub
	s.Progress = sub.AsOf(v.now)
	if sub.IsTrigger {
		s.Trigger = v.policy.Triggers[sub.Name]
		s.UnfinishedCards, err = v.countUnfinishedCards(sub.Name)
		if err != nil {
			return stream.Status{}, err
		}
	}
	next, err := v.pendingEventIDs(sub, 1)
	if err != nil {
		return stream.Status{}, err
	}
	if len(next) == 0 {
		s.Position, err = v.head()
		if err != nil {
			return stream.Status{}, err
		}
		return s, nil
	}
	s.Position = next[0] - 1
	s.WaitingSince, err = queryTime(v, `SELECT created_at FROM events WHERE id = ?`, next[0])
	if err != nil {
		return stream.Status{}, err
	}
	s.Lag, err = v.countPendingEvents(sub)
	if err != nil {
		return stream.Status{}, err
	}
	return s, nil
}

// pendingEventIDs returns the ids of the next n events that a subscription has to send.
func (v *view) pendingEventIDs(sub stream.Subscription, n int) ([]int64, error) {
	if len(sub.Requeued) > 0 {
		return sub.Requeued[:min(n, len(sub.Requeued))], nil
	}
	ranges, err := v.indexRanges(sub.Filter, sub.Name)
	if err != nil {
		return nil, err
	}
	return v.idsIn(ranges, window{after: sub.Cursor, before: math.MaxInt64, n: n})
}

// countPendingEvents counts the events that a subscription has to send, up to [stream.MaxLag].
func (v *view) countPendingEvents(sub stream.Subscription) (int, error) {
	ranges, err := v.indexRanges(sub.Filter, sub.Name)
	if err != nil {
		return 0, err
	}
	afterCursor := window{after: sub.Cursor, before: math.MaxInt64, n: stream.MaxLag - len(sub.Requeued)}
	n, err := v.countIn(ranges, afterCursor)
	if err != nil {
		return 0, err
	}
	return n + len(sub.Requeued), nil
}
