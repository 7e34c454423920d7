package store

import (
	"context"
	"slices"

	"andon/internal/task"
)

// ApplyToSelection applies an action to each of some cards, with no other write in between. So no card can start
// because the action has released it from another. It returns the error of each card, and tries them all.
//
// action gets a card as it was before any of them changed, or a zero one if that could not be read.
func (ts Tasks) ApplyToSelection(
	ctx context.Context, ids []task.ID, actor string, action func(id task.ID, before task.Task) task.Action,
) (map[task.ID]error, error) {
	before := map[task.ID]task.Task{}
	var order []task.ID
	ops := []*operation{newOperation(func(t *tx) error {
		// A card goes before its steps, because it decides what becomes of them.
		var steps []task.ID
		for _, id := range ids {
			if before[id], _ = t.taskWithoutBody(id); before[id].IsStep() {
				steps = append(steps, id)
			} else {
				order = append(order, id)
			}
		}
		order = slices.Concat(order, steps)
		return nil
	})}
	for i := range ids {
		ops = append(ops, newOperation(func(t *tx) error {
			id := order[i]
			_, err := runOnce(t, requestOf(WithRequestPart(ctx, string(id))), func(t *tx) (cardReceipt, error) {
				_, err := t.changeByID(id, actor, action(id, before[id]))
				return cardReceipt{ID: id, Existed: true}, err
			})
			return err
		}))
	}

	if err := ts.s.writer.submitTogether(ctx, ops...); err != nil {
		return nil, err
	}
	if ops[0].err != nil {
		return nil, ops[0].err
	}
	errs := map[task.ID]error{}
	for i, id := range order {
		errs[id] = ops[i+1].err
	}
	return errs, nil
}
