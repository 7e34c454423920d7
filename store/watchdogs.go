package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/limit"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
)

// Watchdogs is the events that must come in time.
type Watchdogs struct{ s *Store }

const (
	watchdogColumns columns = `name, stream, after, expect, key, within`
	selectWatchdogs         = `SELECT id, ` + string(watchdogColumns) + ` FROM watchdogs`
	selectTimers            = `SELECT key, event_id, deadline, missed FROM timers`
)

func bindWatchdog(w *stream.Watchdog) []any {
	return []any{&w.ID, &w.Name, &w.Stream, &w.After, asJSON(&w.Expect), &w.Key, lasting(&w.Within)}
}

func bindTimer(t *stream.Timer) []any {
	return []any{&t.Key, &t.EventID, at(&t.Deadline), &t.Missed}
}

func (v *view) watchdog(name string) (stream.Watchdog, error) {
	w, err := one(v, bindWatchdog, selectWatchdogs+` WHERE name = lower(?)`, name)
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.New(fault.NotFound, "there is no watchdog %s: `andon watchdog list` shows the names", text.Quote(name))
	}
	return w, err
}

// Create makes a watchdog. A dead man's switch is armed at once.
func (ws Watchdogs) Create(ctx context.Context, w stream.Watchdog) (stream.WatchdogStatus, error) {
	w, err := w.Clean()
	if err != nil {
		return stream.WatchdogStatus{}, err
	}
	return write(ctx, ws.s, func(t *tx) (status stream.WatchdogStatus, err error) {
		if _, err := t.watchdog(w.Name); err == nil {
			return status, fault.New(fault.Conflict, "there is already a watchdog named %s", w.Name)
		}
		t.triggers = nil
		t.changes.Topics |= TopicWatchdogs
		if w.ID, err = t.insert(watchdogColumns.insertInto("watchdogs"), bindWatchdog(&w)[1:]...); err == nil && w.Recurring() {
			err = t.startTimer(w, w.Start("", 0, t.now))
		}
		if err != nil {
			return status, err
		}
		return t.watchdogStatus(w)
	})
}

// Remove ends a watchdog.
func (ws Watchdogs) Remove(ctx context.Context, name string) error {
	return update(ctx, ws.s, func(t *tx) error {
		w, err := t.watchdog(name)
		if err != nil {
			return err
		}
		t.triggers = nil
		t.changes.Topics |= TopicWatchdogs
		return t.exec(`DELETE FROM watchdogs WHERE id = ?`, w.ID)
	})
}

// Dismiss forgets a watchdog's misses. A dead man's switch starts again, or the next miss would be silent.
func (ws Watchdogs) Dismiss(ctx context.Context, name string) (stream.WatchdogStatus, error) {
	return write(ctx, ws.s, func(t *tx) (status stream.WatchdogStatus, err error) {
		w, err := t.watchdog(name)
		if err != nil {
			return status, err
		}
		t.changes.Topics |= TopicWatchdogs
		if err = t.exec(`DELETE FROM timers WHERE watchdog = ? AND missed = 1`, w.ID); err == nil && w.Recurring() && w.Key == "" {
			err = t.startTimer(w, w.Start("", 0, t.now))
		}
		if err != nil {
			return status, err
		}
		return t.watchdogStatus(w)
	})
}

func (t *tx) startTimer(w stream.Watchdog, timer stream.Timer) error {
	return t.exec(`INSERT INTO timers (watchdog, key, event_id, deadline, missed) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		append([]any{w.ID}, bindTimer(&timer)...)...)
}

// updateTimers stores what an event means to a watchdog.
func (t *tx) updateTimers(w stream.Watchdog, s stream.Sighting) error {
	for _, key := range s.Stop {
		t.changes.Topics |= TopicWatchdogs
		if err := t.exec(`DELETE FROM timers WHERE watchdog = ? AND key = ?`, w.ID, key); err != nil {
			return err
		}
	}
	if s.Start == nil {
		return nil
	}
	t.changes.Topics |= TopicWatchdogs
	return t.startTimer(w, *s.Start)
}

// Expire records the deadlines that have passed, and returns the next one, or the zero time.
func (ws Watchdogs) Expire(ctx context.Context) (time.Time, error) {
	return write(ctx, ws.s, func(t *tx) (time.Time, error) {
		watchdogs, err := all(&t.view, bindWatchdog, selectWatchdogs)
		if err != nil {
			return time.Time{}, err
		}
		for _, w := range watchdogs {
			if err := t.expire(w); err != nil {
				return time.Time{}, err
			}
		}
		return one(&t.view, bindTime, `SELECT min((SELECT min(deadline) FROM timers WHERE watchdog = id AND missed = 0)) FROM watchdogs`)
	})
}

// expire takes a page at a time, so that a flood of misses does not hold the writer.
func (t *tx) expire(w stream.Watchdog) error {
	due, err := all(&t.view, bindTimer, selectTimers+` WHERE watchdog = ? AND missed = 0 AND deadline <= ? ORDER BY deadline LIMIT ?`,
		w.ID, at(&t.now), limit.Page)
	if err != nil {
		return err
	}
	for _, timer := range due {
		t.changes.Topics |= TopicWatchdogs
		if err := t.exec(`UPDATE timers SET missed = 1 WHERE watchdog = ? AND key = ?`, w.ID, timer.Key); err != nil {
			return err
		}
		if err := t.appendEvent(w.Expired(timer).Event(task.Dispatcher)); err != nil {
			return err
		}
	}
	if len(due) == 0 {
		return nil
	}
	status, err := t.watchdogStatus(w)
	if err != nil || status.Missed > len(due) { // it needed a person before
		return err
	}
	return t.raiseAttention(health.OfMisses(status))
}

// List returns every watchdog, those with a miss first.
func (ws Watchdogs) List(ctx context.Context) ([]stream.WatchdogStatus, error) {
	return read(ctx, ws.s, func(v *view) ([]stream.WatchdogStatus, error) { return v.watchdogStatuses("") })
}

const hasMissed = `EXISTS (SELECT 1 FROM timers WHERE watchdog = id AND missed = 1)`

func (v *view) watchdogStatuses(where string) ([]stream.WatchdogStatus, error) {
	watchdogs, err := all(v, bindWatchdog, selectWatchdogs+where+` ORDER BY `+hasMissed+` DESC, name`)
	if err != nil {
		return nil, err
	}
	return mapRows(watchdogs, v.watchdogStatus)
}

func (v *view) watchdogStatus(w stream.Watchdog) (stream.WatchdogStatus, error) {
	s, err := one(v, func(s *stream.WatchdogStatus) []any { return []any{&s.Armed, at(&s.NextDue), &s.Missed} }, `
		SELECT count(*) FILTER (WHERE NOT missed), min(deadline) FILTER (WHERE NOT missed), count(*) FILTER (WHERE missed)
		FROM timers WHERE watchdog = ?`, w.ID)
	if s.Watchdog = w; err == nil && s.Missed > 0 {
		s.Oldest, err = one(v, bindTimer, selectTimers+` WHERE watchdog = ? AND missed = 1 ORDER BY deadline LIMIT 1`, w.ID)
	}
	return s, err
}
