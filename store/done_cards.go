package store

import (
	"context"
	"time"

	"andon/internal/task"
)

// These select the cards that are done, or were done when they were archived, without their steps.
const (
	fromDoneCards = `FROM tasks INDEXED BY tasks_done`
	isDoneCard    = `completed_at > 0 AND part_of = ''`
)

// DoneFilter selects the cards that became done in a period.
type DoneFilter struct {
	Scope
	// Landed selects only those whose work is in their base, whether Andon or a pull request merged it.
	Landed bool
}

// conditions apply both to the cards and to their stored counts. A card with no assignee is the default profile's.
func (f DoneFilter) conditions(policy *task.Policy) *conditions {
	c := f.within(`completed_at`)
	c.addIf(f.Profile != "", `iif(assignee = '', ?, assignee) = lower(?)`, policy.DefaultAssignee, f.Profile)
	c.addIf(f.Landed, `landing_landed`)
	return c
}

// CountDone counts the cards that [Tasks.Done] lists. A period of whole hours takes the same time however many it has.
func (ts Tasks) CountDone(ctx context.Context, f DoneFilter) (int, error) {
	return read(ctx, ts.s, func(v *view) (int, error) {
		where := f.conditions(v.policy)
		if f.inWholeHours() {
			return queryInt[int](v, `SELECT ifnull(sum(n), 0) FROM done_counts`+where.String(), where.args...)
		}
		where.add(isDoneCard)
		return queryInt[int](v, `SELECT count(*) `+fromDoneCards+where.String(), where.args...)
	})
}

// DoneCard is a card that has been delivered.
type DoneCard struct {
	task.Ref
	CompletedAt time.Time
	Assignee    string
	Summary     string
	ByAgent     bool // ByAgent is true if a coding agent has worked on the card.
	// LastRun is zero if the card has had no run of its own.
	LastRun task.RunID
}

func bindDoneCard(c *DoneCard) []column {
	return append(bindRef(&c.Ref),
		timeColumn("completed_at", &c.CompletedAt),
		stringColumn("assignee", &c.Assignee),
		stringColumn("summary", &c.Summary),
		boolColumn("EXISTS (SELECT 1 FROM runs WHERE task_id = tasks.id AND agent != '')", &c.ByAgent),
		intColumn("ifnull((SELECT runs.id FROM runs WHERE task_id = tasks.id AND attempt = attempts), 0)", &c.LastRun),
	)
}

// Done returns up to n of the cards that became done in a period, latest first, after skipping some.
// It includes those that have been archived since, and leaves out steps and cards that have been reopened.
func (ts Tasks) Done(ctx context.Context, f DoneFilter, skip, n int) ([]DoneCard, error) {
	return read(ctx, ts.s, func(v *view) ([]DoneCard, error) {
		where := f.conditions(v.policy)
		where.add(isDoneCard)
		from := fromDoneCards + where.String() + ` ORDER BY completed_at DESC LIMIT ? OFFSET ?`
		return selectRows(v, bindDoneCard, from, append(where.args, n, skip)...)
	})
}
