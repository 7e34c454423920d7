package store

import (
	"context"
	"time"

	"andon/internal/task"
)

// Counts says how many cards there are. ByStatus has every status, and ByAssignee leaves out archived cards.
type Counts struct {
	ByStatus   map[task.Status]int
	ByAssignee map[string]map[task.Status]int
}

// taskCount is a row of task_counts, which triggers keep up to date.
type taskCount struct {
	status   task.Status
	assignee string
	n        int
}

func bindTaskCount(c *taskCount) []column {
	return []column{
		stringColumn("status", &c.status),
		stringColumn("assignee", &c.assignee),
		intColumn("n", &c.n),
	}
}

func (v *view) counts() (Counts, error) {
	return v.countsFrom(`task_counts`)
}

// boardCounts leaves out the steps that the board folds into their cards under a filter.
func (v *view) boardCounts(filter TaskFilter) (Counts, error) {
	if filter.unfolds(task.Ready) {
		return v.countsFrom(`(SELECT status, assignee, iif(status = 'ready', n, n - folded) AS n FROM task_counts)`)
	}
	return v.countsFrom(`(SELECT status, assignee, n - folded AS n FROM task_counts)`)
}

func (v *view) countsFrom(table string) (Counts, error) {
	rows, err := selectRows(v, bindTaskCount, `FROM `+table+` WHERE n > 0`)
	if err != nil {
		return Counts{}, err
	}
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
	return counts, nil
}

// countReady counts the cards that are ready for a profile, as their assignee or as their reviewer.
// For the default assignee, unassigned cards count too.
func (v *view) countReady(profile string) (int, error) {
	return queryInt[int](v, `SELECT ifnull(sum(n), 0)
			+ (SELECT ifnull(sum((queue = ?1) - (assignee = ?1)), 0) `+fromQueuedCards+`)
		FROM task_counts
		WHERE status = 'ready' AND (assignee = ?1 OR (assignee = '' AND ?1 = ?2))`, profile, v.policy.DefaultAssignee)
}

// Stats summarizes the board in numbers.
type Stats struct {
	Counts
	ReadySince time.Time // ReadySince is when the card that has been ready for longest became ready.
	Now        time.Time
}

// Stats counts the cards of the board.
func (ts Tasks) Stats(ctx context.Context) (Stats, error) {
	return read(ctx, ts.s, func(v *view) (Stats, error) {
		counts, err := v.counts()
		if err != nil {
			return Stats{}, err
		}
		readySince, err := v.readySince()
		if err != nil {
			return Stats{}, err
		}
		return Stats{Counts: counts, ReadySince: readySince, Now: v.now}, nil
	})
}

// readySince counts a scheduled card from its time, so that a card for next week does not look like a stalled queue.
// It reads the ready cards in order, and only up to the first that has not had to wait for a time.
func (v *view) readySince() (time.Time, error) {
	const fromReady = `FROM tasks INDEXED BY tasks_ready_since WHERE status = 'ready'`
	return queryTime(v, `WITH unscheduled (at) AS (
			SELECT since `+fromReady+` AND ifnull(scheduled_at, 0) <= since ORDER BY since LIMIT 1)
		SELECT min(at) FROM (SELECT at FROM unscheduled UNION ALL
			SELECT scheduled_at `+fromReady+` AND since <= ifnull((SELECT at FROM unscheduled), ?1)
				AND scheduled_at BETWEEN since AND ?1)`, timeArg(v.now))
}
