package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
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

// addCounts adds a row to the interval that it is from, in both rings.
// A slot that holds an older interval starts again from zero, and one that holds a newer one is left alone.
func (t *tx) addCounts(subscriptionID int64, row countRow) error {
	args := []any{subscriptionID, row.Delivered, row.Failed, row.backlogBefore, row.Backlog}
	for _, ring := range []countRing{minuteCounts, halfHourCounts} {
		grain, slot, start := ring.keyAt(row.From)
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
			started_at = excluded.started_at
		WHERE started_at <= excluded.started_at`, args...)
}

// saveCounts stores what a change to a subscription adds to its chart.
func (t *tx) saveCounts(c *stream.Change) error {
	for _, counts := range c.Counts {
		if err := t.addCounts(c.Sub.ID, countRow{Interval: counts}); err != nil {
			return err
		}
	}
	return nil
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
		latest, err := selectRow(v, bindBacklogSample, `FROM subscriptions WHERE id = ?`, sub.ID)
		if errors.Is(err, sql.ErrNoRows) {
			err = errSubscriptionRemoved
		}
		if err != nil {
			return DeliveryHistory{}, err
		}
		start := v.now.Truncate(width).Add(-time.Duration(n-1) * width)
		rows, err := selectRows(v, bindCountRow, `FROM delivery_counts
			WHERE subscription = ? AND grain = ? AND started_at >= ?`,
			sub.ID, ring.grain.Milliseconds(), timeArg(start))
		if err != nil {
			return DeliveryHistory{}, err
		}
		rows = append(rows, countRow{Interval: latest.Tally.Interval()})
		slices.SortFunc(rows, func(a, b countRow) int { return b.From.Compare(a.From) })
		intervals := sumIntervals(rows, latest.stored, start, width, n)
		// The latest sample may be a few seconds old.
		intervals[n-1].Backlog = max(intervals[n-1].Backlog, sub.Lag)
		return DeliveryHistory{Intervals: intervals, CountedSince: latest.countedSince}, nil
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
