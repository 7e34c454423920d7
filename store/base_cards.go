package store

import (
	"context"

	"andon/internal/task"
)

// Waiting lists the first n of the cards that are queued for a base.
func (bs Bases) Waiting(ctx context.Context, id task.BaseID, n int) ([]task.Ref, error) {
	return read(ctx, bs.s, func(v *view) ([]task.Ref, error) { return v.firstCardsInQueue(string(id), n) })
}
