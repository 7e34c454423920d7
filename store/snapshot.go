package store

import (
	"context"

	"andon/internal/health"
	"andon/internal/task"
)

// Snapshot returns the stored facts from which health is judged.
func (s *Store) Snapshot(ctx context.Context) (health.Snapshot, error) {
	snap, err := read(ctx, s, (*view).snapshot)
	if err != nil {
		return health.Snapshot{}, err
	}
	snap.WriteError = s.WriteError()
	return snap, nil
}

func (v *view) snapshot() (health.Snapshot, error) {
	counts, err := v.counts()
	if err != nil {
		return health.Snapshot{}, err
	}
	snap := health.Snapshot{Now: v.now, Policy: v.policy, Counts: counts.ByStatus}
	snap.AttentionState, err = v.attentionState(AttentionLimits{Items: health.MaxProblemsPerKind})
	if err != nil {
		return health.Snapshot{}, err
	}
	snap.Board, err = v.guard(task.WholeBoard)
	if err != nil {
		return health.Snapshot{}, err
	}
	snap.OpenRuns, err = v.openRuns()
	if err != nil {
		return health.Snapshot{}, err
	}
	snap.UnhaltedSubscriptions, err = v.subscriptionStatuses(`WHERE halt = ''`)
	if err != nil {
		return health.Snapshot{}, err
	}
	snap.AbandonedLinks, err = v.abandonedLinks()
	if err != nil {
		return health.Snapshot{}, err
	}
	if v.policy.DefaultAssignee == "" {
		snap.Unassigned, err = selectRows(v, bindTaskWithoutBody,
			`FROM tasks WHERE assignee = '' AND status = 'ready' LIMIT ?`, health.MaxProblemsPerKind)
		if err != nil {
			return health.Snapshot{}, err
		}
	}
	return snap, nil
}
