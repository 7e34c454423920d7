package task

import (
	"fmt"
	"slices"

	"andon/internal/text"
)

// Verb names an action that a person can take on a card.
type Verb string

// The verbs, spelled as they are on the command line.
const (
	VerbBlock          Verb = "block"
	VerbUnblock        Verb = "unblock"
	VerbPromote        Verb = "promote"
	VerbComplete       Verb = "complete"
	VerbRequestChanges Verb = "request-changes"
	VerbReclaim        Verb = "reclaim"
	VerbKill           Verb = "kill"
	VerbArchive        Verb = "archive"
	VerbReopen         Verb = "reopen"
	VerbApprove        Verb = "approve"
	VerbLand           Verb = "land"
	VerbResolve        Verb = "resolve"
	VerbAssign         Verb = "assign"
	VerbComment        Verb = "comment"
	VerbHeartbeat      Verb = "heartbeat"
	VerbSchedule       Verb = "schedule"
	VerbReassign       Verb = "reassign"
	VerbRequestReview  Verb = "request-review"
	VerbReopenReview   Verb = "reopen-review"
)

var allowedFrom = map[Verb][]Status{
	VerbBlock:          {Todo, Ready, Running},
	VerbUnblock:        {Blocked},
	VerbPromote:        {Triage, Blocked},
	VerbComplete:       {Triage, Todo, Ready, Running, Blocked, Review},
	VerbRequestChanges: {Review},
	VerbReclaim:        {Running},
	VerbKill:           Statuses,
	VerbArchive:        {Triage, Todo, Ready, Running, Blocked, Review, Done},
	VerbReopen:         {Done, Archived},
	VerbApprove:        {Review},
	VerbLand:           {Done},
	VerbResolve:        {Triage, Blocked},
	VerbAssign:         Statuses,
	VerbComment:        Statuses,
	VerbHeartbeat:      {Running},
	VerbSchedule:       {Todo, Ready, Running, Blocked},
	VerbReassign:       Statuses,
	VerbRequestReview:  {Ready, Running, Blocked},
	VerbReopenReview:   {Review},
}

// Allows reports whether the verb applies to a card that has this status.
func (s Status) Allows(v Verb) bool {
	return slices.Contains(allowedFrom[v], s)
}

// Allows reports whether the verb applies to the card. A few verbs depend on more than its status.
func (t Task) Allows(v Verb) bool {
	switch v {
	case VerbComplete:
		return t.Status.Allows(v) && !t.hasOpenSteps() && !t.hasWorkToGather()
	case VerbReopen:
		return t.Status.Allows(v) && !t.Dropped
	case VerbRequestChanges:
		return t.Status == Review || (t.Stage.PastWork() && t.Status != Running && !t.Status.closed())
	case VerbReopenReview:
		return t.Status == Review || (t.Stage == StageReview && t.Status.Queued())
	case VerbLand:
		return t.Status == Done && t.Changes != nil && !t.Landing.Landed
	case VerbResolve:
		return t.AwaitsResolution()
	default:
		return t.Status.Allows(v)
	}
}

// beginMove is the first step of each action by which a person moves a card. It returns an error if the card's
// status does not allow the verb. Otherwise it ends the card's trial, if there is one, because the card's next run
// no longer decides where the card goes.
func (c *Change) beginMove(v Verb) error {
	if err := c.checkAllows(v); err != nil {
		return err
	}
	c.endTrial(TrialEnd{Failure: fmt.Sprintf("%s chose to %s it", c.Actor, v.phrase()), ByPerson: true})
	return nil
}

// checkAllows returns an error that says what to do instead, unless the verb applies to the card.
func (c *Change) checkAllows(v Verb) error {
	if err := c.checkStepsAllow(v); err != nil {
		return err
	}
	advice := fmt.Sprintf("%s takes a card that is %s", v, text.JoinOr(allowedFrom[v]))
	switch t := c.Task; {
	case t.Allows(v):
		return nil
	case v == VerbUnblock && t.Status == Triage:
		advice = "decide what must change, then promote it with a note"
	case v == VerbUnblock && t.IsScheduled(c.Now):
		advice = fmt.Sprintf("it waits for its time, and `andon schedule %s --at now` starts it sooner", t.ID)
	case v == VerbResolve:
		advice = "resolve takes a card that has stopped on a conflict"
	}
	return c.statusError(v.phrase(), advice)
}

// phrase returns the verb in a form that a card's id can follow.
func (v Verb) phrase() string {
	switch v {
	case VerbRequestChanges:
		return "request changes to"
	case VerbRequestReview:
		return "request a review of"
	case VerbReopenReview:
		return "send back"
	default:
		return string(v)
	}
}

// checkNoStepRuns refuses a verb that promises to leave no worker behind, as only a block stops a card's steps.
func (c *Change) checkNoStepRuns(v Verb) error {
	if running := c.Task.Steps.Running; running > 0 && c.Task.Status == Todo {
		return c.statusError(string(v), text.Count(running, "step")+" would go on running, so block it first")
	}
	return nil
}

// checkStepsAllow explains why a verb does not apply to a step, or to a card with steps.
func (c *Change) checkStepsAllow(v Verb) error {
	switch t := c.Task; {
	case t.Dropped && v == VerbReopen:
		return c.statusError("reopen", "it was taken out of its card's plan, so it cannot run")
	case c.isInProposedPlan() && v != VerbArchive:
		return c.statusError(string(v), fmt.Sprintf("it is part of a plan that waits for approval on %s", t.PartOf))
	case t.IsStep() && v == VerbLand && c.Whole.Status == Archived:
		return c.statusError("land", fmt.Sprintf("its card %s is archived, so reopen that first", t.PartOf))
	case t.Steps.Proposed && v == VerbComplete:
		return c.statusError("complete", "its steps have not run, so approve its plan to start them")
	case t.hasOpenSteps() && v == VerbComplete && !t.Status.closed():
		return c.statusError("complete", fmt.Sprintf("with %s, it must wait for the rest", t.Steps.Describe()))
	case t.hasWorkToGather() && v == VerbComplete && !t.Status.closed():
		return c.statusError("complete", "the work of its steps has yet to be gathered from its branch")
	case t.Steps.Stopped > 0 && t.Status == Todo && (v == VerbUnblock || v == VerbPromote):
		return c.statusError(string(v),
			fmt.Sprintf("%s the step that has stopped, which `andon show %s` names", v, t.ID))
	default:
		return nil
	}
}
