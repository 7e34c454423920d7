package store

import (
	"context"
	"strings"
	"time"

	"andon/internal/task"
)

// Column is the first cards of one status.
type Column struct {
	Status task.Status
	Count  int
	Cards  []task.Card // without their bodies
}

// selectFaces leaves out the body, which the board does not show.
var selectFaces = strings.Replace(selectTasks, "body", "''", 1)

// Board returns a column for each status but archived, with as many cards as depth asks for.
// Queued cards stand in the order in which they run, and the others newest first.
func (ts Tasks) Board(ctx context.Context, depth func(task.Status) int) ([]Column, error) {
	return read(ctx, ts.s, func(v *view) ([]Column, error) {
		counts, err := v.counts()
		if err != nil {
			return nil, err
		}
		var board []Column
		for _, status := range task.Statuses {
			if status == task.Archived {
				continue
			}
			order := `since DESC, seq DESC`
			if status.Queued() {
				order = `priority DESC, seq`
			}
			tasks, err := all(v, bindTask, selectFaces+` WHERE status = ? ORDER BY `+order+` LIMIT ?`, status, depth(status))
			if err != nil {
				return nil, err
			}
			cards, err := v.cards(tasks)
			if err != nil {
				return nil, err
			}
			board = append(board, Column{Status: status, Count: counts.ByStatus[status], Cards: cards})
		}
		return board, nil
	})
}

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
		s.ReadySince, err = one(v, bindTime, `SELECT min(since) FROM tasks WHERE status = 'ready'`)
		return s, err
	})
}

func bindTime(t *time.Time) []any {
	return []any{at(t)}
}
