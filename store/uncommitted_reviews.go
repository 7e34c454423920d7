package store

import (
	"context"

	"andon/internal/task"
)

// UncommittedReviews lists the cards in review whose work the first release recorded without committing it.
func (ts Tasks) UncommittedReviews(ctx context.Context) ([]task.ID, error) {
	return read(ctx, ts.s, func(v *view) ([]task.ID, error) {
		return queryStrings[task.ID](v, `SELECT id FROM tasks
			WHERE status = 'review' AND changes != 'null' AND changes ->> 'repository' ISNULL`)
	})
}

// AdoptChanges records that the work of one of those cards has now been committed. Its run gets the same record,
// because that describes the run's diff. It does nothing if the card has moved since.
func (ts Tasks) AdoptChanges(ctx context.Context, run task.Run, committed task.Committed) error {
	return update(ctx, ts.s, func(t *tx) error {
		c, err := t.changeByID(run.TaskID, task.Dispatcher, task.AdoptChanges(committed))
		if err != nil || c.Task.Changes != committed.WorktreeChanges {
			return err
		}
		adopted := run
		adopted.Changes = committed.WorktreeChanges
		return t.updateRows("runs", changedColumns(bindRun, &run, &adopted), `WHERE id = ?`, run.ID)
	})
}
