package store

import (
	"context"

	"andon/internal/health"
	"andon/internal/task"
)

// A person can act on only so many problems of one kind at a time.
const casesListed = 100

// Snapshot returns the stored part of what health is judged from.
func (s *Store) Snapshot(ctx context.Context) (health.Snapshot, error) {
	return read(ctx, s, func(v *view) (snap health.Snapshot, err error) {
		counts, err := v.counts()
		if err != nil {
			return snap, err
		}
		snap = health.Snapshot{Now: v.now, Policy: v.policy, Counts: counts.ByStatus, WriteError: s.WriteError()}
		if snap.Incidents, err = v.incidents(); err != nil {
			return snap, err
		}
		if snap.OpenRuns, err = v.openRuns(); err != nil {
			return snap, err
		}
		snap.Undecided, err = all(v, bindTask, selectFaces+` WHERE status IN ('triage', 'review') ORDER BY since LIMIT ?`, casesListed)
		if err != nil {
			return snap, err
		}
		if v.policy.DefaultAssignee == "" {
			snap.Unassigned, err = all(v, bindTask, selectFaces+` INDEXED BY tasks_to_claim
				WHERE assignee = '' AND status = 'ready' AND wake_at IS NULL AND open_run = 0 LIMIT ?`, casesListed)
			if err != nil {
				return snap, err
			}
		}
		snap.Stranded, err = all(v, func(l *health.Stranded) []any { return []any{&l.Parent, &l.Child} }, `
			SELECT p.id, c.id FROM tasks AS p INDEXED BY tasks_abandoned
			CROSS JOIN links ON parent = p.seq CROSS JOIN tasks AS c ON c.seq = child
			WHERE p.status = 'archived' AND p.completed_at IS NULL AND c.status = 'todo' LIMIT ?`, casesListed)
		return snap, err
	})
}

func (v *view) incidents() ([]health.Incident, error) {
	incidents, err := all(v, func(i *health.Incident) []any { return []any{&i.Oldest.Block.Cause, &i.Count} },
		`SELECT cause, count(*) FROM tasks INDEXED BY tasks_by_cause WHERE status = 'blocked' GROUP BY cause ORDER BY min(seq) LIMIT ?`, casesListed)
	if err != nil {
		return nil, err
	}
	for i := range incidents {
		incident := &incidents[i]
		incident.IDs, err = all(v, value[task.ID], `SELECT id FROM tasks INDEXED BY tasks_by_cause
			WHERE status = 'blocked' AND cause = ? ORDER BY seq LIMIT ?`, incident.Oldest.Block.Cause, casesListed)
		if err != nil {
			return nil, err
		}
		if incident.Oldest, err = v.task(incident.IDs[0]); err != nil {
			return nil, err
		}
	}
	return incidents, nil
}
