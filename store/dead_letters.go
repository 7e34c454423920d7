package store

import (
	"context"
	"slices"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/stream"
)

const chosenLetters = ` WHERE subscription = ? AND event IN (SELECT value FROM json_each(?))`

func (t *tx) saveDeadLetters(c *stream.Change) error {
	if len(c.Revived) > 0 {
		if err := t.exec(`DELETE FROM dead_letters`+chosenLetters, c.Sub.ID, asJSON(&c.Revived)); err != nil {
			return err
		}
	}
	for _, letter := range c.Buried {
		err := t.exec(`REPLACE INTO dead_letters (subscription, event, error, error_summary, redrive, created_at) VALUES (?, ?, ?, ?, 0, ?)`,
			c.Sub.ID, letter.Event.ID, letter.Error, letter.ErrorSummary, at(&t.now))
		if err != nil {
			return err
		}
	}
	if letter := c.StillFailing; letter != nil {
		return t.exec(`UPDATE dead_letters SET error = ?, error_summary = ?, redrive = 0 WHERE subscription = ? AND event = ?`, letter.Error, letter.ErrorSummary, c.Sub.ID, letter.Event.ID)
	}
	return nil
}

func (v *view) lettersAmong(sub stream.Subscription, ids []int64) ([]int64, error) {
	return all(v, value[int64], `SELECT event FROM dead_letters`+chosenLetters+` ORDER BY event`, sub.ID, asJSON(&ids))
}

// DeadLetters returns up to n of a subscription's dead letters after the event with this id, oldest first.
func (ss Subscriptions) DeadLetters(ctx context.Context, name string, after int64, n int) ([]stream.DeadLetter, error) {
	return read(ctx, ss.s, func(v *view) ([]stream.DeadLetter, error) {
		sub, err := v.subscription(name)
		if err != nil {
			return nil, err
		}
		letters, err := all(v, func(l *stream.DeadLetter) []any {
			return append(bindEvent(&l.Event), &l.Error, &l.ErrorSummary, &l.Redrive, at(&l.CreatedAt))
		},
			`SELECT e.*, error, l.error_summary, redrive, l.created_at FROM dead_letters AS l JOIN (`+selectEvents+`) AS e ON id = event
			WHERE subscription = ? AND event > ? ORDER BY event LIMIT ?`, sub.ID, after, n)
		return letters, err
	})
}

// DeadLetterSelection picks dead letters: by their events' ids, or all of them.
type DeadLetterSelection struct {
	EventIDs []int64
	All      bool
}

// Redrive marks dead letters to be sent once more, and says how many.
func (ss Subscriptions) Redrive(ctx context.Context, name string, choice DeadLetterSelection) (int, error) {
	return ss.withLetters(ctx, name, choice, func(t *tx, sub stream.Subscription, ids []int64) error {
		t.changes.Topics |= TopicDeliveries
		t.changes.ChangedSubscriptions = append(t.changes.ChangedSubscriptions, sub.ID)
		return t.exec(`UPDATE dead_letters SET redrive = 1`+chosenLetters, sub.ID, asJSON(&ids))
	})
}

// Discard drops dead letters, and says how many.
func (ss Subscriptions) Discard(ctx context.Context, name, actor string, choice DeadLetterSelection) (int, error) {
	return ss.withLetters(ctx, name, choice, func(t *tx, sub stream.Subscription, ids []int64) error {
		_, err := t.changeAndWakeSender(sub, actor, stream.Discard(ids))
		return err
	})
}

func (ss Subscriptions) withLetters(ctx context.Context, name string, choice DeadLetterSelection, act func(*tx, stream.Subscription, []int64) error) (int, error) {
	if choice.All == (len(choice.EventIDs) > 0) {
		return 0, fault.Field("event_ids", "choose dead letters by their event_ids, or else all of them")
	}
	if err := limit.CheckBatch("event_ids", len(choice.EventIDs)); err != nil {
		return 0, err
	}
	return write(ctx, ss.s, func(t *tx) (int, error) {
		sub, err := t.subscription(name)
		if err != nil {
			return 0, err
		}
		ids, err := t.chosen(sub, choice)
		if err != nil {
			return 0, err
		}
		return len(ids), act(t, sub, ids)
	})
}

func (v *view) chosen(sub stream.Subscription, choice DeadLetterSelection) ([]int64, error) {
	if choice.All {
		return all(v, value[int64], `SELECT event FROM dead_letters WHERE subscription = ? ORDER BY event`, sub.ID)
	}
	ids, err := v.lettersAmong(sub, choice.EventIDs)
	for _, id := range choice.EventIDs {
		if err == nil && !slices.Contains(ids, id) {
			err = fault.New(fault.NotFound, "event %d is not a dead letter of %s", id, sub.Name)
		}
	}
	return ids, err
}
