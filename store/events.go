package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"math"
	"slices"

	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/task"
)

// Events reads and appends to the event log.
type Events struct{ s *Store }

func bindEvent(e *stream.Event) []column {
	return []column{
		rowIDColumn("id", &e.ID),
		stringColumn("stream", &e.Stream),
		stringColumn("kind", &e.Kind),
		stringColumn("actor", &e.Actor),
		stringColumn("task_id", &e.TaskID),
		intColumn("run_id", &e.RunID),
		stringColumn("about", &e.About),
		timeColumn("created_at", &e.CreatedAt),
		rawJSONColumn("payload", &e.Payload),
		stringColumn("error_summary", &e.ErrorSummary),
		intColumn("trigger_depth", &e.TriggerDepth),
	}
}

const fromEventsWithIDs = `FROM events WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id`

// EventFilter selects events. Its zero value selects all.
type EventFilter struct {
	Stream string   // Stream is an exact name, or a prefix that ends in *.
	Kinds  []string // Kinds are exact names, or prefixes that end in *.
	TaskID task.ID
	Search string // Search is what a person typed, as [search.Terms] reads it.
}

// List returns up to n events after the one with this id, oldest first.
func (es Events) List(ctx context.Context, f EventFilter, after int64, n int) ([]stream.Event, error) {
	return es.list(ctx, f, window{after: after, before: math.MaxInt64, n: n})
}

// Latest returns up to n events before the one with this id, newest first. If before is 0, it returns the newest.
func (es Events) Latest(ctx context.Context, f EventFilter, before int64, n int) ([]stream.Event, error) {
	events, err := es.list(ctx, f, window{before: cmp.Or(before, math.MaxInt64), n: n, newest: true})
	if err != nil {
		return nil, err
	}
	slices.Reverse(events)
	return events, nil
}

func (es Events) list(ctx context.Context, f EventFilter, w window) ([]stream.Event, error) {
	filter := stream.Filter{Streams: stream.AllStreams, Kinds: f.Kinds}
	if f.Stream != "" {
		filter.Streams = []string{f.Stream}
	}
	filter, err := filter.Clean()
	if err != nil {
		return nil, err
	}
	if err := eventIndex.prepare(ctx, es.s, f.Search); err != nil {
		return nil, err
	}
	return read(ctx, es.s, func(v *view) ([]stream.Event, error) {
		ids, err := v.eventIDs(f, filter, w)
		if err != nil {
			return nil, err
		}
		return selectRows(v, bindEvent, fromEventsWithIDs, listArg(ids))
	})
}

// eventIDs chooses how to read the events of f. cleaned holds its streams and kinds after validation.
func (v *view) eventIDs(f EventFilter, cleaned stream.Filter, w window) ([]int64, error) {
	switch {
	case f.Search != "":
		return v.searchEventIDs(f, cleaned, w)
	case f.TaskID != "":
		return v.idsIn([]indexRange{cardRange(f.TaskID, f.Stream, cleaned.Kinds)}, w)
	case f.Stream == "" && len(f.Kinds) == 0:
		return v.idsIn([]indexRange{{from: `events`}}, w)
	}
	ranges, err := v.indexRanges(cleaned, "")
	if err != nil {
		return nil, err
	}
	return v.idsIn(ranges, w)
}

// Get returns one event.
func (es Events) Get(ctx context.Context, id int64) (stream.Event, error) {
	event, err := read(ctx, es.s, func(v *view) (stream.Event, error) {
		return selectRow(v, bindEvent, `FROM events WHERE id = ?`, id)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return stream.Event{}, fault.New(fault.NotFound,
			"there is no event %d: it was never appended, or gc has removed it", id)
	}
	return event, err
}

// Streams lists the streams that have events.
func (es Events) Streams(ctx context.Context) ([]string, error) {
	return read(ctx, es.s, func(v *view) ([]string, error) { return v.streamsWithPrefix("") })
}

// Head returns the id of the newest event, or 0.
func (es Events) Head(ctx context.Context) (int64, error) {
	return read(ctx, es.s, (*view).head)
}

func (v *view) head() (int64, error) {
	return lastID[int64](v, "events")
}

// Titles returns the titles of the cards that events are about, by card id.
func (es Events) Titles(ctx context.Context, events []stream.Event) (map[string]string, error) {
	return read(ctx, es.s, func(v *view) (map[string]string, error) { return v.titles(events) })
}

func (v *view) titles(events []stream.Event) (map[string]string, error) {
	ids := make([]string, len(events))
	for i, e := range events {
		ids[i] = e.TaskID
	}
	cards, err := selectRows(v, bindRef, `FROM tasks WHERE id IN (SELECT value FROM json_each(?))`, listArg(ids))
	if err != nil {
		return nil, err
	}
	titles := map[string]string{}
	for _, card := range cards {
		titles[string(card.ID)] = card.Title
	}
	return titles, nil
}
