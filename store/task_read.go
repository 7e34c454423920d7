package store

import (
	"context"
	"slices"

	"andon/internal/limit"
	"andon/internal/stream"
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
	return mapRows(tasks, func(t task.Task) (task.Card, error) { return v.cardUnderLoad(t, load) })
}

func (v *view) cardUnderLoad(t task.Task, load task.Load) (task.Card, error) {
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
		openParent, err = v.openParent(t)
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
		card.ReviewRun, err = v.lastRun(t)
	}
	if err != nil {
		return task.Card{}, err
	}
	return card, nil
}

// CardDetails is a card with its links and the latest page of its comments, runs and events.
type CardDetails struct {
	task.History
	Events []stream.Event
}

// Details returns everything that is known about a card.
func (ts Tasks) Details(ctx context.Context, id task.ID) (CardDetails, error) {
	return read(ctx, ts.s, func(v *view) (CardDetails, error) {
		history, err := v.history(id)
		if err != nil {
			return CardDetails{}, err
		}
		events, err := selectRows(v, bindEvent,
			`FROM events WHERE task_id = ? AND task_id != '' ORDER BY id DESC LIMIT ?`, id, limit.MaxPageSize)
		if err != nil {
			return CardDetails{}, err
		}
		slices.Reverse(events)
		return CardDetails{History: history, Events: events}, nil
	})
}

// History returns what a card's worker is told about it.
func (ts Tasks) History(ctx context.Context, id task.ID) (task.History, error) {
	return read(ctx, ts.s, func(v *view) (task.History, error) { return v.history(id) })
}

func (v *view) history(id task.ID) (task.History, error) {
	card, err := v.cardByID(id)
	if err != nil {
		return task.History{}, err
	}
	h := task.History{Card: card}
	h.Parents, err = v.parents(card.Task)
	if err != nil {
		return task.History{}, err
	}
	h.Children, err = v.children(card.Task)
	if err != nil {
		return task.History{}, err
	}
	h.Runs, err = selectRows(v, bindRun,
		`FROM runs WHERE task_id = ? ORDER BY attempt DESC LIMIT ?`, id, limit.MaxPageSize)
	if err != nil {
		return task.History{}, err
	}
	slices.Reverse(h.Runs)
	h.Attachments, h.ParentAttachments, err = v.attachments(card.Task)
	if err != nil {
		return task.History{}, err
	}
	h.Comments, err = selectRows(v, bindComment,
		`FROM comments WHERE task = ? ORDER BY id DESC LIMIT ?`, card.Seq, limit.MaxPageSize)
	if err != nil {
		return task.History{}, err
	}
	slices.Reverse(h.Comments)
	return h, nil
}
