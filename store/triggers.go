package store

import (
	"cmp"
	"context"
	"errors"
	"math"

	"andon/internal/stream"
	"andon/internal/task"
)

// Triggers creates the cards of the triggers in config.yaml. [Subscriptions] lists, pauses and resumes them.
type Triggers struct{ s *Store }

// isTriggersOwn selects the cards that triggers created, without their steps and the cards that their workers created.
const isTriggersOwn = `trigger_name != '' AND part_of = '' AND root = ''`

func (v *view) triggerSubscriptions() ([]stream.Subscription, error) {
	return selectRows(v, bindSubscription, `FROM subscriptions WHERE is_trigger ORDER BY id`)
}

// countUnfinishedCards counts up to the number at which a trigger waits, so it costs the same on any board.
func (v *view) countUnfinishedCards(trigger string) (int, error) {
	return queryInt[int](v, `SELECT count(*) FROM (SELECT 1 FROM tasks INDEXED BY tasks_unfinished_by_trigger
		WHERE trigger_name = ? AND `+isTriggersOwn+` AND status NOT IN ('done', 'archived') LIMIT ?)`,
		trigger, stream.MaxUnfinishedCards)
}

// Cards returns up to n of a trigger's cards before the one with this Seq, newest first, or the newest if that is 0.
func (ts Triggers) Cards(ctx context.Context, name string, before int64, n int) ([]task.Card, error) {
	return read(ctx, ts.s, func(v *view) ([]task.Card, error) {
		tasks, err := selectRows(v, bindTaskWithoutBody, `FROM tasks INDEXED BY tasks_by_trigger
			WHERE trigger_name = ? AND `+isTriggersOwn+` AND seq < ? ORDER BY seq DESC LIMIT ?`,
			name, cmp.Or(before, math.MaxInt64), n)
		if err != nil {
			return nil, err
		}
		return v.cards(tasks)
	})
}

// Fire creates the cards of the events that wait for a trigger, until none can go on. The triggers take turns, one card
// at a time. It reports whether any of them has events left that wait only for one of its cards to finish.
func (ts Triggers) Fire(ctx context.Context) (anyFull bool, err error) {
	for {
		turn, err := read(ctx, ts.s, (*view).nextTriggerTurn)
		if err != nil || len(turn.due) == 0 {
			return turn.anyFull, err
		}
		for _, id := range turn.due {
			if err := ts.fireOnce(ctx, id); err != nil {
				return false, err
			}
		}
	}
}

// triggerTurn says which triggers have something to do. Finding that out in a read leaves the writer alone.
type triggerTurn struct {
	due     []int64
	anyFull bool
}

func (v *view) nextTriggerTurn() (triggerTurn, error) {
	subs, err := v.triggerSubscriptions()
	if err != nil {
		return triggerTurn{}, err
	}
	var turn triggerTurn
	for _, sub := range subs {
		batch, isFull, err := v.nextTriggerBatch(sub, 1)
		if err != nil {
			return triggerTurn{}, err
		}
		if len(batch.Events) > 0 {
			turn.due = append(turn.due, sub.ID)
		}
		turn.anyFull = turn.anyFull || isFull
	}
	return turn, nil
}

// nextTriggerBatch returns up to n events that a trigger may go through now, and whether it is too full for them.
func (v *view) nextTriggerBatch(sub stream.Subscription, n int) (batch stream.Batch, isFull bool, err error) {
	if !sub.IsLoadedFrom(v.policy) {
		return stream.Batch{}, false, nil // [Triggers.Load] has halted it, or is about to change it.
	}
	sub.BatchSize = n
	batch, err = v.nextBatch(sub)
	if err != nil || len(batch.Events) == 0 || batch.Redrive {
		return batch, false, err
	}
	unfinished, err := v.countUnfinishedCards(sub.Name)
	if err != nil || unfinished >= stream.MaxUnfinishedCards {
		return stream.Batch{}, true, err
	}
	return batch, false, nil
}

// eventsPerFiring limits how many events one write passes over in search of one that needs a card.
const eventsPerFiring = 32

// fireOnce creates at most one card, in the transaction that moves the trigger's cursor.
// If the board refuses that card, all of it is rolled back, and a second write halts the trigger.
func (ts Triggers) fireOnce(ctx context.Context, id int64) error {
	var batch stream.Batch
	err := update(ctx, ts.s, func(t *tx) error {
		sub, err := t.subscriptionByID(id)
		if err != nil {
			return err
		}
		batch, _, err = t.nextTriggerBatch(sub, eventsPerFiring)
		if err != nil || len(batch.Events) == 0 {
			return err
		}
		first, last := batch.Events[0], batch.Events[len(batch.Events)-1]
		haveCards, err := queryInts[int64](&t.view,
			`SELECT event FROM firings WHERE event BETWEEN ? AND ? AND trigger_name = ?`, first.ID, last.ID, sub.Name)
		if err != nil {
			return err
		}
		fire := stream.Fire(t.policy.Triggers[sub.Name], batch, haveCards)
		_, err = t.changeSubscription(sub, stream.TriggerActor(sub.Name), stream.LogState{}, fire)
		return err
	})
	if refused, ok := errors.AsType[*refusedCardError](err); ok {
		return update(ctx, ts.s, func(t *tx) error {
			_, err := t.applySenderResult(id, stream.RecordRefusedCard(batch, refused.event, refused.Error()))
			return err
		})
	}
	return err
}

// refusedCardError is the reason why a trigger's card for an event could not be created.
type refusedCardError struct {
	error
	event stream.Event
}

func (e *refusedCardError) Unwrap() error { return e.error }

func (t *tx) createTriggerCard(actor string, c stream.TriggerCard) error {
	card, err := t.create(actor, c.Draft)
	if err != nil {
		return &refusedCardError{error: err, event: c.Event}
	}
	if err := t.exec(`INSERT INTO firings VALUES (?, ?)`, c.Event.ID, card.Trigger); err != nil {
		return err
	}
	return t.blockIfDueBeforeRestore(card, c.Event.CreatedAt)
}
