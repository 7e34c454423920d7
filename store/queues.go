package store

import (
	"context"
	"database/sql"
	"errors"

	"andon/internal/task"
)

// fromQueuedCards selects the ready cards that wait their turn for a reviewer or a base, and not for their assignee.
const fromQueuedCards = `FROM tasks INDEXED BY tasks_in_queues WHERE status = 'ready' AND queue != ''`

// queueNames lists the queues that have cards. It takes one step for each queue, however long they are.
func (v *view) queueNames() ([]string, error) {
	return queryStrings[string](v, `WITH RECURSIVE queues (name) AS (
			SELECT min(queue) `+fromQueuedCards+`
			UNION ALL SELECT (SELECT min(queue) `+fromQueuedCards+` AND queue > name) FROM queues WHERE name NOTNULL)
		SELECT name FROM queues WHERE name NOTNULL`)
}

// Waiting lists the first n of the cards that are queued for a base.
func (bs Bases) Waiting(ctx context.Context, id task.BaseID, n int) ([]task.Ref, error) {
	return read(ctx, bs.s, func(v *view) ([]task.Ref, error) { return v.firstCardsInQueue(string(id), n) })
}

func (v *view) firstCardsInQueue(queue string, n int) ([]task.Ref, error) {
	return selectRows(v, bindRef,
		fromQueuedCards+` AND queue = ? ORDER BY landing_wait, priority DESC, seq LIMIT ?`, queue, n)
}

// requeue applies a new policy to the cards that wait for a reviewer, a base or their steps.
func (t *tx) requeue() error {
	ids, err := queryStrings[task.ID](&t.view, `SELECT id `+fromQueuedCards+`
		UNION ALL SELECT id FROM tasks INDEXED BY tasks_awaiting_steps WHERE status = 'todo' AND steps_total > 0
		UNION ALL SELECT id FROM tasks WHERE status = 'ready' AND steps_total > 0 AND queue = ''`)
	if err != nil {
		return err
	}
	return t.changeEach(ids, task.Dispatcher, task.Requeue)
}

// nextInQueues returns the next review or landing that may start, or nil if none may.
func (t *tx) nextInQueues(load task.Load) (*task.Task, error) {
	names, err := t.queueNames()
	if err != nil {
		return nil, err
	}
	var best *task.Task
	for _, name := range names {
		head, err := t.headOfQueue(name, load)
		if errors.Is(err, sql.ErrNoRows) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if t.policy.WhyWaiting(head, task.Ref{}, load, t.now) == nil && (best == nil || head.Precedes(*best)) {
			best = &head
		}
	}
	return best, nil
}

// headOfQueue passes over the cards that wait for something of their own, so that they hold up no others.
func (v *view) headOfQueue(name string, load task.Load) (task.Task, error) {
	cannotLand := []string{""} // These are the profiles that are paused, and the lack of one.
	for profile, guard := range load.Guards {
		if guard.State(v.now) == task.Paused {
			cannotLand = append(cannotLand, profile)
		}
	}
	return selectRow(v, bindTask, fromQueuedCards+` AND queue = ? AND landing_wait = '' AND open_run = 0
		AND max(ifnull(retry_at, 0), ifnull(scheduled_at, 0)) <= ?
		AND NOT (stage = 'land' AND iif(assignee = '', ?, assignee)`+inList+`)
		ORDER BY priority DESC, seq LIMIT 1`, name, timeArg(v.now), v.policy.DefaultAssignee, listArg(cannotLand))
}

// landParentsFirst queues the parents that must land before a card, and reports whether there were any.
// They are then unfinished, so the card waits for them as any child does.
func (t *tx) landParentsFirst(child task.Task) (bool, error) {
	if child.Stage != task.StageLand {
		return false, nil
	}
	parents, err := t.parentTasks(child)
	if err != nil {
		return false, err
	}
	var first []task.ID
	for _, parent := range parents {
		if t.policy.MustLandFirst(parent, child) {
			first = append(first, parent.ID)
		}
	}
	return len(first) > 0, t.changeEach(first, task.Dispatcher, task.LandBefore(child))
}

// PullRequests lists the cards that wait for a pull request to be merged, without their bodies.
func (ts Tasks) PullRequests(ctx context.Context) ([]task.Task, error) {
	return read(ctx, ts.s, func(v *view) ([]task.Task, error) {
		return selectRows(v, bindTaskWithoutBody,
			`FROM tasks INDEXED BY tasks_in_pull_requests WHERE landing_wait = 'pull_request' ORDER BY seq`)
	})
}

// maxBranchUsers is how many of the cards that have used a branch can be the one that still has it checked out.
const maxBranchUsers = 100

// FinishedOnBranch lists the latest cards that are done or archived, have no run open, and have used a branch.
func (ts Tasks) FinishedOnBranch(ctx context.Context, branch string) ([]task.ID, error) {
	return read(ctx, ts.s, func(v *view) ([]task.ID, error) {
		return queryStrings[task.ID](v, `SELECT id FROM (SELECT id FROM tasks INDEXED BY tasks_by_branch
				WHERE branch = ?1 AND branch != '' AND attempts > 0 AND NOT `+isUnfinished+`
				ORDER BY since DESC LIMIT ?2)
			UNION SELECT id FROM tasks WHERE id = ?3 AND NOT `+isUnfinished,
			branch, maxBranchUsers, task.OwnerOfBranch(branch))
	})
}
