package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	"andon/internal/stream"
	"andon/internal/task"
)

// Append adds a user's events to a stream, all or none, and returns their ids.
func (es Events) Append(ctx context.Context, actor, name string, drafts []stream.Draft) ([]int64, error) {
	name, drafts, err := stream.CleanAppend(name, drafts)
	if err != nil {
		return nil, err
	}
	return write(ctx, es.s, func(t *tx) ([]int64, error) {
		return mapRows(drafts, func(d stream.Draft) (int64, error) { return t.appendDraft(actor, name, d) })
	})
}

// appendDraft returns the id of the earlier event if the draft repeats its idempotency key.
func (t *tx) appendDraft(actor, name string, d stream.Draft) (int64, error) {
	earlier, found, err := t.eventByKey(name, d.IdempotencyKey)
	if err != nil {
		return 0, err
	}
	if found {
		return earlier.ID, d.CheckDuplicate(earlier)
	}
	event := stream.Event{Stream: name, Kind: d.Kind, Payload: d.Payload, Actor: actor}
	return t.appendEventWithKey(event, d.IdempotencyKey)
}

// eventByKey finds no event for the empty key.
func (v *view) eventByKey(streamName, key string) (e stream.Event, found bool, err error) {
	if key == "" {
		return stream.Event{}, false, nil
	}
	e, err = selectRow(v, bindEvent,
		`FROM events WHERE stream = ? AND idempotency_key = ? AND idempotency_key != ''`, streamName, key)
	if errors.Is(err, sql.ErrNoRows) {
		return stream.Event{}, false, nil
	}
	return e, err == nil, err
}

func (t *tx) appendCardEvent(card task.Task, actor string, e task.Event) error {
	payload, err := json.Marshal(e.Detail)
	if err != nil {
		return err
	}
	return t.appendEvent(stream.Event{
		Stream:       stream.Board,
		Kind:         string(e.Kind),
		Payload:      payload,
		Actor:        actor,
		TaskID:       string(card.ID),
		RunID:        int64(e.RunID),
		TriggerDepth: card.TriggerDepth,
	})
}

// appendEvent adds an event to the log, and notifies its observers in the same transaction.
func (t *tx) appendEvent(e stream.Event) error {
	_, err := t.appendEventWithKey(e, "")
	return err
}

// appendEventWithKey is like [tx.appendEvent], but takes an optional idempotency key and returns the event's id.
func (t *tx) appendEventWithKey(e stream.Event, key string) (int64, error) {
	e.CreatedAt = t.now
	id, err := t.insertEvent(e, key)
	if err != nil {
		return 0, err
	}
	e.ID = id
	if err := t.notifyObservers(e); err != nil {
		return 0, err
	}
	return id, nil
}

// insertEvent stores an event under a new id, which it returns. It notifies no observers.
func (t *tx) insertEvent(e stream.Event, key string) (int64, error) {
	t.changes.Topics |= TopicEvents
	label := EventLabel{Stream: e.Stream, Kind: e.Kind}
	if !slices.Contains(t.changes.Appended, label) {
		t.changes.Appended = append(t.changes.Appended, label)
	}
	e.ID = 0
	return t.insertRowForID("events", append(bindEvent(&e), nullStringColumn("idempotency_key", &key)))
}
