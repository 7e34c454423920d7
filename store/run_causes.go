package store

import (
	"context"

	"andon/internal/task"
)

// CauseCount is how many runs have had one cause. The outcome and the message are those of the latest.
type CauseCount struct {
	Cause   task.Cause
	Runs    int
	Outcome task.Outcome
	Message string
}

func bindCauseCount(c *CauseCount) []column {
	return []column{
		stringColumn("cause", &c.Cause),
		intColumn("n", &c.Runs),
		stringColumn("outcome", &c.Outcome),
		stringColumn("iif(error = '', summary, error)", &c.Message),
	}
}

// CommonestCauses returns up to n causes of the runs of a scope, commonest first. It reads an index entry for each run
// of the period that has a cause, and nothing of other runs.
func (rs Runs) CommonestCauses(ctx context.Context, s Scope, n int) ([]CauseCount, error) {
	where := s.ofRuns()
	where.add(`cause != ''`)
	from := `FROM (
		SELECT count(*) AS n, max(id) AS latest FROM runs INDEXED BY runs_with_causes` + where.String() + `
		GROUP BY cause ORDER BY n DESC, latest DESC LIMIT ?
	) CROSS JOIN runs ON id = latest ORDER BY n DESC, latest DESC`
	return read(ctx, rs.s, func(v *view) ([]CauseCount, error) {
		return selectRows(v, bindCauseCount, from, append(where.args, n)...)
	})
}
