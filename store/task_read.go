package store

import (
	"context"
	"slices"

	"andon/internal/task"
)

// Get returns one card.
func (ts Tasks) Get(ctx context.Context, id task.ID) (task.Card, error) {
	return read(ctx, ts.s, func(v *view) (task.Card, error) { return v.cardByID(id) })
}

func (v *view) cardByID(id task.ID) (task.Card, error) {
	t, err := v.task(id)
	if err != nil {
		return task.Card{}, err
	}
	return v.card(t)
}

func (v *view) card(t task.Task) (task.Card, error) {
	cards, err := v.cards([]task.Task{t})
	if err != nil {
		return task.Card{}, err
	}
	return cards[0], nil
}

// cards adds to each stored task what is derived from the rest of the board, such as why it waits.
func (v *view) cards(tasks []task.Task) ([]task.Card, error) {
	var load task.Load
	if slices.ContainsFunc(tasks, func(t task.Task) bool { return t.Status.Queued() }) {
		var err error
		load, err = v.load()
		if err != nil {
			return nil, err
		}
	}
	openParents, err := v.openParents(tasks)
	if err != nil {
		return nil, err
	}
	return mapRows(tasks, func(t task.Task) (task.Card, error) { return v.cardUnderLoad(t, load, openParents) })
}

func (v *view) cardUnderLoad(t task.Task, load task.Load, openParents map[int64]task.Ref) (task.Card, error) {
	var err error
	var openRun *task.Run
	if t.OpenRun != 0 {
		openRun, err = v.lastRun(t)
		if err != nil {
			return task.Card{}, err
		}
	}
	var openParent task.Ref
	if t.Status == task.Todo {
		openParent, err = v.awaitedCard(t, openParents)
		if err != nil {
			return task.Card{}, err
		}
	}
	card := v.policy.NewCard(t, openRun, openParent, load, v.now)
	switch {
	case t.Block.Cause != "":
		card.SameCauseCount, err = queryInt[int](v,
			`SELECT n - 1 FROM incidents WHERE cause = ? AND status = ?`, t.Block.Cause, t.Status)
	case t.Status == task.Review:
		card.ReviewRun, err = v.lastWorkRun(t)
	}
	if err != nil {
		return task.Card{}, err
	}
	return card, nil
}
