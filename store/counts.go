package store

import (
	"context"
	"time"

	"andon/internal/task"
)

// Counts says how many cards there are. ByStatus has every status, and ByAssignee leaves out the archived.
type Counts struct {
	ByStatus   map[task.Status]int
	ByAssignee map[string]map[task.Status]int
}

func (v *view) counts() (Counts, error) {
	type row struct {
		status   task.Status
		assignee string
		n        int
	}
	rows, err := all(v, func(r *row) []any { return []any{&r.status, &r.assignee, &r.n} },
		`SELECT status, assignee, n FROM task_counts WHERE n > 0`)
	counts := Counts{ByStatus: map[task.Status]int{}, ByAssignee: map[string]map[task.Status]int{}}
	for _, status := range task.Statuses {
		counts.ByStatus[status] = 0
	}
	for _, r := range rows {
		counts.ByStatus[r.status] += r.n
		if r.assignee == "" || r.status == task.Archived {
			continue
		}
		if counts.ByAssignee[r.assignee] == nil {
			counts.ByAssignee[r.assignee] = map[task.Status]int{}
		}
		counts.ByAssignee[r.assignee][r.status] = r.n
	}
	return counts, err
}

// Stats is the board in numbers.
type Stats struct {
	Counts
	ReadySince time.Time // of the card that has been ready for longest
	Now        time.Time
}

// Stats counts the board.
func (ts Tasks) Stats(ctx context.Context) (Stats, error) {
	return read(ctx, ts.s, func(v *view) (s Stats, err error) {
		s.Now = v.now
		if s.Counts, err = v.counts(); err != nil {
			return s, err
		}
		s.ReadySince, err = one(v, bindTime, `SELECT min(since) FROM tasks INDEXED BY tasks_ready_since WHERE status = 'ready'`)
		return s, err
	})
}

func bindTime(t *time.Time) []any {
	return []any{at(t)}
}
