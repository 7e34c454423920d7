package task

import (
	"cmp"
	"slices"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// This file is about plans, by which a worker gives its card steps.

var errPlanOnly = fault.New(fault.Forbidden,
	"this card asks for a plan, and nothing starts before a person approves that: end with plan or block")

// ErrSecondPlan refuses a plan that differs from the one which its run has given.
var ErrSecondPlan = fault.New(fault.Conflict,
	"this run has given another plan already, which stands: put all steps in one")

// ReportPlan records the verdict that some steps are to do the card's work. They are created when the run closes.
// made is how many cards workers have made, or are about to make, below the card's root.
func ReportPlan(summary string, steps []StepDraft, made int) Action {
	return func(c *Change) error {
		switch {
		case c.Run.Stage.PastWork():
			return errReviewerOnly
		case c.Task.IsStep():
			return fault.New(fault.Forbidden,
				"a step cannot plan, because steps do not nest: do the work here, create a card, or block")
		case len(steps) == 0:
			return fault.Field("steps", "a plan needs at least one step, and this one has none: %s",
				text.Truncate(text.SingleLine(cmp.Or(summary, "add them to steps")), maxDescribedText))
		}
		if err := limit.Note.Require("summary", summary); err != nil {
			return err
		}
		steps, err := CleanSteps(steps)
		switch {
		case err != nil:
			return err
		case c.Run.Verdict == Planned && !slices.EqualFunc(steps, c.Plan, StepDraft.doesSameAs):
			return ErrSecondPlan
		case c.Run.Verdict != "":
			return c.checkRepeatedVerdict(Planned)
		}

		for _, step := range steps {
			if err := c.checkPlannedStep(step); err != nil {
				return err
			}
		}
		if err := checkRoomFor(len(steps), made); err != nil {
			return err
		}
		if c.Run.MustReadComments() {
			return ErrUnreadComments
		}
		c.Run.Verdict = Planned
		c.Run.Warning = ""
		c.Run.Summary = summary
		c.Plan = steps
		return nil
	}
}

// checkPlannedStep keeps a worker from giving a step what it could not give to a card that it creates.
func (c *Change) checkPlannedStep(step StepDraft) error {
	// usual is the step as it would be if it set no limits.
	usual := Task{Settings: StepDraft{Settings: Settings{Assignee: step.Assignee}}.inherit(c.Task.Settings)}
	maxRuntime, maxAttempts := c.Policy.MaxRuntimeOf(usual), c.Policy.FailureLimitOf(usual).Attempts
	switch {
	case step.Workspace != Workspace{} || step.Tenant != "" || !step.ScheduledAt.IsZero():
		return fault.Field("steps",
			"step %s: a planned step has its card's workspace, tenant and scheduled_at", step.Name)
	case maxRuntime > 0 && step.MaxRuntime > maxRuntime:
		return fault.Field("steps", "step %s: a plan cannot raise max_runtime above %s",
			step.Name, text.ExactDuration(maxRuntime))
	case step.MaxRetries > maxAttempts:
		return fault.Field("steps", "step %s: a plan cannot raise max_retries above %d", step.Name, maxAttempts)
	case c.Task.AtMostOnce && !step.inherit(c.Task.Settings).AtMostOnce:
		return fault.Field("steps", "step %s: its card runs at most once, and so must it", step.Name)
	default:
		return c.checkCanAssign(cmp.Or(step.Assignee, c.Run.Profile))
	}
}

// adoptPlan gives the card the steps that its run has planned. If the card asked for a plan, a person decides first.
func (c *Change) adoptPlan() {
	t := &c.Task
	steps := slices.Clone(c.Plan)
	for i := range steps {
		steps[i].Planned = true
	}
	t.Steps = StepState{PlanSummary: c.Run.Summary, Proposed: t.Plan || c.Run.Purpose == ToPlan}
	c.addSteps(steps...)
	c.enterWork()
	t.LastError = ""
	t.LastWarning = c.Run.Warning
	c.queue()
}

// approvePlan starts the card's steps. It approves none of their work, nor any edit that the planner has made.
func (c *Change) approvePlan(land bool) error {
	if land {
		return fault.New(fault.Conflict,
			"cannot land %s yet: approving its plan only starts its steps, so leave out --land", c.Task.ID)
	}
	c.Task.Steps.Proposed = false
	c.queue()
	c.record(EventPlanApproved, Detail{})
	return nil
}

// rejectPlan drops all of the card's steps, and has its worker plan again.
func (c *Change) rejectPlan() {
	c.Task.Steps = StepState{}
	c.enterWork()
	c.queue()
}

// maxBypassLinks limits the links that replace a step which is taken out of a plan.
const maxBypassLinks = MaxSteps

// CheckBypass refuses to take a step out of a plan if each of many cards would then have to wait for each of many.
func (c *Change) CheckBypass(parents, children int) error {
	if c.isInProposedPlan() && parents*children > maxBypassLinks {
		return fault.New(fault.Invalid, "cannot remove %s: the %s steps after it would each wait for the %s before it, "+
			"which is more than %s links, so edit it to do nothing instead",
			c.Task.Step, text.Number(children), text.Number(parents), text.Number(maxBypassLinks))
	}
	return nil
}

// IfProposed refuses an action on a step unless its plan still waits for approval. The step's version cannot tell,
// because an approval does not move a step that waits for another.
func IfProposed(action Action) Action {
	return func(c *Change) error {
		if !c.isInProposedPlan() {
			return fault.New(fault.Invalid, "nothing was done, as its plan no longer waits for approval")
		}
		return action(c)
	}
}
