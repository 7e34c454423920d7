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
