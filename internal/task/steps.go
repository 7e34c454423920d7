package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"andon/internal/text"
)

// This file says how a card with steps moves. It runs no worker, and waits in todo until its steps are done.
// In a repository it has two runs of its own: one creates the branch in which its steps land, and one gathers
// their work for review.

// StepState is what a card knows of its steps. It is zero if the card has none.
type StepState struct {
	StepCounts
	// PlanSummary is the summary of the plan that gave the card its steps, if one did.
	PlanSummary string
	// Proposed is true while that plan waits for a person's approval.
	Proposed bool
	// HasBranch is true once the card's branch is ready for its steps to start from.
	HasBranch bool
}

// StepCounts counts a card's steps. Stopped is as [Task.IsStopped] has it.
type StepCounts struct {
	Total, Done, Running, Stopped int
}

// add counts a step n times, where n is 1 or -1.
func (s *StepCounts) add(step Task, n int) {
	if step.Dropped {
		return
	}
	s.Total += n
	switch {
	case step.Finished():
		s.Done += n
	case step.Status == Running:
		s.Running += n
	case step.IsStopped():
		s.Stopped += n
	}
}

// Describe returns the progress, as in "3 of 6 steps done".
func (s StepCounts) Describe() string {
	return fmt.Sprintf("%s of %s done", text.Number(s.Done), text.Count(s.Total, "step"))
}

// HasSteps reports whether the card is done by steps, and not by a worker of its own.
func (t Task) HasSteps() bool {
	return t.Steps.Total > 0
}

// StepsAreDone reports whether the card has steps, and all of them are done.
func (t Task) StepsAreDone() bool {
	return t.HasSteps() && t.Steps.Done == t.Steps.Total
}

func (t Task) hasOpenSteps() bool {
	return t.Steps.Done < t.Steps.Total
}

// hasWorkToGather reports whether the card's branch may have work of its steps that [State.Changes] lacks.
func (t Task) hasWorkToGather() bool {
	return t.Steps.HasBranch && t.Stage == StageWork && t.Block.Kind != GaveUp
}

// LetsStepsRun reports whether the card's steps may start. If not, those that are queued wait in todo.
func (t Task) LetsStepsRun() bool {
	return t.Status == Todo && t.OpenParents == 0 && t.OpenRun == 0
}

// queueWithSteps is [Change.queue] for a card whose steps do its work.
func (c *Change) queueWithSteps() {
	t := c.Task
	needsGit := c.Policy.WorkspaceOf(t).Kind == Worktree && (!t.Steps.HasBranch || t.StepsAreDone())
	switch {
	case t.Steps.Proposed:
		c.move(Review)
	case t.OpenParents == 0 && needsGit:
		c.move(Ready)
	default:
		c.move(Todo)
	}
}

// addSteps has the caller create steps.
func (c *Change) addSteps(steps ...StepDraft) {
	c.Task.Steps.Total += len(steps)
	c.NewSteps = append(c.NewSteps, steps...)
}

// keepBranch records that the card's branch is ready for steps. The card then names its repository itself,
// so that no change to its profile can part it from their work.
func (c *Change) keepBranch() {
	c.Task.Steps.HasBranch = true
	c.Task.Workspace = c.Policy.WorkspaceOf(c.Task)
}

// StepChanged returns what a change to a step does to its card, or nil if it does nothing.
// The step had the given state and open run before the change.
func StepChanged(before Task, runBefore *Run, step *Change) Action {
	after := step.Task
	if before.Seq == 0 {
		before = Task{} // Its card has counted it, as a step that has yet to start.
	}
	var delta StepCounts
	delta.add(before, -1)
	delta.add(after, 1)
	cost := costWithRun(after, step.Run) - costWithRun(before, runBefore)
	card := step.Whole
	switch {
	case after.Dropped && !card.Steps.Proposed:
		return nil // Its card has dropped the whole plan, and counts none of it.
	case card.Steps.Proposed && before.Seq != 0 && after.Version != before.Version:
	case delta == StepCounts{} && cost == 0 && after.UnpricedRuns == before.UnpricedRuns:
		return nil
	}
	return func(c *Change) error {
		t := &c.Task
		wasComplete := t.StepsAreDone()
		t.Steps.add(before, -1)
		t.Steps.add(after, 1)
		t.Spent += cost
		t.UnpricedRuns += after.UnpricedRuns - before.UnpricedRuns
		t.StartedAt = cmp.Or(t.StartedAt, after.StartedAt)
		t.Untrusted = t.Untrusted || after.Untrusted
		switch {
		case t.Steps.Proposed:
			c.advanceVersion() // An approval is of the plan as the person saw it.
		case t.Status.closed() && before.Status.closed() && !after.Status.closed():
			c.reopen()
		case wasComplete && t.hasOpenSteps():
			c.awaitStepsAgain()
		case t.Status == Todo:
			c.queue()
		}
		return nil
	}
}

