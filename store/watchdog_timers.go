package store

import (
	"context"
	"time"

	"andon/internal/health"
	"andon/internal/limit"
	"andon/internal/stream"
	"andon/internal/task"
)

func bindTimer(t *stream.Timer) []column {
	return []column{
		stringColumn("key", &t.Key),
		intColumn("event_id", &t.EventID),
		timeColumn("deadline", &t.Deadline),
		boolColumn("missed", &t.Missed),
		intColumn("report_id", &t.ReportID),
		boolColumn("follows_miss", &t.FollowsMiss),
	}
}

// Timers returns up to n of a watchdog's missed timers, or of its others, in the order of their deadlines and keys.
// The list starts after a timer, of which only those two fields count. The zero timer starts it from the beginning.
func (ws Watchdogs) Timers(
	ctx context.Context, w stream.Watchdog, missed bool, after stream.Timer, n int,
) ([]stream.Timer, error) {
	return read(ctx, ws.s, func(v *view) ([]stream.Timer, error) {
		return selectRows(v, bindTimer, `FROM timers INDEXED BY timers_by_deadline
			WHERE watchdog = ? AND missed = ? AND (deadline, key) > (?, ?) ORDER BY deadline, key LIMIT ?`,
			w.ID, missed, after.Deadline.UnixMilli(), after.Key, n)
	})
}

// startTimer does nothing if the watchdog already has a timer with the same key.
func (t *tx) startTimer(w stream.Watchdog, timer stream.Timer) error {
	return t.upsertRow("timers", append(bindTimer(&timer), intColumn("watchdog", &w.ID)), `ON CONFLICT DO NOTHING`)
}

// updateTimers stops the timers that an event satisfies, and starts the one that it calls for.
func (t *tx) updateTimers(w stream.Watchdog, s stream.TimerChanges) error {
	for _, key := range s.Stop {
		t.changes.Topics |= TopicWatchdogs
		t.touchItem(health.Watchdog, w.Name, health.ByAndon("the expected event came"))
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
		watchdogs, err := selectRows(&t.view, bindWatchdog, `FROM watchdogs`)
		if err != nil {
			return time.Time{}, err
		}
		for _, w := range watchdogs {
			if err := t.expireTimers(w); err != nil {
				return time.Time{}, err
			}
		}
		return queryTime(&t.view,
			`SELECT min((SELECT min(deadline) FROM timers WHERE watchdog = id AND missed = 0)) FROM watchdogs`)
	})
}

// expireTimers handles at most one page of timers, so that a flood of misses does not hold up the writer.
func (t *tx) expireTimers(w stream.Watchdog) error {
	due, err := selectRows(&t.view, bindTimer,
		`FROM timers WHERE watchdog = ? AND missed = 0 AND deadline <= ? ORDER BY deadline LIMIT ?`,
		w.ID, timeArg(t.now), limit.MaxPageSize)
	if err != nil {
		return err
	}
	if len(due) == 0 {
		return nil
	}
	t.changes.Topics |= TopicWatchdogs
	for _, timer := range due {
		reportID, err := t.reportMiss(w.ExpiredEvent(timer).Event(task.Dispatcher), timer)
		if err != nil {
			return err
		}
		err = t.exec(`UPDATE timers SET missed = 1, report_id = ? WHERE watchdog = ? AND key = ?`,
			reportID, w.ID, timer.Key)
		if err != nil {
			return err
		}
	}
	status, err := t.watchdogStatus(w)
	if err != nil {
		return err
	}
	if status.Missed > len(due) {
		return nil // An earlier miss has already raised attention.
	}
	item := health.WatchdogItem(status)
	noticeID, err := t.reportMiss(item.RaisedEvent(t.policy.ServerURL), status.OldestMissed)
	if err != nil {
		return err
	}
	return t.keepNoticeOpen(item.ID(), noticeID)
}

// reportMiss appends an event about a missed timer, and returns its id.
// Subscriptions always get the event, but watchdogs do not if the timer follows another miss.
func (t *tx) reportMiss(e stream.Event, timer stream.Timer) (int64, error) {
	if timer.FollowsMiss {
		e.CreatedAt = t.now
		return t.insertEvent(e, "")
	}
	return t.appendEventWithKey(e, "")
}
