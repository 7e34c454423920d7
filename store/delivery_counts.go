package store

import (
	"context"
	"database/sql/driver"
	"slices"
	"time"

	"andon/internal/stream"
)

// countRing keeps the latest intervals of one length, so a subscription's counts have a fixed greatest size.
type countRing struct {
	grain time.Duration
	slots int64
}

var (
	minuteCounts   = countRing{grain: time.Minute, slots: 60}
	halfHourCounts = countRing{grain: 30 * time.Minute, slots: 30 * 48}
)

// keyAt returns the grain, the slot and the start of the interval that a time is in.
func (r countRing) keyAt(at time.Time) (grain, slot int64, start driver.Value) {
	grain = r.grain.Milliseconds()
	return grain, at.UnixMilli() / grain % r.slots, timeArg(at.Truncate(r.grain))
}

// countRow is a row of delivery_counts. Its Backlog is the peak.
type countRow struct {
	stream.Interval
	backlogBefore *int
}

func bindCountRow(r *countRow) []column {
	return []column{
		timeColumn("started_at", &r.From),
		intColumn("delivered", &r.Delivered),
		intColumn("failed", &r.Failed),
		nullIntColumn("backlog_before", &r.backlogBefore),
		intColumn("backlog_peak", &r.Backlog),
	}
}

// addCounts adds to the current interval of both rings. A slot that holds an older interval starts again from zero.
func (t *tx) addCounts(subscriptionID int64, row countRow) error {
	args := []any{subscriptionID, row.Delivered, row.Failed, row.backlogBefore, row.Backlog}
	for _, ring := range []countRing{minuteCounts, halfHourCounts} {
		grain, slot, start := ring.keyAt(t.now)
		args = append(args, grain, slot, start)
	}
	return t.exec(`INSERT INTO delivery_counts
		(subscription, delivered, failed, backlog_before, backlog_peak, grain, slot, started_at)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8), (?1, ?2, ?3, ?4, ?5, ?9, ?10, ?11)
		ON CONFLICT DO UPDATE SET
			delivered = ?2 + iif(started_at = excluded.started_at, delivered, 0),
			failed = ?3 + iif(started_at = excluded.started_at, failed, 0),
			backlog_before = ifnull(iif(started_at = excluded.started_at, backlog_before, NULL), ?4),
			backlog_peak = max(?5, iif(started_at = excluded.started_at, backlog_peak, 0)),
			started_at = excluded.started_at`, args...)
}

// backlogSample is a subscription's backlog now, and when it was last stored.
type backlogSample struct {
	stream.Subscription
	stored, current int
}

func bindBacklogSample(s *backlogSample) []column {
	return append(bindSubscription(&s.Subscription), intColumn("sampled_backlog", &s.stored))
}

// SampleBacklogs stores each backlog that has changed since the last sample. It counts in a read, so that appending
// an event costs nothing more, and a subscription that makes no calls is sampled like any other.
func (ss Subscriptions) SampleBacklogs(ctx context.Context) error {
	changed, err := read(ctx, ss.s, (*view).changedBacklogs)
	if err != nil || len(changed) == 0 {
		return err
	}
	return update(ctx, ss.s, func(t *tx) error {
		for _, sample := range changed {
			if err := t.saveBacklog(sample); err != nil {
				return err
			}
		}
		return nil
	})
}

func (v *view) changedBacklogs() ([]backlogSample, error) {
	samples, err := selectRows(v, bindBacklogSample, `FROM subscriptions`)
	if err != nil {
		return nil, err
	}
	for i, sample := range samples {
		samples[i].current, err = v.countPendingEvents(sample.Subscription)
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(samples, func(s backlogSample) bool { return s.current == s.stored }), nil
}

// saveBacklog does nothing for a subscription that has been removed since it was sampled.
func (t *tx) saveBacklog(s backlogSample) error {
	exists, err := queryBool(&t.view, `SELECT EXISTS (SELECT 1 FROM subscriptions WHERE id = ?)`, s.ID)
	if err != nil || !exists {
		return err
	}
	if err := t.exec(`UPDATE subscriptions SET sampled_backlog = ? WHERE id = ?`, s.current, s.ID); err != nil {
		return err
	}
	peak := stream.Interval{Backlog: max(s.stored, s.current)}
	return t.addCounts(s.ID, countRow{Interval: peak, backlogBefore: &s.stored})
}

// DeliveryHistory is what a subscription has done over a period.
type DeliveryHistory struct {
	// Intervals are in order, and the last one is still going on.
	Intervals []stream.Interval
	// CountedSince is zero, unless the subscription is from a release that kept no counts.
	CountedSince time.Time
}

// History splits the time up to now into n intervals of one width. They may cover an hour in whole minutes,
// or 30 days in whole half hours.
func (ss Subscriptions) History(
	ctx context.Context, sub stream.Status, width time.Duration, n int,
) (DeliveryHistory, error) {
	ring := minuteCounts
	if width%halfHourCounts.grain == 0 {
		ring = halfHourCounts
	}
	return read(ctx, ss.s, func(v *view) (DeliveryHistory, error) {
		var history DeliveryHistory
		var backlog int
		bind := func(*struct{}) []column {
			return []column{
				timeColumn("max(counted_since)", &history.CountedSince),
				intColumn("ifnull(max(sampled_backlog), 0)", &backlog),
			}
		}
		if _, err := selectRow(v, bind, `FROM subscriptions WHERE id = ?`, sub.ID); err != nil {
			return DeliveryHistory{}, err
		}
		start := v.now.Truncate(width).Add(-time.Duration(n-1) * width)
		rows, err := selectRows(v, bindCountRow, `FROM delivery_counts
			WHERE subscription = ? AND grain = ? AND started_at >= ? ORDER BY started_at DESC`,
			sub.ID, ring.grain.Milliseconds(), timeArg(start))
		if err != nil {
			return DeliveryHistory{}, err
		}
		history.Intervals = sumIntervals(rows, backlog, start, width, n)
		// The latest sample may be a few seconds old.
		history.Intervals[n-1].Backlog = max(history.Intervals[n-1].Backlog, sub.Lag)
		return history, nil
	})
}

// sumIntervals takes rows that are newest first. It works back from the latest backlog, which fills in the intervals
// that have no row because nothing changed in them.
func sumIntervals(rows []countRow, backlog int, start time.Time, width time.Duration, n int) []stream.Interval {
	intervals := make([]stream.Interval, n)
	for i := n - 1; i >= 0; i-- {
		sum := stream.Interval{From: start.Add(time.Duration(i) * width), Backlog: backlog}
		for ; len(rows) > 0 && !rows[0].From.Before(sum.From); rows = rows[1:] {
			row := rows[0]
			sum.Delivered += row.Delivered
			sum.Failed += row.Failed
			sum.Backlog = max(sum.Backlog, row.Backlog)
			if row.backlogBefore != nil {
				backlog = *row.backlogBefore
			}
		}
		intervals[i] = sum
	}
	return intervals
}

// saveCounts stores what a change to a subscription adds to its chart.
func (t *tx) saveCounts(c *stream.Change) error {
	if c.Counts == (stream.Counts{}) {
		return nil
	}
	return t.addCounts(c.Sub.ID, countRow{Interval: stream.Interval{Counts: c.Counts}})
}
