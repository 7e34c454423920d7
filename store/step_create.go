package store

import (
	"context"
	"encoding/json"

	"andon/internal/task"
)

// createSteps creates the steps that a change has given its card.
func (t *tx) createSteps(c *task.Change) error {
	created := map[string]task.Task{}
	for _, draft := range c.NewSteps {
		if draft.IsFix {
			return t.createFixStep(c.Task, draft, c.Actor)
		}
		parents := make([]task.Task, len(draft.After))
		for i, name := range draft.After {
			parents[i] = created[name]
		}
		actor := c.Actor
		if draft.Planned {
			actor = c.Run.Profile
		}
		step, err := t.createStep(c.Task, draft, parents, actor)
		if err != nil {
			return err
		}
		step.Body = ""
		created[draft.Name] = step
	}
	return nil
}

func (t *tx) createStep(card task.Task, draft task.StepDraft, parents []task.Task, actor string) (task.Task, error) {
	id, err := t.unusedID()
	if err != nil {
		return task.Task{}, err
	}
	blank := task.Task{StepInfo: task.StepInfo{PartOf: card.ID}}
	return t.insertWithLinks(blank, actor, task.CreateStep(id, draft, parents), parents)
}

// createFixStep puts a fix after all of the card's steps. If some have yet to run, it goes before those instead.
func (t *tx) createFixStep(card task.Task, fix task.StepDraft, actor string) error {
	steps, err := t.stepList(card)
	if err != nil {
		return err
	}
	var parents, children []task.Task
	fix.Name, parents, children = task.PlaceFixStep(steps)
	step, err := t.createStep(card, fix, parents, actor)
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := t.link(step.ID, child.ID, actor); err != nil {
			return err
		}
	}
	return nil
}

// bypassStep has the cards that waited for a dropped step wait for its parents instead.
func (t *tx) bypassStep(c *task.Change) error {
	dropped, actor := c.Task, c.Actor
	parents, err := t.parentTasks(dropped)
	if err != nil {
		return err
	}
	children, err := t.children(dropped)
	if err != nil {
		return err
	}
	if err := c.CheckBypass(len(parents), len(children)); err != nil {
		return err
	}
	for _, child := range children {
		for _, parent := range parents {
			if err := t.link(parent.ID, child.ID, actor); err != nil {
				return err
			}
		}
	}
	if err := t.unlinkChildren(dropped, actor); err != nil {
		return err
	}
	return t.exec(`DELETE FROM links WHERE child = ?`, dropped.Seq)
}

// Plan records a worker's verdict that some steps are to do its card's work.
func (rs Runs) Plan(ctx context.Context, run task.Run, summary string, steps []task.StepDraft) (task.Run, error) {
	return write(ctx, rs.s, func(t *tx) (task.Run, error) {
		made, err := t.countMadeBelowRootOf(run.TaskID)
		if err != nil {
			return task.Run{}, err
		}
		return t.changeRun(run, task.ByWorker(task.ReportPlan(summary, steps, made)))
	})
}

// countMadeBelowRootOf counts the cards that workers have made or planned below the root of a worker's card.
func (v *view) countMadeBelowRootOf(id task.ID) (int, error) {
	card, err := v.task(id)
	if err != nil {
		return 0, err
	}
	return queryInt[int](v, `SELECT count(*) + (SELECT ifnull(sum(n), 0) FROM plans WHERE root = ?1)
		FROM tasks WHERE root = ?1 AND root != ''`, card.RootID())
}

// savePlan keeps a plan from its worker's verdict until its run closes.
func (t *tx) savePlan(old, c *task.Change) error {
	switch {
	case c.Plan == nil:
		return nil
	case !c.Run.Open():
		return t.exec(`DELETE FROM plans WHERE run = ?`, c.Run.ID)
	case old.Plan != nil:
		return nil
	}
	steps, err := encodeJSON(c.Plan)
	if err != nil {
		return err
	}
	return t.exec(`INSERT INTO plans VALUES (?, ?, ?, ?)`, c.Run.ID, c.Task.RootID(), len(c.Plan), steps)
}

func (v *view) planOf(run task.Run) (steps []task.StepDraft, err error) {
	stored, err := queryString(v, `SELECT steps FROM plans WHERE run = ?`, run.ID)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal([]byte(stored), &steps)
	return steps, err
}
