package store

import (
	"context"
	"encoding/json"

	"andon/internal/stream"
	"andon/internal/task"
)

// Events is the append-only log.
type Events struct{ s *Store }

const (
	eventColumns columns = `stream, kind, actor, task_id, run_id, created_at, payload`
	selectEvents         = `SELECT id, ` + string(eventColumns) + ` FROM events`
)

var insertEvent = eventColumns.insertInto("events")

func bindEvent(e *stream.Event) []any {
	return []any{&e.ID, &e.Stream, &e.Kind, &e.Actor, &e.TaskID, &e.RunID, at(&e.CreatedAt), raw(&e.Payload)}
}

// append adds an event to the log, and returns its id.
func (t *tx) append(e stream.Event) (int64, error) {
	e.CreatedAt = t.now
	t.news.Topics |= TopicEvents
	return t.insert(insertEvent, bindEvent(&e)[1:]...)
}

func (t *tx) appendCardEvent(id task.ID, actor string, e task.Event) error {
	payload, err := json.Marshal(e.Detail)
	if err != nil {
		return err
	}
	_, err = t.append(stream.Event{
		Stream: stream.Board, Kind: string(e.Kind), Payload: payload, Actor: actor, TaskID: string(id), RunID: int64(e.RunID),
	})
	return err
}

// EventFilter picks events. Its zero value picks all.
type EventFilter struct {
	Stream string
	Kinds  []string
	TaskID task.ID
}

// List returns up to n events after the one with this id, oldest first.
func (es Events) List(ctx context.Context, f EventFilter, after int64, n int) ([]stream.Event, error) {
	var where conditions
	where.when(true, `id > ?`, after)
	where.when(f.Stream != "", `stream = lower(?)`, f.Stream)
	where.when(len(f.Kinds) > 0, `kind IN (SELECT value FROM json_each(?))`, asJSON(&f.Kinds))
	where.when(f.TaskID != "", `task_id = ? AND task_id != ''`, f.TaskID)
	return read(ctx, es.s, func(v *view) ([]stream.Event, error) {
		return all(v, bindEvent, selectEvents+where.String()+` ORDER BY id LIMIT ?`, append(where.args, n)...)
	})
}

// Head returns the id of the newest event, or 0.
func (es Events) Head(ctx context.Context) (int64, error) {
	return read(ctx, es.s, (*view).head)
}

func (v *view) head() (int64, error) {
	return one(v, value[int64], `SELECT ifnull((SELECT seq FROM sqlite_sequence WHERE name = 'events'), 0)`)
}