// costWithRun returns what a card has cost, including what is known of a run that is still open.
func costWithRun(t Task, run *Run) USD {
	if run != nil && run.Open() && run.CostUSD != nil {
		return t.Spent + *run.CostUSD
	}
	return t.Spent
}

// awaitStepsAgain takes a card back to work when one of its steps is no longer done. A person's own block stays.
func (c *Change) awaitStepsAgain() {
	t := &c.Task
	t.Review.withdrawApproval()
	t.CompletedAt = time.Time{}
	c.enterWork()
	heldByPerson := t.Block.ByPerson || (t.Status == Triage && t.Block.Cause == "")
	if !heldByPerson {
		c.queue()
	}
}

// MayFinishSteps reports whether the card is to get [FinishSteps].
func (t Task) MayFinishSteps() bool {
	return t.StepsAreDone() && t.Stage == StageWork && t.LetsStepsRun()
}

// FinishSteps passes on a card whose steps are all done, and which has no branch to gather their work from.
func FinishSteps(c *Change) error {
	c.Task.Changes = nil
	c.passOn(c.resultOfSteps(false))
	if c.Task.Status == Done {
		c.record(EventCompleted, Detail{Summary: c.Task.Summary, Warning: c.Task.LastWarning})
	} else {
		c.record(EventKind(ReviewRequested), Detail{Summary: c.Task.Summary, Warning: c.Task.LastWarning})
	}
	return nil
}

// maxQuotedSteps is how many steps a card's summary or warning names.
const maxQuotedSteps = 20

// resultOfSteps returns the result of the step that finished last. For a change that is reviewed as a whole,
// the summary says what each step did instead.
func (c *Change) resultOfSteps(isChange bool) workResult {
	last := slices.MaxFunc(c.Steps, func(a, b Task) int {
		return cmp.Or(a.CompletedAt.Compare(b.CompletedAt), cmp.Compare(a.Seq, b.Seq))
	})
	result := workResult{Handoff: last.Handoff}
	if isChange {
		summary := c.Task.Steps.PlanSummary + "\n\n" + listSummaries(c.Steps)
		result.Handoff = Handoff{Summary: strings.TrimSpace(summary), Metadata: last.Metadata}
	}
	warnings := []string{c.Task.LastWarning} // The run that planned the steps may have left one.
	for _, step := range c.Steps {
		if reason := c.whyStepNeedsPerson(step, isChange); reason != "" {
			result.needsPerson = true
			result.reason = cmp.Or(result.reason, "its step "+step.Step+" "+reason)
		}
		result.needsPerson = result.needsPerson || step.Review.NeedsPerson ||
			c.Policy.ProfileOf(step).Review == ReviewAlways
		if step.LastWarning != "" && len(warnings) <= maxQuotedSteps {
			warnings = append(warnings, "in "+step.Step+", "+step.LastWarning)
		}
	}
	result.warning = joinWarnings(warnings...)
	return result
}

// whyStepNeedsPerson returns what keeps a finished step's card from going on by itself, in words that follow
// the step's name. It usually returns "".
func (c *Change) whyStepNeedsPerson(step Task, isChange bool) string {
	// A step may have been completed without landing, or have run before its card's workspace changed.
	sharesWorkspace := step.Attempts > 0 && step.Workspace == Workspace{}
	hasChanges := step.Changes != nil && (step.Changes.Files > 0 || step.Changes.Uncommitted)
	switch reviewer := c.Policy.ProfileOf(step).Reviewer; {
	case sharesWorkspace && isChange && !step.Landing.Landed && (hasChanges || step.Changes == nil),
		sharesWorkspace && !isChange && hasChanges:
		return "is done, but its work is no part of the card's"
	case reviewer != "" && reviewer != c.Policy.reviewerOf(c.Task):
		return "has the reviewer " + reviewer + ", which does not review the card"
	default:
		return ""
	}
}

func listSummaries(steps []Task) string {
	var list strings.Builder
	for _, step := range steps[:min(len(steps), maxQuotedSteps)] {
		summary := text.Truncate(text.SingleLine(cmp.Or(step.Summary, step.Title)), maxDescribedText)
		fmt.Fprintf(&list, "- %s: %s\n", step.Step, summary)
	}
	if more := len(steps) - maxQuotedSteps; more > 0 {
		fmt.Fprintf(&list, "- and %s\n", text.Count(more, "more step"))
	}
	return list.String()
}
