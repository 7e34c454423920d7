package templates

import (
	"cmp"
	"fmt"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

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
