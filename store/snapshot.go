package store

import (
	"cmp"
	"context"

	"andon/internal/health"
	"andon/internal/task"
)

// A person can act on only so many problems of one kind at a time.
const casesListed = 100

// Snapshot returns the stored part of what health is judged from.
func (s *Store) Snapshot(ctx context.Context) (health.Snapshot, error) {
	return read(ctx, s, func(v *view) (health.Snapshot, error) {
		snap := health.Snapshot{Now: v.now, Policy: v.policy, WriteError: s.WriteError()}
		var counts Counts
		var errs [7]error
		counts, errs[0] = v.counts()
		snap.Stopped, errs[1] = v.stopped(AttentionLimits{Items: casesListed})
		snap.Board, errs[2] = v.guard(task.WholeBoard)
		snap.OpenRuns, errs[3] = v.openRuns()
		snap.Flowing, errs[4] = v.subscriptionStatuses(` WHERE halt = ''`)
		snap.Stranded, errs[5] = v.stranded()
		if v.policy.DefaultAssignee == "" {
			snap.Unassigned, errs[6] = all(v, bindTask, selectWithoutBody+` WHERE assignee = '' AND status = 'ready' LIMIT ?`, casesListed)
		}
		snap.Counts = counts.ByStatus
		return snap, cmp.Or(errs[:]...)
	})
}

func (v *view) stranded() ([]health.Stranded, error) {
	return all(v, func(l *health.Stranded) []any { return []any{&l.Parent, &l.Child} }, `
		SELECT p.id, c.id FROM tasks AS p INDEXED BY tasks_abandoned
		CROSS JOIN links ON parent = p.seq CROSS JOIN tasks AS c ON c.seq = child
		WHERE p.status = 'archived' AND p.completed_at IS NULL AND c.status = 'todo' LIMIT ?`, casesListed)
}
