package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/text"
)

// Watchdogs stores the rules which say that an event must arrive in time, and their timers.
type Watchdogs struct{ s *Store }

func bindWatchdog(w *stream.Watchdog) []column {
	return []column{
		rowIDColumn("id", &w.ID),
		stringColumn("name", &w.Name),
		stringColumn("stream", &w.Stream),
		stringColumn("after", &w.After),
		jsonColumn("expect", &w.Expect, equalSlices),
		stringColumn("key", &w.Key),
		durationColumn("within", &w.Within),
	}
}

func (v *view) watchdog(name string) (stream.Watchdog, error) {
	w, err := selectRow(v, bindWatchdog, `FROM watchdogs WHERE name = lower(?)`, name)
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.New(fault.NotFound,
			"there is no watchdog %s: `andon watchdog list` shows the names", text.Quote(name))
	}
	return w, err
}

// Create creates a watchdog. The timer of a recurring one starts at once.
func (ws Watchdogs) Create(ctx context.Context, w stream.Watchdog) (stream.WatchdogStatus, error) {
	w, err := w.Clean()
	if err != nil {
		return stream.WatchdogStatus{}, err
	}
	return write(ctx, ws.s, func(t *tx) (stream.WatchdogStatus, error) {
		_, err := t.watchdog(w.Name)
		if err == nil {
			return stream.WatchdogStatus{}, fault.New(fault.Conflict, "there is already a watchdog named %s", w.Name)
		}
		if fault.CodeOf(err) != fault.NotFound {
			return stream.WatchdogStatus{}, err
		}
		t.observers = nil
		t.changes.Topics |= TopicWatchdogs
		w.ID = 0
		id, err := t.insertRowForID("watchdogs", append(bindWatchdog(&w), stringColumn("marker", new(rand.Text()))))
		if err != nil {
			return stream.WatchdogStatus{}, err
		}
		w.ID = id
		if w.Recurring() {
			if err := t.startTimer(w, w.NewTimer("", 0, t.now)); err != nil {
				return stream.WatchdogStatus{}, err
			}
		}
		return t.watchdogStatus(w)
	})
}

// Remove deletes a watchdog and its timers. If a page asks for it, seen is what that page showed. Otherwise it is nil.
func (ws Watchdogs) Remove(ctx context.Context, name string, seen *stream.SeenWatchdog) error {
	return revoke(ctx, ws.s, func(t *tx) error {
		w, err := t.namedWatchdogStatus(name)
		if err != nil {
			return err
		}
		if seen != nil {
			if err := seen.CheckRemove(w); err != nil {
				return err
			}
		}
		t.observers = nil
		t.changes.Topics |= TopicWatchdogs
		t.touchItem(health.Watchdog, w.Name, byCaller(ctx, "removed"))
		key, err := queryString(&t.view, `DELETE FROM watchdogs WHERE id = ? RETURNING `+watchdogKey("marker"), w.ID)
		if err != nil {
			return err
		}
		return t.recordRemoval(removal{Kind: removedWatchdog, Key: key})
	})
}

// Dismiss deletes a watchdog's missed timers, or only those that a page showed if seen is not nil.
// The timer of a recurring watchdog starts again, because otherwise its next miss would go unnoticed.
func (ws Watchdogs) Dismiss(
	ctx context.Context, name string, seen *stream.SeenWatchdog,
) (stream.WatchdogStatus, error) {
	return write(ctx, ws.s, func(t *tx) (stream.WatchdogStatus, error) {
		status, err := t.namedWatchdogStatus(name)
		if err != nil {
			return stream.WatchdogStatus{}, err
		}
		w := status.Watchdog
		lastReportID := status.LastReportID
		if seen != nil {
			if err := seen.CheckDismiss(status); err != nil {
				return stream.WatchdogStatus{}, err
			}
			lastReportID = seen.LastReportID
		}
		t.changes.Topics |= TopicWatchdogs
		t.touchItem(health.Watchdog, w.Name, byCaller(ctx, "dismissed"))
		err = t.exec(`DELETE FROM timers WHERE watchdog = ? AND missed = 1 AND report_id <= ?`, w.ID, lastReportID)
		if err != nil {
			return stream.WatchdogStatus{}, err
		}
		if w.Recurring() && w.Key == "" {
			if err := t.startTimer(w, w.NewTimer("", 0, t.now)); err != nil {
				return stream.WatchdogStatus{}, err
			}
		}
		return t.watchdogStatus(w)
	})
}

// Get returns one watchdog.
func (ws Watchdogs) Get(ctx context.Context, name string) (stream.WatchdogStatus, error) {
	return read(ctx, ws.s, func(v *view) (stream.WatchdogStatus, error) { return v.namedWatchdogStatus(name) })
}

// List returns every watchdog, those with a missed timer first.
func (ws Watchdogs) List(ctx context.Context) ([]stream.WatchdogStatus, error) {
	return read(ctx, ws.s, func(v *view) ([]stream.WatchdogStatus, error) { return v.watchdogStatuses("") })
}

// hasMissedTimers is a condition on a row of watchdogs.
const hasMissedTimers = `EXISTS (SELECT 1 FROM timers WHERE watchdog = id AND missed = 1)`

// watchdogStatuses takes a WHERE clause, or "" for every watchdog.
func (v *view) watchdogStatuses(where string) ([]stream.WatchdogStatus, error) {
	watchdogs, err := selectRows(v, bindWatchdog, `FROM watchdogs `+where+` ORDER BY `+hasMissedTimers+` DESC, name`)
	if err != nil {
		return nil, err
	}
	return mapRows(watchdogs, v.watchdogStatus)
}

func bindTimerSummary(s *stream.WatchdogStatus) []column {
	return []column{
		intColumn("count(*) FILTER (WHERE NOT missed)", &s.Armed),
		timeColumn("min(deadline) FILTER (WHERE NOT missed)", &s.NextDue),
		intColumn("count(*) FILTER (WHERE missed)", &s.Missed),
		intColumn("ifnull(min(report_id) FILTER (WHERE missed), 0)", &s.FirstReportID),
		intColumn("ifnull(max(report_id), 0)", &s.LastReportID),
	}
}

func (v *view) namedWatchdogStatus(name string) (stream.WatchdogStatus, error) {
	w, err := v.watchdog(name)
	if err != nil {
		return stream.WatchdogStatus{}, err
	}
	return v.watchdogStatus(w)
}

func (v *view) watchdogStatus(w stream.Watchdog) (stream.WatchdogStatus, error) {
	s, err := selectRow(v, bindTimerSummary, `FROM timers WHERE watchdog = ?`, w.ID)
	if err != nil {
		return stream.WatchdogStatus{}, err
	}
	s.Watchdog = w
	if s.Missed > 0 {
		s.OldestMissed, err = selectRow(v, bindTimer,
			`FROM timers WHERE watchdog = ? AND missed = 1 ORDER BY deadline LIMIT 1`, w.ID)
		if err != nil {
			return stream.WatchdogStatus{}, err
		}
	}
	return s, nil
}
