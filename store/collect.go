package store

import (
	"context"
	"time"

	"andon/internal/task"
)

// InactiveSince reports for each of the cards whether it exists, and was done or archived by a time.
func (ts Tasks) InactiveSince(ctx context.Context, ids []task.ID, before time.Time) (map[task.ID]bool, error) {
	bind := func(t *task.Task) []column {
		return []column{
			stringColumn("id", &t.ID),
			stringColumn("status", &t.Status),
			timeColumn("since", &t.Since),
			intColumn("open_run", &t.OpenRun),
		}
	}
	cards, err := read(ctx, ts.s, func(v *view) ([]task.Task, error) {
		return selectRows(v, bind, `FROM tasks WHERE id IN (SELECT value FROM json_each(?))`, listArg(ids))
	})
	if err != nil {
		return nil, err
	}
	inactive := map[task.ID]bool{}
	for _, card := range cards {
		inactive[card.ID] = card.InactiveSince(before)
	}
	return inactive, nil
}
