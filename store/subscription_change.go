package store

import (
	"maps"
	"math/rand/v2"
	"slices"

	"andon/internal/health"
	"andon/internal/stream"
)

// changeAndWakeSender applies an action that does not come from the subscription's sender, and wakes that sender.
func (t *tx) changeAndWakeSender(
	old stream.Subscription, actor string, action stream.Action,
) (stream.Subscription, error) {
	log, err := t.logState(old)
	if err != nil {
		return stream.Subscription{}, err
	}
	sub, err := t.changeSubscription(old, actor, log, action)
	if err != nil {
		return stream.Subscription{}, err
	}
	t.changes.ChangedSubscriptions = append(t.changes.ChangedSubscriptions, sub.ID)
	return sub, nil
}

// logState reads what an action on a subscription may need to know about the event log.
func (v *view) logState(sub stream.Subscription) (stream.LogState, error) {
	head, err := v.head()
	if err != nil {
		return stream.LogState{}, err
	}
	log := stream.LogState{
		Head:          head,
		Receivers:     slices.Collect(maps.Keys(v.policy.Receivers)),
		HasMailServer: v.policy.SMTP.Host != "",
	}
	ids, err := v.pendingEventIDs(sub, 1)
	if err != nil {
		return stream.LogState{}, err
	}
	if len(ids) > 0 {
		next, err := selectRow(v, bindEvent, `FROM events WHERE id = ?`, ids[0])
		if err != nil {
			return stream.LogState{}, err
		}
		log.Next = &next
	}
	if len(sub.SkipStreak) > 0 {
		log.StreakDeadLetters, err = v.deadLettersAmong(sub, sub.SkipStreak)
		if err != nil {
			return stream.LogState{}, err
		}
	}
	return log, nil
}

// changeSubscription applies an action to a subscription, and stores everything that follows from it.
func (t *tx) changeSubscription(
	old stream.Subscription, actor string, log stream.LogState, action stream.Action,
) (stream.Subscription, error) {
	c := &stream.Change{Sub: old, Actor: actor, Now: t.now, Jitter: rand.Float64(), Log: log}
	if err := action(c); err != nil {
		return stream.Subscription{}, err
	}
	t.changes.Topics |= TopicDeliveries
	if old.Halt != "" || c.Sub.Halt != "" {
		t.observers = nil
		t.touchItem(health.Subscription, c.Sub.Name, health.SubscriptionClearance(c))
	}
	if slices.ContainsFunc(c.SystemEvents, reportsRemoval) {
		t.touchItem(health.DeadLetters, c.Sub.Name, health.SubscriptionClearance(c))
	}
	if err := t.saveSubscription(&old, &c.Sub); err != nil {
		return stream.Subscription{}, err
	}
	if err := t.recordReplacedSecrets(old, c.Sub); err != nil {
		return stream.Subscription{}, err
	}
	if err := t.saveDeadLetters(c); err != nil {
		return stream.Subscription{}, err
	}
	if err := t.saveSpans(c); err != nil {
		return stream.Subscription{}, err
	}
	if err := t.saveCounts(c); err != nil {
		return stream.Subscription{}, err
	}
	if c.NewCard != nil {
		if err := t.createTriggerCard(actor, *c.NewCard); err != nil {
			return stream.Subscription{}, err
		}
	}
	for _, event := range c.SystemEvents {
		if err := t.appendEvent(event.Event(actor)); err != nil {
			return stream.Subscription{}, err
		}
	}
	if err := t.raiseSubscription(old, c); err != nil {
		return stream.Subscription{}, err
	}
	return c.Sub, nil
}

func reportsRemoval(e stream.SystemEvent) bool {
	return e.Kind == stream.SubscriptionRemoved
}
