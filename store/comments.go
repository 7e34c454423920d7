package store

import (
	"context"

	"andon/internal/task"
)

// Comments returns up to n of a card's comments after the one with this id, oldest first.
func (ts Tasks) Comments(ctx context.Context, id task.ID, after int64, n int) ([]task.Comment, error) {
	return read(ctx, ts.s, func(v *view) ([]task.Comment, error) {
		card, err := v.task(id)
		if err != nil {
			return nil, err
		}
		return selectRows(v, bindComment, `FROM comments WHERE task = ? AND id > ? ORDER BY id LIMIT ?`,
			card.Seq, after, n)
	})
}
