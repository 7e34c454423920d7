package store

import (
	"context"
	"time"

	"andon/internal/task"
)

// Wholes maps the id of a step to its card.
type Wholes map[task.ID]Whole

// Whole is what a step's row needs to know of its card.
type Whole struct {
	task.Ref
	// Proposed is true while its plan waits for approval.
	Proposed     bool
	RunningSteps int
}

func bindWhole(w *Whole) []column {
	return append(bindRef(&w.Ref),
		boolColumn("tasks.steps_proposed", &w.Proposed),
		intColumn("tasks.steps_running", &w.RunningSteps),
	)
}

// Wholes returns the card of each of these cards that is a step.
func (ts Tasks) Wholes(ctx context.Context, ids []task.ID) (Wholes, error) {
	return read(ctx, ts.s, func(v *view) (Wholes, error) { return v.wholes(ids) })
}

func (v *view) wholes(ids []task.ID) (Wholes, error) {
	return selectMap(v, stringColumn[task.ID], "step.id", bindWhole, `FROM json_each(?) AS wanted
		CROSS JOIN tasks AS step ON step.id = wanted.value CROSS JOIN tasks ON tasks.id = step.part_of`, listArg(ids))
}

// StepRun describes the run that did a step's work.
type StepRun struct {
	Attempt int
	Took    time.Duration
}

func bindStepRun(r *StepRun) []column {
	return []column{intColumn("attempt", &r.Attempt), durationColumn("ended_at - started_at", &r.Took)}
}

// StepRuns returns the latest run of work of each of a card's finished steps, unless that run did not finish it.
func (ts Tasks) StepRuns(ctx context.Context, card task.ID) (map[task.ID]StepRun, error) {
	const from = `FROM runs WHERE +outcome IN ('completed', 'review_requested') AND id IN (
		SELECT (SELECT id FROM runs WHERE task_id = tasks.id AND stage = 'work' ORDER BY attempt DESC LIMIT 1)
		` + fromSteps + `AND completed_at NOT NULL)`

	return read(ctx, ts.s, func(v *view) (map[task.ID]StepRun, error) {
		return selectMap(v, stringColumn[task.ID], "task_id", bindStepRun, from, card)
	})
}

// firstReadySteps returns the first ready step of each of these cards that has one, by the id of its card.
func (v *view) firstReadySteps(cards []task.ID) (map[task.ID]task.Card, error) {
	tasks, err := selectRows(v, bindTaskWithoutBody, `FROM tasks WHERE seq IN (
		SELECT (SELECT min(seq) FROM tasks INDEXED BY tasks_ready_steps
			WHERE part_of = card.value AND part_of != '' AND status = 'ready')
		FROM json_each(?) AS card)`, listArg(cards))
	if err != nil {
		return nil, err
	}
	steps, err := v.cards(tasks)

	byCard := map[task.ID]task.Card{}
	for _, step := range steps {
		byCard[step.PartOf] = step
	}
	return byCard, err
}
