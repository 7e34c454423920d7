package store

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"andon/internal/stream"
)

// A subscription's row is the only place that holds its URLs, headers and signing secrets.

// subscriptionReceipt is a subscription as a write left it, but without its secrets.
type subscriptionReceipt struct {
	stream.Subscription
	// WrittenAt is the time of the write in Unix milliseconds, which tells what the signing secret was.
	WrittenAt int64
	// Created is true if the write might have found the subscription, but had to create it.
	Created bool `json:",omitempty"`
}

func newSubscriptionReceipt(sub stream.Subscription, created bool, now time.Time) subscriptionReceipt {
	sub.Settings = sub.WithAddressOf(stream.Settings{})
	sub.Keys = stream.Keys{}
	return subscriptionReceipt{Subscription: sub, WrittenAt: now.UnixMilli(), Created: created}
}

// withSecretsOf returns the subscription of the receipt, with the secrets that its row has now.
func (r subscriptionReceipt) withSecretsOf(current stream.Subscription) stream.Subscription {
	sub := r.Subscription
	sub.Settings = sub.WithAddressOf(current.Settings)
	sub.Secret = current.SecretAt(time.UnixMilli(r.WrittenAt))
	return sub
}

// status returns the subscription as the write left it, with the counts that it has now.
func (r subscriptionReceipt) status(v *view) (stream.Status, error) {
	current, err := v.subscriptionByID(r.ID)
	if err != nil {
		return stream.Status{}, err
	}
	return v.subscriptionStatus(r.withSecretsOf(current))
}

// credential is a part of a subscription that can be replaced. Each of its values has a random revision,
// so that the record of a replacement needs no hash of a secret, which could confirm a guess.
type credential struct {
	kind           removalKind
	revisionColumn string
	// replaces reports whether newer has dropped a value that old had.
	replaces func(newer, old stream.Subscription) bool
	// copy gives a subscription the value that another has.
	copy func(to *stream.Subscription, from stream.Subscription)
	// lose drops the value from a subscription, when there is no other to give it.
	lose stream.Action
}

var credentials = []credential{
	{
		kind:           replacedAddress,
		revisionColumn: "address_revision",
		replaces:       func(newer, old stream.Subscription) bool { return newer.ReplacesAddress(old.Settings) },
		copy: func(to *stream.Subscription, from stream.Subscription) {
			to.Settings = to.WithAddressOf(from.Settings)
		},
		lose: stream.HaltForLostAddress,
	},
	{
		kind:           replacedSecret,
		revisionColumn: "secret_revision",
		replaces:       func(newer, old stream.Subscription) bool { return newer.Secret != old.Secret },
		copy:           func(to *stream.Subscription, from stream.Subscription) { to.Keys = from.Keys },
		lose:           func(c *stream.Change) error { return stream.HaltForLostSecret(newSigningSecret())(c) },
	},
}

func (c credential) removal(marker, revision string) removal {
	return removal{Kind: c.kind, Key: marker + "/" + revision}
}

func (v *view) revision(c credential, sub stream.Subscription) (string, error) {
	return queryString(v, `SELECT `+c.revisionColumn+` FROM subscriptions WHERE id = ?`, sub.ID)
}

func (t *tx) setRevision(c credential, sub stream.Subscription, revision string) error {
	return t.updateRows("subscriptions", []column{stringColumn(c.revisionColumn, &revision)}, `WHERE id = ?`, sub.ID)
}

// recordReplacedSecrets makes sure that what a change has replaced is erased, and that no restore brings it back.
func (t *tx) recordReplacedSecrets(old, sub stream.Subscription) error {
	for _, c := range credentials {
		if old.ID == 0 || !c.replaces(sub, old) {
			continue
		}
		revision, err := t.revision(c, sub)
		if err != nil {
			return err
		}
		if err := t.recordRemoval(c.removal(sub.Marker, revision)); err != nil {
			return err
		}
		if err := t.setRevision(c, sub, rand.Text()); err != nil {
			return err
		}
		if err := t.scheduleErasure(eraseSubscriptions); err != nil {
			return err
		}
	}
	return nil
}

// dropExpiredSecrets deletes the signing secrets that a rotation has replaced, once they no longer sign.
func (s *Store) dropExpiredSecrets(ctx context.Context) error {
	due, err := read(ctx, s, (*view).subscriptionsWithExpiredSecrets)
	if err != nil || len(due) == 0 {
		return err
	}
	return update(ctx, s, func(t *tx) error {
		due, err := t.subscriptionsWithExpiredSecrets()
		if err != nil {
			return err
		}
		for _, old := range due {
			sub := old
			sub.Keys = sub.WithoutExpired(t.now)
			if err := t.saveSubscription(&old, &sub); err != nil {
				return err
			}
		}
		return t.scheduleErasure(eraseSubscriptions)
	})
}

func (v *view) subscriptionsWithExpiredSecrets() ([]stream.Subscription, error) {
	subs, err := selectRows(v, bindSubscription, `FROM subscriptions`)
	return slices.DeleteFunc(subs, func(sub stream.Subscription) bool {
		return len(sub.WithoutExpired(v.now).OldSecrets) == len(sub.OldSecrets)
	}), err
}
