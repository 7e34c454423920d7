package store

import (
	"math/rand/v2"

	"andon/internal/task"
)

// change applies an action to a card, and stores everything that follows from it.
func (t *tx) change(card task.Task, actor string, action task.Action) (*task.Change, error) {
	old := task.Change{Task: card, Policy: t.policy, Actor: actor, Now: t.now, Jitter: rand.Float64()}
	if card.OpenRun != 0 {
		run, err := t.run(card.OpenRun)
		if err != nil {
			return nil, err
		}
		old.Run = &run
		old.Guard, err = t.guard(run.Profile)
		if err != nil {
			return nil, err
		}
	}

	if err := t.loadForSteps(&old); err != nil {
		return nil, err
	}

	// The action works on a copy, so that the two can be compared afterwards.
	c := old
	if old.Run != nil {
		c.Run = new(*old.Run)
	}
	if err := t.clearObsoleteTrial(&c.Task); err != nil {
		return nil, err
	}
	if err := action(&c); err != nil {
		return nil, err
	}
	if err := t.saveChange(&old, &c); err != nil {
		return nil, err
	}
	t.touchItemsOfCard(&old, &c)
	if err := t.raiseStuckRun(old.Run, &c); err != nil {
		return nil, err
	}
	if err := t.propagate(card, &c); err != nil {
		return nil, err
	}
	if err := t.propagateAmongSteps(&old, &c); err != nil {
		return nil, err
	}
	return &c, nil
}

func (t *tx) changeByID(id task.ID, actor string, action task.Action) (*task.Change, error) {
	card, err := t.task(id)
	if err != nil {
		return nil, err
	}
	return t.change(card, actor, action)
}

// changeEach applies an action to some cards. It loads one at a time, because there is no limit on their number.
func (t *tx) changeEach(ids []task.ID, actor string, action task.Action) error {
	for _, id := range ids {
		if _, err := t.changeByID(id, actor, action); err != nil {
			return err
		}
	}
	return nil
}

// saveChange writes the differences between old and c, and the comments and events of c.
func (t *tx) saveChange(old, c *task.Change) error {
	if err := t.saveTask(&old.Task, &c.Task); err != nil {
		return err
	}
	if err := t.saveRun(old.Run, c.Run); err != nil {
		return err
	}
	if err := t.savePlan(old, c); err != nil {
		return err
	}
	if err := t.insertComments(c.Task.Seq, c.Comments); err != nil {
		return err
	}
	for _, event := range c.Events {
		if err := t.appendCardEvent(c.Task, c.Actor, event); err != nil {
			return err
		}
	}
	return t.saveGuard(old.Guard, c.Guard, c.Actor, c.GuardEvents...)
}

func (t *tx) saveTask(old, card *task.Task) error {
	if card.Seq == 0 {
		return t.insertTask(card)
	}
	return t.updateTask(old, card)
}

// saveRun takes a card's open run before and after a change. Each is nil if there was no such run.
func (t *tx) saveRun(old, run *task.Run) error {
	switch {
	case run == nil:
		return nil
	case old == nil:
		return t.insertRun(run)
	default:
		return t.updateRun(old, run)
	}
}

// propagate passes a stored change on to the attention list, the card's incident, base, schedule and children.
func (t *tx) propagate(old task.Task, c *task.Change) error {
	if err := t.raiseCard(old, c); err != nil {
		return err
	}
	if c.TrialEnd != nil {
		if err := t.endTrial(c.Task.ID, *c.TrialEnd); err != nil {
			return err
		}
	}
	if c.BaseUpdate != nil {
		if err := t.updateBase(*c.BaseUpdate); err != nil {
			return err
		}
	}
	if err := t.trackAbandonment(old, c); err != nil {
		return err
	}
	if err := t.notifySchedule(old, c); err != nil {
		return err
	}
	if old.Finished() != c.Task.Finished() {
		return t.updateChildren(old, c.Task)
	}
	return nil
}

func (t *tx) updateChildren(before, after task.Task) error {
	children, err := queryStrings[task.ID](&t.view,
		`SELECT id FROM links JOIN tasks ON seq = child WHERE parent = ?`, after.Seq)
	if err != nil {
		return err
	}
	return t.changeEach(children, task.Dispatcher, task.ParentChanged(before, after))
}
