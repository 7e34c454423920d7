package templates

import (
	"cmp"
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

// stepState is how far a step has come. Steps in one state may share a box of the graph.
type stepState string

// The states, worded to follow a number of steps.
const (
	stepDone     stepState = "done"
	stepRunning  stepState = "running"
	stepStopped  stepState = "stopped"
	stepQueued   stepState = "queued"
	stepWaiting  stepState = "waiting"
	stepProposed stepState = "proposed"
	stepArchived stepState = "archived"
)

func (v CardView) stateOf(step task.Step) stepState {
	switch {
	case step.Run.Stuck():
		return stepStopped
	case step.Finished():
		return stepDone
	case step.Status == task.Archived && v.Status == task.Archived:
		return stepArchived
	case step.IsStopped():
		return stepStopped
	case v.Steps.Proposed:
		return stepProposed
	case step.Status == task.Running:
		return stepRunning
	case step.Status == task.Ready:
		return stepQueued
	default:
		return stepWaiting
	}
}

func (s stepState) indicator() indicator {
	switch s {
	case stepDone:
		return indicator{green, "✓", string(s)}
	case stepRunning:
		return indicator{blue, "▶", string(s)}
	case stepStopped:
		return indicator{red, "■", string(s)}
	case stepQueued:
		return indicator{grey, "◔", string(s)}
	default:
		return indicator{grey, "○", string(s)}
	}
}

// describeStep returns the line of detail under a step's name. byID has all of the card's steps.
func (v CardView) describeStep(step task.Step, byID map[task.ID]task.Task) string {
	switch v.stateOf(step) {
	case stepDone:
		return v.describeDoneStep(step.Task)
	case stepRunning:
		return cmp.Or(step.Run.HeartbeatNote, step.Run.LatestAction, strings.ToLower(openRunLabel(*step.Run)))
	case stepStopped:
		return describeStop(step)
	case stepProposed:
		if strings.EqualFold(step.Title, step.Step) {
			return cmp.Or(step.Assignee, "unassigned")
		}
		return step.Title
	case stepArchived:
		return "archived unfinished"
	default:
		return describeStepWait(step, byID)
	}
}

func (v CardView) describeDoneStep(step task.Task) string {
	var parts []string
	if run, known := v.StepRuns[step.ID]; known {
		parts = append(parts, text.RoughDuration(run.Took))
		if run.Attempt > 1 {
			parts = append(parts, fmt.Sprint("attempt ", run.Attempt))
		}
	}
	if step.Spent > 0 {
		parts = append(parts, step.Spent.String())
	}
	if step.Result != "" {
		parts = append(parts, step.Result)
	}
	return cmp.Or(strings.Join(parts, " · "), "done")
}

func describeStepWait(step task.Step, byID map[task.ID]task.Task) string {
	switch {
	case step.Waiting == nil:
		return "about to start"
	case step.Waiting.Reason == task.WaitCard:
		return "waits for the card"
	case step.Waiting.Reason != task.WaitParents:
		return step.Waiting.Detail
	}

	// The parent may be a card that is not one of these steps.
	detail := "waits for " + cmp.Or(byID[step.OpenParent.ID].Step, step.OpenParent.Title)
	if step.OpenParents > 1 {
		detail += " +" + text.Number(step.OpenParents-1)
	}
	return detail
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

// progressSegment is the part of a progress bar for the steps in one state, in percent of its width.
type progressSegment struct {
	colour      string
	left, width float64
}

// progressSegments gives each state a minimum width, so that one stopped step among a thousand is still visible.
func progressSegments(counts task.StepCounts) []progressSegment {
	const minWidth = 3
	var segments []progressSegment
	left := 0.0
	add := func(colour string, n int) {
		if n > 0 {
			width := max(minWidth, 100*float64(n)/float64(counts.Total))
			segments = append(segments, progressSegment{colour, min(left, 100-width), width})
			left += width
		}
	}
	add(green, counts.Done)
	add(blue, counts.Running)
	add(red, counts.Stopped)
	return segments
}
