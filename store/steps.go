package store

import (
	"context"
	"slices"

	"andon/internal/task"
)

// fromSteps takes a card's id, and selects its steps. They were created in order, so seq puts each after its parents.
const fromSteps = `FROM tasks INDEXED BY tasks_by_card WHERE part_of = ? AND part_of != '' AND NOT dropped `

// loadForSteps adds to a change what the rules need to know of its card's steps, its plan, or the card that it is in.
func (v *view) loadForSteps(c *task.Change) (err error) {
	card := c.Task
	switch {
	case card.IsStep():
		c.Whole, err = v.wholeOf(card)
	case card.StepsAreDone() && card.Stage == task.StageWork:
		c.Steps, err = v.stepsOf(card)
	case c.Run != nil && c.Run.Verdict == task.Planned:
		c.Plan, err = v.planOf(*c.Run)
	}
	return err
}

// wholeOf returns a step's card, without its body.
func (v *view) wholeOf(step task.Task) (*task.Task, error) {
	card, err := v.taskWithoutBody(step.PartOf)
	return &card, err
}

// stepsOf returns a card's steps, without their bodies.
func (v *view) stepsOf(card task.Task) ([]task.Task, error) {
	return selectRows(v, bindTaskWithoutBody, fromSteps+`ORDER BY seq`, card.ID)
}

// stoppedStep returns the first of the steps that keep a card from finishing until a person acts.
func (v *view) stoppedStep(card task.Task) (task.Ref, error) {
	return selectRow(v, bindRef, `FROM tasks INDEXED BY tasks_stopped_steps
		WHERE part_of = ? AND part_of != '' AND NOT dropped AND completed_at IS NULL
		AND status IN ('blocked', 'triage', 'review', 'archived') ORDER BY seq LIMIT 1`, card.ID)
}

// stepList returns a card's steps as it shows them, with the links among them.
func (v *view) stepList(card task.Task) ([]task.Step, error) {
	if !card.HasSteps() {
		return nil, nil
	}
	tasks, err := v.stepsOf(card)
	if err != nil {
		return nil, err
	}
	cards, err := v.cards(tasks)
	if err != nil {
		return nil, err
	}
	bind := func(l *Link) []column {
		return []column{stringColumn("earlier.id", &l.Parent), stringColumn("later.id", &l.Child)}
	}
	links, err := selectRows(v, bind, `FROM tasks AS later INDEXED BY tasks_by_card
		CROSS JOIN links ON child = later.seq CROSS JOIN tasks AS earlier ON earlier.seq = parent
		WHERE later.part_of = ?1 AND later.part_of != '' AND earlier.part_of = ?1 ORDER BY later.seq, parent`, card.ID)
	if err != nil {
		return nil, err
	}
	after := map[task.ID][]task.ID{}
	for _, link := range links {
		after[link.Child] = append(after[link.Child], link.Parent)
	}
	steps := make([]task.Step, len(cards))
	for i, c := range cards {
		steps[i] = task.Step{Card: c, After: after[c.ID]}
	}
	return steps, nil
}

// propagateAmongSteps passes a stored change on from a card to its steps, or from a step to its card and the later
// steps. Those changes may come back to the card, so c then gets the card as it has become.
func (t *tx) propagateAmongSteps(old, c *task.Change) error {
	var err error
	switch {
	case c.Task.IsStep():
		err = t.propagateFromStep(old, c)
		if !c.RedoesLaterSteps() {
			return err
		}
	case c.Task.HasSteps() || old.Task.HasSteps():
		err = t.propagateFromCard(old.Task, c)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	c.Task, err = t.task(c.Task.ID)
	return err
}

func (t *tx) propagateFromCard(before task.Task, c *task.Change) error {
	if action, lastFirst := task.StepsFollow(before, c.Task); action != nil {
		ids, err := queryStrings[task.ID](&t.view, `SELECT id `+fromSteps+`ORDER BY seq`, c.Task.ID)
		if err != nil {
			return err
		}
		if lastFirst {
			slices.Reverse(ids)
		}
		if err := t.changeEach(ids, c.Actor, action); err != nil {
			return err
		}
	}
	if err := t.createSteps(c); err != nil {
		return err
	}
	if err := t.trackAbandonedSteps(before, c); err != nil {
		return err
	}
	if c.Task.Spent > before.Spent && c.Task.Steps.Running > 0 && t.policy.HasSpentLimit(c.Task) {
		return t.stopStepsAtLimit(c.Task)
	}
	if !c.Task.MayFinishSteps() {
		return nil
	}
	card, err := t.task(c.Task.ID) // Its steps may just have been reopened.
	if err != nil || !card.MayFinishSteps() {
		return err
	}
	_, err = t.change(card, task.Dispatcher, task.FinishSteps)
	return err
}

func (t *tx) stopStepsAtLimit(card task.Task) error {
	ids, err := queryStrings[task.ID](&t.view, `SELECT task_id FROM runs CROSS JOIN tasks ON tasks.id = task_id
		WHERE outcome = '' AND part_of = ?`, card.ID)
	if err != nil {
		return err
	}
	return t.changeEach(ids, task.Dispatcher, task.StopAtCardsLimit)
}

func (t *tx) propagateFromStep(old, c *task.Change) error {
	if c.Task.Dropped && !old.Task.Dropped {
		if err := t.bypassStep(c); err != nil {
			return err
		}
	}
	if action := task.StepChanged(old.Task, old.Run, c); action != nil {
		if _, err := t.changeByID(c.Task.PartOf, c.Actor, action); err != nil {
			return err
		}
	}
	if !c.RedoesLaterSteps() {
		return nil
	}
	later, err := queryStrings[task.ID](&t.view, `SELECT id FROM links CROSS JOIN tasks ON seq = child
		WHERE parent = ? AND part_of = ? ORDER BY child`, c.Task.Seq, c.Task.PartOf)
	if err != nil {
		return err
	}
	return t.changeEach(later, c.Actor, task.RedoStep)
}

// KeepingBranch lists the unfinished cards whose steps land in a branch of this name, in any repository.
func (ts Tasks) KeepingBranch(ctx context.Context, branch string) ([]task.Task, error) {
	const keeps = `steps_has_branch AND status NOT IN ('done', 'archived')`
	return read(ctx, ts.s, func(v *view) ([]task.Task, error) {
		return selectRows(v, bindTaskWithoutBody, `FROM tasks WHERE seq IN (
			SELECT seq FROM tasks INDEXED BY tasks_keeping_branches WHERE branch = ? AND branch != '' AND `+keeps+`
			UNION SELECT seq FROM tasks WHERE id = ? AND branch = '' AND `+keeps+`)`,
			branch, task.OwnerOfBranch(branch))
	})
}
