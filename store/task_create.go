package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"andon/internal/task"
)

// Created is the result of a request to create a card.
type Created struct {
	task.Card
	Existed bool // Existed is true if a card already had the idempotency key, so that nothing was created.
}

// Create creates a card together with its links and its steps.
func (ts Tasks) Create(ctx context.Context, actor string, draft task.Draft) (Created, error) {
	if err := draft.Check(); err != nil {
		return Created{}, err
	}
	return ts.writeCard(ctx, func(t *tx) (task.Task, bool, error) {
		existing, found, err := t.taskByKey(draft.IdempotencyKey, "")
		if err != nil {
			return task.Task{}, false, err
		}
		if found {
			return existing, true, nil
		}
		created, err := t.create(actor, draft)
		return created, false, err
	})
}

// CreateForWorker creates a card at the request of a run's worker.
func (ts Tasks) CreateForWorker(ctx context.Context, run task.Run, draft task.Draft) (Created, error) {
	if err := draft.Check(); err != nil {
		return Created{}, err
	}
	return ts.writeCard(ctx, func(t *tx) (task.Task, bool, error) {
		existing, found, err := t.taskByKey(draft.IdempotencyKey, run.TaskID)
		if err != nil {
			return task.Task{}, false, err
		}
		if found {
			_, err := t.changeRun(run, task.ByWorker(task.Heartbeat("")))
			return existing, true, err
		}
		made, err := t.countMadeBelowRootOf(run.TaskID)
		if err != nil {
			return task.Task{}, false, err
		}
		if _, err := t.changeRun(run, task.ByWorker(task.AuthorizeChild(&draft, made))); err != nil {
			return task.Task{}, false, err
		}
		created, err := t.create(run.Profile, draft)
		return created, false, err
	})
}

// taskByKey finds the unarchived card that has an idempotency key. A worker finds only its own card and the cards
// that its card's workers created. creator is the worker's card, or "" for any other caller.
func (v *view) taskByKey(key string, creator task.ID) (card task.Task, found bool, err error) {
	if key == "" {
		return task.Task{}, false, nil
	}
	card, err = selectRow(v, bindTask, `FROM tasks INDEXED BY tasks_by_key
		WHERE idempotency_key = ? AND idempotency_key != '' AND status != 'archived' AND ? IN (made_by, id)
		ORDER BY seq DESC LIMIT 1`, key, creator)
	if errors.Is(err, sql.ErrNoRows) {
		return task.Task{}, false, nil
	}
	if err != nil {
		return task.Task{}, false, err
	}
	return card, true, nil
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
		parent.Body = "" // The bodies of a thousand parents would take a lot of memory.
		parents = append(parents, parent)
	}
	id, err := t.unusedID()
	if err != nil {
		return task.Task{}, err
	}
	return t.insertWithLinks(task.Task{}, actor, task.Create(id, draft, parents), parents)
}

// insertWithLinks applies an action that creates a card, and links that card to its parents.
func (t *tx) insertWithLinks(
	blank task.Task, actor string, create task.Action, parents []task.Task,
) (task.Task, error) {
	c, err := t.change(blank, actor, create)
	if err != nil {
		return task.Task{}, err
	}
	for _, parent := range parents {
		if err := t.insertLink(parent.Seq, c.Task.Seq); err != nil {
			return task.Task{}, err
		}
		if err := t.trackLink(parent, c); err != nil {
			return task.Task{}, err
		}
	}
	return c.Task, nil
}

// unusedID tries random ids until it finds a free one. Ids have only 32 bits, so a large board sees collisions.
// The id of a removed card stays taken, because its events still have it.
func (v *view) unusedID() (task.ID, error) {
	for {
		id := fmt.Sprintf("t_%08x", rand.Uint32())
		taken, err := queryBool(v, `SELECT EXISTS (SELECT 1 FROM tasks WHERE id = ?1)
			OR EXISTS (SELECT 1 FROM removals WHERE kind = ?2 AND key = ?1)`, id, removedCard)
		if err != nil {
			return "", err
		}
		if !taken {
			return task.ID(id), nil
		}
	}
}
