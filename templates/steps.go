package templates

import (
	"fmt"
	"slices"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// maxStoppedPanels is how many of a card's stopped steps get a panel of their own.
const maxStoppedPanels = 5

// awaitsSteps reports whether a card is in todo only because its steps are not done.
func awaitsSteps(c task.Card) bool {
	return c.Waiting != nil && c.Waiting.Reason == task.WaitSteps
}

// stoppedSteps lists the steps that need a person. An archived card has none, because nobody waits for its steps.
func (v CardView) stoppedSteps() []task.Step {
	var stopped []task.Step
	for _, step := range v.StepList {
		if v.stateOf(step) == stepStopped {
			stopped = append(stopped, step)
		}
	}
	return stopped
}

// stepsWithPanels picks the stopped steps that get a panel. If there are too many, it takes one for each cause,
// so that a hundred steps which failed alike do not hide the one that asks a question.
func stepsWithPanels(stopped []task.Step) []task.Step {
	if len(stopped) <= maxStoppedPanels {
		return stopped
	}

	var picked []task.Step
	for _, step := range stopped {
		isAlike := func(other task.Step) bool { return step.Block.Cause != "" && other.Block.Cause == step.Block.Cause }
		if len(picked) < maxStoppedPanels && !slices.ContainsFunc(picked, isAlike) {
			picked = append(picked, step)
		}
	}
	return picked
}

// isHeldUp reports whether a card has no step running, and has a ready one that will not start soon.
func isHeldUp(card, readyStep task.Card) bool {
	wait := readyStep.Waiting
	return card.Steps.Running == 0 && wait != nil && (wait.IsLasting() || wait.Reason == task.WaitProfileHeld)
}

// heldStep returns the first step by which the card is held up, if any.
func (v CardView) heldStep() (task.Step, bool) {
	for _, step := range v.StepList {
		if step.Status == task.Ready && isHeldUp(v.Card, step.Card) {
			return step, true
		}
	}
	return task.Step{}, false
}

// describeStop says why a step needs a person, in words that follow its name.
func describeStop(step task.Step) string {
	switch {
	case step.Run.Stuck():
		return "is stuck"
	case step.Abandoned():
		return "was archived unfinished"
	}

	headline := step.Headline()
	phrase := strings.ToLower(headline[:1]) + headline[1:]
	switch {
	case phrase == "blocked":
		return "is blocked"
	case strings.HasPrefix(phrase, "blocked"):
		return "was " + phrase
	default:
		return phrase
	}
}

// describeLater says how many steps wait for one. It returns "" if none does.
func describeLater(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprint(text.Count(n, "step"), " ", text.Plural(n, "waits", "wait"), " for it.")
}

// describeAsStep returns the words between a step's title and its card's. They have its name if the title is another.
func describeAsStep(t task.Task) string {
	switch {
	case t.Dropped:
		return "taken out of the plan of"
	case strings.EqualFold(t.Title, t.Step):
		return "a step of"
	default:
		return "the step " + t.Step + " of"
	}
}

func (v CardView) stepsByID() map[task.ID]task.Task {
	byID := make(map[task.ID]task.Task, len(v.StepList))
	for _, step := range v.StepList {
		byID[step.ID] = step.Task
	}
	return byID
}

// describeOrder names the steps that one comes after. It returns "" if there are none.
func describeOrder(step task.Step, byID map[task.ID]task.Task) string {
	const maxNamed = 8
	if len(step.After) == 0 {
		return ""
	}
	return "after " + text.JoinFirst(step.After, maxNamed, func(id task.ID) string { return byID[id].Step })
}
