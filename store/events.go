package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"andon/internal/stream"
	"andon/internal/task"
)

// Events is the append-only log.
type Events struct{ s *Store }

const (
	eventColumns  columns = `stream, kind, actor, task_id, run_id, about, created_at, payload, error_summary`
	selectEvents          = `SELECT id, ` + string(eventColumns) + ` FROM events`
	eventsWithIDs         = selectEvents + ` WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id`
)

var insertEvent = (eventColumns + ", idempotency_key").insertInto("events")

func bindEvent(e *stream.Event) []any {
	return []any{&e.ID, &e.Stream, &e.Kind, &e.Actor, &e.TaskID, &e.RunID, &e.About, at(&e.CreatedAt), raw(&e.Payload), &e.ErrorSummary}
}

// Append adds a user's events to a stream, all or none, and returns their ids.
func (es Events) Append(ctx context.Context, actor, name string, drafts []stream.Draft) ([]int64, error) {
	name, drafts, err := stream.CleanAppend(name, drafts)
	if err != nil {
		return nil, err
	}
	return write(ctx, es.s, func(t *tx) (ids []int64, err error) {
		ids = make([]int64, len(drafts))
		for i, d := range drafts {
			if ids[i], err = t.appendDraft(actor, name, d); err != nil {
				return nil, err
			}
		}
		return ids, nil
	})
}

func (t *tx) appendDraft(actor, name string, d stream.Draft) (int64, error) {
	var key *string
	if d.IdempotencyKey != "" {
		key = &d.IdempotencyKey
		first, err := one(&t.view, bindEvent, selectEvents+` WHERE stream = ? AND idempotency_key = ? AND idempotency_key != ''`, name, key)
		if err == nil {
			return first.ID, d.CheckRepeat(first)
		} else if !errors.Is(err, sql.ErrNoRows) {
			return 0, err
		}
	}
	return t.appendWithKey(stream.Event{Stream: name, Kind: d.Kind, Payload: d.Payload, Actor: actor}, key)
}

// appendEvent adds an event to the log, and does in the same transaction whatever waits for it.
func (t *tx) appendEvent(e stream.Event) error {
	_, err := t.appendWithKey(e, nil)
	return err
}

func (t *tx) appendWithKey(e stream.Event, key *string) (id int64, err error) {
	e.CreatedAt = t.now
	if e.ID, err = t.insertEvent(e, key); err != nil {
		return 0, err
	}
	return e.ID, t.trigger(e)
}

func (t *tx) insertEvent(e stream.Event, key *string) (int64, error) {
	t.changes.Topics |= TopicEvents
	if label := (EventLabel{e.Stream, e.Kind}); !slices.Contains(t.changes.Appended, label) {
		t.changes.Appended = append(t.changes.Appended, label)
	}
	return t.insert(insertEvent, append(bindEvent(&e)[1:], key)...)
}

func (t *tx) appendCardEvent(id task.ID, actor string, e task.Event) error {
	payload, err := json.Marshal(e.Detail)
	if err != nil {
		return err
	}
	return t.appendEvent(stream.Event{
		Stream: stream.Board, Kind: string(e.Kind), Payload: payload, Actor: actor, TaskID: string(id), RunID: int64(e.RunID),
	})
}

// EventFilter picks events. Its zero value picks all.
type EventFilter struct {
	Stream string   // exact, or a prefix that ends in *
	Kinds  []string // likewise
	TaskID task.ID
}

// List returns up to n events after the one with this id, oldest first.
func (es Events) List(ctx context.Context, f EventFilter, after int64, n int) ([]stream.Event, error) {
	return es.list(ctx, f, window{after: after, before: math.MaxInt64, n: n})
}

// Latest returns up to n events before the one with this id, or the newest for 0, newest first.
func (es Events) Latest(ctx context.Context, f EventFilter, before int64, n int) ([]stream.Event, error) {
	events, err := es.list(ctx, f, window{before: cmp.Or(before, math.MaxInt64), n: n, newest: true})
	slices.Reverse(events)
	return events, err
}

func (es Events) list(ctx context.Context, f EventFilter, w window) ([]stream.Event, error) {
	filter := stream.Filter{Streams: stream.EveryStream, Kinds: f.Kinds}
	if f.Stream != "" {
		filter.Streams = []string{f.Stream}
	}
	filter, err := filter.Clean()
	if err != nil {
		return nil, err
	}
	return read(ctx, es.s, func(v *view) (_ []stream.Event, err error) {
		lanes := []indexRange{{from: `events`}}
		if f.TaskID != "" {
			lanes = []indexRange{cardRange(f.TaskID, f.Stream, filter.Kinds)}
		} else if f.Stream != "" || len(f.Kinds) > 0 {
			if lanes, err = v.indexRanges(filter, ""); err != nil {
				return nil, err
			}
		}
		ids, err := v.idsIn(lanes, w)
		if err != nil {
			return nil, err
		}
		return all(v, bindEvent, eventsWithIDs, asJSON(&ids))
	})
}

// Streams lists the streams that have events.
func (es Events) Streams(ctx context.Context) ([]string, error) {
	return read(ctx, es.s, func(v *view) ([]string, error) { return v.streamsFrom("") })
}

// Head returns the id of the newest event, or 0.
func (es Events) Head(ctx context.Context) (int64, error) {
	return read(ctx, es.s, (*view).head)
}

func (v *view) head() (int64, error) {
	return lastID[int64](v, "events")
}

// Titles names the cards that events are about.
func (es Events) Titles(ctx context.Context, events []stream.Event) (map[string]string, error) {
	return read(ctx, es.s, func(v *view) (map[string]string, error) { return v.titles(events) })
}
