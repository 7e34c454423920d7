package store

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"

	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/task"
)

// configActor is the actor of the changes that config.yaml makes to the triggers' subscriptions.
const configActor = "config.yaml"

// CheckNames returns an error if one of a policy's triggers has the name of a subscription that a person created.
func (ts Triggers) CheckNames(ctx context.Context, policy *task.Policy) error {
	_, err := read(ctx, ts.s, func(v *view) (struct{}, error) { return struct{}{}, v.checkTriggerNames(policy) })
	return err
}

func (v *view) checkTriggerNames(policy *task.Policy) error {
	taken, err := queryStrings[string](v, `SELECT name FROM subscriptions WHERE NOT is_trigger AND name`+inList,
		listArg(slices.Sorted(maps.Keys(policy.Triggers))))
	if err != nil || len(taken) == 0 {
		return err
	}
	return fault.New(fault.Invalid, "triggers.%s has the name of a subscription: rename the trigger", taken[0])
}

// Load creates, changes and removes the triggers' subscriptions, so that they are those of the current policy.
func (ts Triggers) Load(ctx context.Context) error {
	ctx = withoutReceipt(ctx) // Repeating it is harmless.
	removedAny, err := write(ctx, ts.s, (*tx).loadTriggers)
	if removedAny {
		ts.s.finishRevocation(ctx)
	}
	return err
}

func (t *tx) loadTriggers() (removedAny bool, err error) {
	if err := t.checkTriggerNames(t.policy); err != nil {
		return false, err
	}
	subs, err := t.triggerSubscriptions()
	if err != nil {
		return false, err
	}
	stored := map[string]stream.Subscription{}
	for _, sub := range subs {
		if _, kept := t.policy.Triggers[sub.Name]; kept {
			stored[sub.Name] = sub
			continue
		}
		removed, err := t.dropTrigger(sub)
		if err != nil {
			return false, err
		}
		removedAny = removedAny || removed
	}
	for _, name := range slices.Sorted(maps.Keys(t.policy.Triggers)) {
		load := stream.LoadTrigger(name, t.policy, rand.Text())
		if _, err := t.changeAndWakeSender(stored[name], configActor, load); err != nil {
			return false, err
		}
	}
	t.creditPolicyChange()
	return removedAny, nil
}

// dropTrigger removes a trigger that config.yaml no longer has, unless that would lose events.
func (t *tx) dropTrigger(sub stream.Subscription) (removed bool, err error) {
	status, err := t.subscriptionStatus(sub)
	if err != nil {
		return false, err
	}
	if status.Lag > 0 || status.DeadLetters > 0 {
		_, err := t.changeAndWakeSender(sub, configActor, stream.HaltForLeavingConfig)
		return false, err
	}
	return true, t.removeSubscription(sub, configActor, stream.Unsubscribe)
}
