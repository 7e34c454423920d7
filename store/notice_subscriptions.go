package store

import (
	"context"
	"crypto/rand"
	"slices"

	"andon/internal/stream"
)

// Notify makes sure that exactly one subscription sends notices to an address, and reports whether it is new.
func (ss Subscriptions) Notify(
	ctx context.Context, actor string, request stream.NoticeRequest,
) (status stream.Status, created bool, err error) {
	return ss.writeStatusOf(ctx, func(t *tx) (stream.Subscription, bool, error) {
		all, err := selectRows(&t.view, bindSubscription, `FROM subscriptions ORDER BY name`)
		if err != nil {
			return stream.Subscription{}, false, err
		}
		existing, name := request.Find(all)
		t.changes.Topics |= TopicSubscribers
		notify := stream.Notify(request, name, newSigningSecret(), rand.Text())
		sub, err := t.changeAndWakeSender(existing, actor, notify)
		return sub, existing.ID == 0, err
	})
}

// ListNotices returns the subscriptions that send notices, by name.
func (ss Subscriptions) ListNotices(ctx context.Context) ([]stream.Status, error) {
	return read(ctx, ss.s, func(v *view) ([]stream.Status, error) {
		subs, err := selectRows(v, bindSubscription, `FROM subscriptions WHERE NOT is_trigger ORDER BY name`)
		if err != nil {
			return nil, err
		}
		subs = slices.DeleteFunc(subs, func(sub stream.Subscription) bool { return !sub.SelectsNotices() })
		return mapRows(subs, v.subscriptionStatus)
	})
}

// FollowMailServer halts or resumes each subscription to a mailto: address, as the policy in force requires.
func (ss Subscriptions) FollowMailServer(ctx context.Context) error {
	due, err := read(ctx, ss.s, (*view).mailSubscriptions)
	if err != nil || len(due) == 0 {
		return err
	}
	return update(ctx, ss.s, func(t *tx) error {
		subs, err := t.mailSubscriptions()
		if err != nil {
			return err
		}
		for _, sub := range subs {
			if _, err := t.changeAndWakeSender(sub, configActor, stream.FollowMailServer); err != nil {
				return err
			}
		}
		t.creditPolicyChange()
		return nil
	})
}

func (v *view) mailSubscriptions() ([]stream.Subscription, error) {
	return selectRows(v, bindSubscription, `FROM subscriptions WHERE url GLOB 'mailto:*'`)
}

// isOutdatedNotice reports whether an event is a notice or an all-clear, and its item has had a later one.
func (v *view) isOutdatedNotice(id int64) (bool, error) {
	return queryBool(v, `SELECT EXISTS (
		SELECT 1 FROM events AS late CROSS JOIN events AS newer
		WHERE late.id = ?1 AND late.stream = ?2 AND late.kind IN (?3, ?4)
			AND newer.stream = ?2 AND newer.kind IN (?3, ?4) AND newer.id > ?1
			AND newer.payload ->> 'type' = late.payload ->> 'type'
			AND newer.payload ->> 'key' = late.payload ->> 'key')`,
		id, stream.System, stream.AttentionRaised, stream.AttentionCleared)
}
