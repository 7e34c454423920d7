package store

import (
	"context"
	"slices"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/limit"
	"andon/internal/stream"
)

const (
	// hasDeadLetters is a condition on a row of subscriptions.
	hasDeadLetters = `EXISTS (SELECT 1 FROM dead_letters WHERE subscription = id)`

	// whereDeadLetterIn takes the id of a subscription and a list of event ids.
	whereDeadLetterIn = `WHERE subscription = ? AND event IN (SELECT value FROM json_each(?))`
)

// bindDeadLetter leaves out the event, which has a table of its own.
func bindDeadLetter(l *stream.DeadLetter) []column {
	return []column{
		intColumn("number", &l.Number),
		stringColumn("error", &l.Error),
		stringColumn("error_summary", &l.ErrorSummary),
		boolColumn("redrive", &l.Redrive),
		timeColumn("created_at", &l.CreatedAt),
	}
}

func bindDeadLetterWithEvent(l *stream.DeadLetter) []column {
	return append(qualify("dead_letters", bindDeadLetter(l)), qualify("events", bindEvent(&l.Event))...)
}

// saveDeadLetters stores what a change to a subscription has done to its dead letters.
func (t *tx) saveDeadLetters(c *stream.Change) error {
	if err := t.deleteDeadLetters(c); err != nil {
		return err
	}
	for _, letter := range c.NewDeadLetters {
		letter.CreatedAt = t.now
		err := t.replaceRow("dead_letters", append(bindDeadLetter(&letter),
			intColumn("subscription", &c.Sub.ID),
			intColumn("event", &letter.Event.ID),
		))
		if err != nil {
			return err
		}
	}
	if letter := c.FailedRedrive; letter != nil {
		return t.updateRows("dead_letters", []column{
			stringColumn("error", &letter.Error),
			stringColumn("error_summary", &letter.ErrorSummary),
			boolColumn("redrive", new(false)),
		}, `WHERE subscription = ? AND event = ?`, c.Sub.ID, letter.Event.ID)
	}
	return nil
}

// deleteDeadLetters touches the item only if there were any, because every delivered event is named here.
func (t *tx) deleteDeadLetters(c *stream.Change) error {
	if len(c.RemovedDeadLetters) == 0 {
		return nil
	}
	args := []any{c.Sub.ID, listArg(c.RemovedDeadLetters)}
	result, err := t.execResult(`DELETE FROM dead_letters `+whereDeadLetterIn, args)
	if err != nil {
		return err
	}
	deleted, err := result.RowsAffected()
	if deleted > 0 {
		t.touchItem(health.DeadLetters, c.Sub.Name, health.SubscriptionClearance(c))
	}
	return err
}

// deadLettersAmong returns those of the event ids that are dead letters of a subscription, lowest first.
func (v *view) deadLettersAmong(sub stream.Subscription, ids []int64) ([]int64, error) {
	query := `SELECT event FROM dead_letters ` + whereDeadLetterIn + ` ORDER BY event`
	return queryInts[int64](v, query, sub.ID, listArg(ids))
}

// DeadLetters returns up to n of a subscription's dead letters after the event with this id, oldest first.
func (ss Subscriptions) DeadLetters(ctx context.Context, name string, after int64, n int) ([]stream.DeadLetter, error) {
	return read(ctx, ss.s, func(v *view) ([]stream.DeadLetter, error) {
		sub, err := v.subscription(name)
		if err != nil {
			return nil, err
		}
		return selectRows(v, bindDeadLetterWithEvent, `FROM dead_letters JOIN events ON id = event
			WHERE subscription = ? AND event > ? ORDER BY event LIMIT ?`, sub.ID, after, n)
	})
}

// DeadLetterSelection selects dead letters by the ids of their events, or all of them.
type DeadLetterSelection struct {
	EventIDs []int64
	All      bool
	// Seen, if it is set, leaves out the dead letters that have arrived since a page showed the subscription.
	Seen *stream.Seen
}

// Redrive marks dead letters to be sent once more, and returns how many.
func (ss Subscriptions) Redrive(ctx context.Context, name string, selection DeadLetterSelection) (int, error) {
	return ss.changeDeadLetters(ctx, name, selection, func(t *tx, sub stream.Subscription, ids []int64) error {
		t.changes.Topics |= TopicDeliveries
		t.changes.ChangedSubscriptions = append(t.changes.ChangedSubscriptions, sub.ID)
		return t.exec(`UPDATE dead_letters SET redrive = 1 `+whereDeadLetterIn, sub.ID, listArg(ids))
	})
}

// Discard deletes dead letters, and returns how many.
func (ss Subscriptions) Discard(ctx context.Context, name, actor string, selection DeadLetterSelection) (int, error) {
	return ss.changeDeadLetters(ctx, name, selection, func(t *tx, sub stream.Subscription, ids []int64) error {
		_, err := t.changeAndWakeSender(sub, actor, stream.Discard(ids))
		return err
	})
}

// changeDeadLetters calls change with the event ids of the selected dead letters, and returns how many they are.
func (ss Subscriptions) changeDeadLetters(
	ctx context.Context, name string, selection DeadLetterSelection,
	change func(t *tx, sub stream.Subscription, ids []int64) error,
) (int, error) {
	if selection.All == (len(selection.EventIDs) > 0) {
		return 0, fault.Field("event_ids", "choose dead letters by their event_ids, or else all of them")
	}
	if err := limit.CheckBatch("event_ids", len(selection.EventIDs)); err != nil {
		return 0, err
	}
	return write(ctx, ss.s, func(t *tx) (int, error) {
		sub, err := t.subscription(name)
		if err != nil {
			return 0, err
		}
		ids, err := t.selectedDeadLetters(sub, selection)
		if err != nil {
			return 0, err
		}
		if err := change(t, sub, ids); err != nil {
			return 0, err
		}
		return len(ids), nil
	})
}

// selectedDeadLetters fails if the selection names an event that is not a dead letter of the subscription.
func (v *view) selectedDeadLetters(sub stream.Subscription, selection DeadLetterSelection) ([]int64, error) {
	if selection.Seen != nil {
		return v.seenDeadLetters(sub, selection)
	}
	if selection.All {
		return queryInts[int64](v, `SELECT event FROM dead_letters WHERE subscription = ? ORDER BY event`, sub.ID)
	}
	ids, err := v.deadLettersAmong(sub, selection.EventIDs)
	if err != nil {
		return nil, err
	}
	for _, id := range selection.EventIDs {
		if !slices.Contains(ids, id) {
			return nil, fault.New(fault.NotFound, "event %d is not a dead letter of %s", id, sub.Name)
		}
	}
	return ids, nil
}

// seenDeadLetters returns the selected dead letters that a page showed. It fails if none of them is left.
func (v *view) seenDeadLetters(sub stream.Subscription, selection DeadLetterSelection) ([]int64, error) {
	if err := selection.Seen.CheckSame(sub); err != nil {
		return nil, err
	}
	ids, err := queryInts[int64](v, `SELECT event FROM dead_letters WHERE subscription = ? AND number <= ?
		AND (? OR event IN (SELECT value FROM json_each(?))) ORDER BY event`,
		sub.ID, selection.Seen.SkipCount, selection.All, listArg(selection.EventIDs))
	if err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		return nil, stream.ChangedSinceSeen(sub.Name, "had those dead letters delivered or discarded")
	}
	return ids, nil
}
