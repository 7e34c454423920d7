package cli

import (
	"slices"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

// maxShownSteps is how many of a card's steps `andon show` prints.
const maxShownSteps = 40

// printSteps prints a card's steps. Of too many, it picks those that need a person, and then those that run.
func (a *app) printSteps(details wire.Show) {
	steps := details.Steps
	if len(steps) == 0 {
		return
	}
	if len(steps) > maxShownSteps {
		mostUrgentFirst := func(a, b wire.Step) int { return urgency(b) - urgency(a) }
		steps = slices.SortedStableFunc(slices.Values(steps), mostUrgentFirst)
		steps = steps[:maxShownSteps]
	}
	a.printLine("")
	stepTable.print(a, steps)
	if hidden := len(details.Steps) - len(steps); hidden > 0 {
		a.printLine("\nNot shown: %s. `andon list --part-of %s` lists them all.",
			text.Count(hidden, "more step"), details.Task.ID)
	}
}

func urgency(step wire.Step) int {
	switch {
	case isStopped(step):
		return 3
	case step.Status == task.Running:
		return 2
	case step.CompletedAt == nil:
		return 1
	default:
		return 0
	}
}

func isStopped(step wire.Step) bool {
	return step.Status.NeedsPerson() || (step.Status == task.Archived && step.CompletedAt == nil)
}

var stepTable = listTable[wire.Step]{
	header: []string{"STEP", "ID", "STATUS", "ASSIGNEE", "AFTER", "NOTE"},
	row: func(step wire.Step) []string {
		note := cardNote(step.Task)
		if step.Status == task.Todo {
			note = "" // The table shows what it waits for.
		}
		return []string{
			wire.OrZero(step.Step),
			string(step.ID),
			statusLabel(step.Task),
			orDash(step.Assignee),
			text.Truncate(strings.Join(step.After, ", "), 40),
			text.Truncate(note, 100),
		}
	},
}

// printStepAdvice names the first step that needs a person, if any does.
func (a *app) printStepAdvice(steps []wire.Step) {
	i := slices.IndexFunc(steps, isStopped)
	if i < 0 {
		return
	}
	switch step := steps[i]; step.Status {
	case task.Blocked:
		a.printLine("\nWhen %s is fixed: andon unblock %s --reason 'what has changed'", *step.Step, step.ID)
	case task.Archived:
		a.printLine("\nTo run %s after all: andon reopen %s", *step.Step, step.ID)
	default:
		a.printLine("\nTo see what %s needs: andon show %s", *step.Step, step.ID)
	}
}
