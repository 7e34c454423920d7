package store

import (
	"context"
	"time"

	"andon/internal/task"
)

// Bar is how the runs that started in one stretch of time have ended.
type Bar struct {
	From time.Time
	Runs map[task.Outcome]int
}

// Chart splits the time up to now into n bars of a width, and counts the closed runs that a filter picks.
// The width is whole minutes, or whole hours.
func (rs Runs) Chart(ctx context.Context, f RunFilter, width time.Duration, n int) ([]Bar, error) {
	type cell struct {
		bar, n  int
		outcome task.Outcome
	}
	return read(ctx, rs.s, func(v *view) ([]Bar, error) {
		start := v.now.Truncate(width).Add(-time.Duration(n-1) * width)
		grain := time.Minute
		if width%time.Hour == 0 {
			grain = time.Hour
		}
		where, from := RunFilter{Outcome: f.Outcome, Profile: f.Profile, Cause: f.Cause}.conditions(), `run_counts`
		where.add(`started_at >= ?`, at(&start))
		where.when(f.Cause == "", `grain = ?`, lasting(&grain))
		if f.Cause != "" { // no counts are kept by cause
			from = `(SELECT *, 1 AS n FROM runs)`
		}
		cells, err := all(v, func(c *cell) []any { return []any{&c.bar, &c.outcome, &c.n} },
			`SELECT (started_at - ?) / ?, outcome, sum(n) FROM `+from+where.String()+` GROUP BY 1, 2`,
			append([]any{at(&start), lasting(&width)}, where.args...)...)

		bars := make([]Bar, n)
		for i := range bars {
			bars[i] = Bar{From: start.Add(time.Duration(i) * width), Runs: map[task.Outcome]int{}}
		}
		for _, c := range cells {
			bars[min(c.bar, n-1)].Runs[c.outcome] += c.n // the clock may have been set back
		}
		return bars, err
	})
}

// FirstStart returns when the oldest run started, or the zero time.
func (rs Runs) FirstStart(ctx context.Context) (time.Time, error) {
	return read(ctx, rs.s, func(v *view) (time.Time, error) { return one(v, bindTime, `SELECT min(started_at) FROM runs`) })
}

// Total is how often a profile's runs have ended in one way.
type Total struct {
	Profile string
	Outcome task.Outcome
	Runs    int
}

// Totals counts every closed run.
func (rs Runs) Totals(ctx context.Context) ([]Total, error) {
	return read(ctx, rs.s, func(v *view) ([]Total, error) {
		return all(v, func(t *Total) []any { return []any{&t.Profile, &t.Outcome, &t.Runs} },
			`SELECT profile, outcome, sum(n) FROM run_counts WHERE grain = ? GROUP BY 1, 2`, time.Hour.Milliseconds())
	})
}
