package store

import (
	"math/rand/v2"
	"reflect"

	"andon/internal/task"
)

// change applies a rule to a card, and stores all that follows from it.
func (t *tx) change(card task.Task, actor string, action task.Action) (*task.Change, error) {
	old := task.Change{Task: card, Policy: t.policy, Actor: actor, Now: t.now, Jitter: rand.Float64()}
	c := old
	if card.OpenRun != 0 {
		run, err := t.run(card.OpenRun)
		if err != nil {
			return nil, err
		}
		if old.Guard, err = t.guard(run.Profile); err != nil {
			return nil, err
		}
		old.Run, c.Run, c.Guard = &run, new(run), old.Guard
	}
	if err := t.clearObsoleteTrial(&c.Task); err != nil {
		return nil, err
	}
	if err := action(&c); err != nil {
		return nil, err
	}
	if err := t.save(old, &c); err != nil {
		return nil, err
	}
	return &c, t.propagate(card, &c)
}

func (t *tx) save(old task.Change, c *task.Change) error {
	if !reflect.DeepEqual(old.Task, c.Task) {
		if err := t.saveTask(old.Task, &c.Task); err != nil {
			return err
		}
	}
	if !reflect.DeepEqual(old.Run, c.Run) {
		if err := t.saveRun(old.Run, c.Run); err != nil {
			return err
		}
	}
	if err := t.saveHistory(c); err != nil {
		return err
	}
	return t.saveGuard(old.Guard, c.Guard, c.Actor, c.GuardEvents...)
}

// propagate tells those whom a stored change concerns: a person, the rest of an incident, and the card's children.
func (t *tx) propagate(old task.Task, c *task.Change) error {
	if err := t.raiseCard(old, c); err != nil {
		return err
	}
	if c.TrialEnd != nil {
		if err := t.endTrial(c.Task.ID, *c.TrialEnd); err != nil {
			return err
		}
	}
	if old.Finished() != c.Task.Finished() {
		return t.updateChildren(old, c.Task)
	}
	return nil
}

func (t *tx) saveHistory(c *task.Change) error {
	for _, comment := range c.Comments {
		err := t.exec(`INSERT INTO comments (task, author, created_at, body) VALUES (?, ?, ?, ?)`,
			c.Task.Seq, comment.Author, at(&comment.CreatedAt), comment.Body)
		if err != nil {
			return err
		}
	}
	for _, event := range c.Events {
		if err := t.appendCardEvent(c.Task.ID, c.Actor, event); err != nil {
			return err
		}
	}
	return nil
}

// updateChildren reads one child at a time, as there is no limit on their number.
func (t *tx) updateChildren(before, after task.Task) error {
	children, err := all(&t.view, value[task.ID], `SELECT id FROM links JOIN tasks ON seq = child WHERE parent = ?`, after.Seq)
	if err != nil {
		return err
	}
	for _, id := range children {
		if _, err := t.changeByID(id, task.Dispatcher, task.ParentChanged(before, after)); err != nil {
			return err
		}
	}
	return nil
}

func (t *tx) changeByID(id task.ID, actor string, action task.Action) (*task.Change, error) {
	old, err := t.task(id)
	if err != nil {
		return nil, err
	}
	return t.change(old, actor, action)
}
