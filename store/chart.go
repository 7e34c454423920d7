package store

import (
	"context"
	"time"

	"andon/internal/task"
)

// Bar counts, by outcome, the runs that started in one interval. An open run has the empty outcome.
type Bar struct {
	From time.Time
	Runs map[task.Outcome]int
}

// Chart counts the runs of a filter's period, profile, outcome and cause, in n bars of one width.
// The first bar starts at f.Since. That and the width must both be whole minutes.
func (rs Runs) Chart(ctx context.Context, f RunFilter, width time.Duration, n int) ([]Bar, error) {
	return read(ctx, rs.s, func(v *view) ([]Bar, error) {
		segments, err := v.barSegments(f, width)
		if err != nil {
			return nil, err
		}
		bars := make([]Bar, n)
		for i := range bars {
			bars[i] = Bar{From: f.Since.Add(time.Duration(i) * width), Runs: map[task.Outcome]int{}}
		}
		for _, s := range segments {
			if f.Outcome.Selects(s.outcome) {
				// A run lies past the last bar if the clock has been set back.
				bars[min(s.bar, n-1)].Runs[s.outcome] += s.runs
			}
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

func (v *view) barSegments(f RunFilter, width time.Duration) ([]barSegment, error) {
	count := func(table, runs, condition string, arg any) ([]barSegment, error) {
		where := f.Scope().ofRuns()
		where.add(condition, arg)
		bind := func(s *barSegment) []column {
			return []column{
				intColumn("(started_at - ?) / ? AS bar", &s.bar),
				stringColumn("outcome", &s.outcome),
				intColumn(runs, &s.runs),
			}
		}
		args := append([]any{timeArg(f.Since), width.Milliseconds()}, where.args...)
		return selectRows(v, bind, `FROM `+table+where.String()+` GROUP BY bar, outcome`, args...)
	}
	if f.Cause != "" { // No counts are stored by cause, and no open run has one.
		return count(`runs INDEXED BY runs_with_causes`, `count(*)`, `cause = ? AND cause != ''`, f.Cause)
	}
	grain := time.Minute
	if width%time.Hour == 0 && f.Scope().inWholeHours() {
		grain = time.Hour
	}
	closed, err := count(`run_counts`, `sum(n)`, `grain = ?`, grain.Milliseconds())
	if err != nil {
		return nil, err
	}
	open, err := count(`runs INDEXED BY runs_by_outcome`, `count(*)`, `outcome = ?`, "")
	return append(closed, open...), err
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
