package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"andon/internal/task"
)

// Tasks is the cards of the board.
type Tasks struct{ s *Store }

// Created is the result of asking for a card.
type Created struct {
	task.Card
	Existed bool // its idempotency key was known, and nothing was made
}

// Create makes a card together with its links.
func (ts Tasks) Create(ctx context.Context, actor string, draft task.Draft) (Created, error) {
	if err := draft.Check(); err != nil {
		return Created{}, err
	}
	return ts.writeCard(ctx, func(t *tx) (task.Task, bool, error) {
		known, err := t.taskByKey(draft.IdempotencyKey, "")
		if !errors.Is(err, sql.ErrNoRows) {
			return known, true, err
		}
		made, err := t.create(actor, draft)
		return made, false, err
	})
}

// writeCard runs a write that answers with a card. A card can be large,
// so the receipt has only its id, and a repeated request gets the card as it is by then.
func (ts Tasks) writeCard(ctx context.Context, fn func(*tx) (card task.Task, existed bool, err error)) (Created, error) {
	type receipt struct {
		ID      task.ID
		Existed bool
	}
	var card task.Card
	kept, err := write(ctx, ts.s, func(t *tx) (receipt, error) {
		written, existed, err := fn(t)
		if err == nil {
			card, err = t.card(written)
		}
		return receipt{written.ID, existed}, err
	})
	if err == nil && card.ID == "" {
		card, err = ts.Get(ctx, kept.ID)
	}
	return Created{Card: card, Existed: kept.Existed}, err
}

// changeCard is writeCard for a change to a card that exists.
func (ts Tasks) changeCard(ctx context.Context, fn func(*tx) (*task.Change, error)) (task.Card, error) {
	landed, err := ts.writeCard(ctx, func(t *tx) (task.Task, bool, error) {
		c, err := fn(t)
		if err != nil {
			return task.Task{}, true, err
		}
		return c.Task, true, nil
	})
	return landed.Card, err
}

// CreateForWorker makes a card at the request of a run's worker.
func (ts Tasks) CreateForWorker(ctx context.Context, run task.Run, draft task.Draft) (Created, error) {
	if err := draft.Check(); err != nil {
		return Created{}, err
	}
	return ts.writeCard(ctx, func(t *tx) (task.Task, bool, error) {
		known, err := t.taskByKey(draft.IdempotencyKey, run.TaskID)
		if !errors.Is(err, sql.ErrNoRows) {
			_, beatErr := t.changeRun(run, task.ByWorker(task.Heartbeat("")))
			return known, true, cmp.Or(err, beatErr)
		}
		if _, err := t.changeRun(run, task.ByWorker(task.AuthorizeChild(&draft))); err != nil {
			return task.Task{}, false, err
		}
		made, err := t.create(run.Profile, draft)
		return made, false, err
	})
}

// taskByKey keeps the keys of each card's workers apart from everyone else's.
func (v *view) taskByKey(key string, maker task.ID) (task.Task, error) {
	if key == "" {
		return task.Task{}, sql.ErrNoRows
	}
	return one(v, bindTask, selectTasks+` INDEXED BY tasks_by_key
		WHERE idempotency_key = ? AND idempotency_key != '' AND status != 'archived' AND ? IN (made_by, id) ORDER BY seq DESC LIMIT 1`, key, maker)
}

func (t *tx) create(actor string, draft task.Draft) (task.Task, error) {
	var parents []task.Task
	for _, id := range draft.Parents {
		if slices.ContainsFunc(parents, func(p task.Task) bool { return p.ID == id }) {
			continue
		}
		parent, err := t.task(id)
		if err != nil {
			return task.Task{}, fmt.Errorf("parent: %w", err)
		}
		parent.Body = "" // a thousand of them would be a lot to hold
		parents = append(parents, parent)
	}
	id, err := t.unusedID()
	if err != nil {
		return task.Task{}, err
	}
	c, err := t.change(task.Task{}, actor, task.Create(id, draft, parents))
	if err != nil {
		return task.Task{}, err
	}
	for _, parent := range parents {
		if err := t.exec(insertLink, parent.Seq, c.Task.Seq); err != nil {
			return task.Task{}, err
		}
	}
	return c.Task, nil
}

// unusedID draws until it is lucky: ids have 32 bits, so a large board sees collisions.
func (v *view) unusedID() (task.ID, error) {
	for {
		id := task.ID(fmt.Sprintf("t_%08x", rand.Uint32()))
		if taken, err := one(v, value[bool], `SELECT EXISTS (SELECT 1 FROM tasks WHERE id = ?)`, id); err != nil || !taken {
			return id, err
		}
	}
}

// Apply applies a rule to a card in the name of an actor, and returns the card as it landed.
func (ts Tasks) Apply(ctx context.Context, id task.ID, actor string, action task.Action) (task.Card, error) {
	return ts.changeCard(ctx, func(t *tx) (*task.Change, error) { return t.changeByID(id, actor, action) })
}
