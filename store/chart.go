package store

import (
	"context"
	"time"

	"andon/internal/task"
)

// Bar counts, by outcome, the runs that started in one interval.
type Bar struct {
	From time.Time
	Runs map[task.Outcome]int
}

// Chart splits the time up to now into n bars of one width, and counts the closed runs that a filter selects.
// The width must be a whole number of minutes or hours.
func (rs Runs) Chart(ctx context.Context, f RunFilter, width time.Duration, n int) ([]Bar, error) {
	return read(ctx, rs.s, func(v *view) ([]Bar, error) {
		start := v.now.Truncate(width).Add(-time.Duration(n-1) * width)
		segments, err := v.barSegments(f, start, width)
		if err != nil {
			return nil, err
		}
		bars := make([]Bar, n)
		for i := range bars {
			bars[i] = Bar{From: start.Add(time.Duration(i) * width), Runs: map[task.Outcome]int{}}
		}
		for _, s := range segments {
			// A run lies past the last bar if the clock has been set back.
			bars[min(s.bar, n-1)].Runs[s.outcome] += s.runs
		}
		return bars, nil
	})
}

// barSegment counts the runs of one outcome in one bar.
type barSegment struct {
	bar     int
	outcome task.Outcome
	runs    int
}

func (v *view) barSegments(f RunFilter, start time.Time, width time.Duration) ([]barSegment, error) {
	where := RunFilter{Outcome: f.Outcome, Profile: f.Profile, Cause: f.Cause}.conditions()
	where.add(`started_at >= ?`, timeArg(start))
	table := `run_counts`
	switch {
	case f.Cause != "": // No counts are stored by cause.
		table = `(SELECT *, 1 AS n FROM runs)`
	case width%time.Hour == 0:
		where.add(`grain = ?`, time.Hour.Milliseconds())
	default:
		where.add(`grain = ?`, time.Minute.Milliseconds())
	}
	bind := func(s *barSegment) []column {
		return []column{
			intColumn("(started_at - ?) / ? AS bar", &s.bar),
			stringColumn("outcome", &s.outcome),
			intColumn("sum(n)", &s.runs),
		}
	}
	args := append([]any{timeArg(start), width.Milliseconds()}, where.args...)
	return selectRows(v, bind, `FROM `+table+where.String()+` GROUP BY bar, outcome`, args...)
}

// FirstStart returns when the oldest run started, or the zero time.
func (rs Runs) FirstStart(ctx context.Context) (time.Time, error) {
	return read(ctx, rs.s, func(v *view) (time.Time, error) {
		return queryTime(v, `SELECT min(started_at) FROM runs`)
	})
}

// OutcomeTotal is how many of a profile's runs have had one outcome.
type OutcomeTotal struct {
	Profile string
	Outcome task.Outcome
	Runs    int
}

func bindTotal(t *OutcomeTotal) []column {
	return []column{
		stringColumn("profile", &t.Profile),
		stringColumn("outcome", &t.Outcome),
		intColumn("sum(n)", &t.Runs),
	}
}

// Totals counts every closed run.
func (rs Runs) Totals(ctx context.Context) ([]OutcomeTotal, error) {
	return read(ctx, rs.s, func(v *view) ([]OutcomeTotal, error) {
		return selectRows(v, bindTotal,
			`FROM run_counts WHERE grain = ? GROUP BY profile, outcome`, time.Hour.Milliseconds())
	})
}
