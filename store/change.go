package store

import (
	"math/rand/v2"
	"reflect"

	"andon/internal/task"
)

// change applies a rule to a card, and stores all that follows from it.
func (t *tx) change(old task.Task, actor string, action task.Action) (*task.Change, error) {
	c := &task.Change{Task: old, Policy: t.policy, Actor: actor, Now: t.now, Chance: rand.Float64()}
	var oldRun task.Run
	if old.OpenRun != 0 {
		var err error
		if oldRun, err = t.run(old.OpenRun); err != nil {
			return nil, err
		}
		c.Run = new(oldRun)
	}
	if err := action(c); err != nil {
		return nil, err
	}

	if !reflect.DeepEqual(old, c.Task) {
		if err := t.saveTask(old, &c.Task); err != nil {
			return nil, err
		}
	}
	if c.Run != nil && !reflect.DeepEqual(oldRun, *c.Run) {
		if err := t.saveRun(oldRun, c.Run); err != nil {
			return nil, err
		}
	}
	if err := t.saveHistory(c); err != nil {
		return nil, err
	}
	if old.Finished() != c.Task.Finished() {
		return c, t.tellChildren(old, c.Task)
	}
	return c, nil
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

// tellChildren reads one child at a time, as there is no limit on their number.
func (t *tx) tellChildren(before, after task.Task) error {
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
