package store

import (
	"context"

	"andon/internal/task"
)

// Amend applies an action that may give a card the work that was committed after its run had closed. If it does,
// the run gets the same record, because that describes the run's diff.
func (ts Tasks) Amend(
	ctx context.Context, run task.Run, actor string, committed task.Committed, action task.Action,
) (task.Card, error) {
	return ts.changeCard(ctx, func(t *tx) (*task.Change, error) {
		c, err := t.changeByID(run.TaskID, actor, action)
		if err != nil || committed.WorktreeChanges == nil || c.Task.Changes != committed.WorktreeChanges {
			return c, err
		}
		amended := run
		amended.Changes = committed.WorktreeChanges
		return c, t.updateRows("runs", changedColumns(bindRun, &run, &amended), `WHERE id = ?`, run.ID)
	})
}
