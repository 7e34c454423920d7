package task

import (
	"cmp"

	"andon/internal/text"
)

// Stage is the part of its way that a card has reached. A card passes through work, and then through review and land
// where they apply. Only after its last stage is it done.
type Stage string

// The stages, in order.
const (
	StageWork   Stage = "work"
	StageReview Stage = "review" // A reviewer or a person reads the work.
	StageLand   Stage = "land"   // The work is merged into its base, or waits in a pull request.
)

// PastWork reports whether a card at this stage has work that is finished, unless a review or a landing sends it back.
func (s Stage) PastWork() bool {
	return s == StageReview || s == StageLand
}

const (
	landingLabel   = "Landing"
	reviewingLabel = "Reviewing"
)

// Label returns the card's status for people to read. A card that is queued or running has its stage instead,
// once it is past work.
func (t Task) Label() string {
	moving := t.Status.Queued() || t.Status == Running
	switch {
	case moving && t.Stage == StageLand:
		return landingLabel
	case moving && t.Stage == StageReview:
		return reviewingLabel
	default:
		return text.Capitalize(string(t.Status))
	}
}

// Phrase is like [Task.Label], in a form that can follow "the card is".
func (t Task) Phrase() string {
	switch t.Label() {
	case landingLabel:
		return "landing"
	case reviewingLabel:
		return "with its reviewer"
	default:
		return t.Status.Phrase()
	}
}

// moveAfterRun moves the card according to its run's stage and outcome, and records that outcome.
func (c *Change) moveAfterRun(exit Exit) {
	run := c.Run
	switch {
	case run.Outcome == RunBlocked:
		c.block(run.blockInfo(), c.recordOutcome)
		return
	case run.Outcome == Conflicted, run.Outcome == CheckFailed && run.Stage == StageLand:
		c.sendBackOrGiveUp(*exit.Git)
		return
	case run.Outcome == CheckFailed && !run.HasWorker() && c.Policy.mayReturn(c.Task):
		c.sendBackOrGiveUp(GitResult{Outcome: CheckFailed})
		return
	case run.Outcome == Planned:
		c.adoptPlan()
	case run.Outcome == Prepared:
		c.keepBranch()
		c.resetRetries()
		c.Task.LastError = ""
		c.queue()
	case run.Outcome == ReviewRequested && run.Stage == StageLand:
		c.Task.LastWarning = run.Warning
		c.reviewAgain(run.Summary)
	case run.Outcome.ClaimsSuccess():
		c.finishWork()
	case run.Outcome == OverBudget:
		c.stopAtCostLimit()
	case run.Outcome == Approved:
		c.passReviewer()
	case run.Outcome == ChangesRequested:
		c.failReviewer()
	case run.Outcome == Landed:
		c.markDone(c.Task.Handoff)
	case run.Outcome == Pushed:
		c.resetRetries()
		c.queueAndWait(WaitPullRequest)
	case run.Outcome == Deferred:
		c.Task.Queue = string(c.BaseUpdate.ID)
		c.queueAndWait(WaitBase)
	default:
		c.retryOrGiveUp(exit)
		return
	}
	c.recordOutcome()
}

// workResult is what a card's worker, or its steps, have to show when the work is finished.
type workResult struct {
	Handoff
	warning     string
	needsPerson bool
	// reason says why, if it is Andon that calls for a person.
	reason string
}

// finishWork follows a run of work that has succeeded.
func (c *Change) finishWork() {
	run := c.Run
	result := workResult{Handoff: run.handoff(), warning: run.Warning, needsPerson: run.Outcome == ReviewRequested}
	if run.Purpose == ToGather {
		c.keepBranch()
		result = c.resultOfSteps(true)
		result.warning = joinWarnings(result.warning, run.Warning)
	}
	c.passOn(result)
}

// passOn takes a card whose work is finished to its next stage.
func (c *Change) passOn(result workResult) {
	t := &c.Task
	t.Handoff = result.Handoff
	t.LastError = ""
	t.LastWarning = result.warning
	t.Review.NeedsPerson = t.Review.NeedsPerson || result.needsPerson

	t.Review.Reason = cmp.Or(result.reason, t.Review.Reason)
	if doubt := c.Policy.doubtAbout(*t); doubt != "" {
		c.reviewAgain(doubt)
		return
	}
	unchanged := t.Review.Approved != "" && t.Changes != nil && t.Changes.AsApproved && !t.hasLeftWorkOut()
	if unchanged && !t.Review.NeedsPerson {
		c.deliver()
		return
	}
	t.Conflicts = nil
	t.Review.withdrawApproval()
	reviewer := c.Policy.reviewerOf(*t)
	switch {
	case reviewer == "":
		c.askPersonOrDeliver()
	case t.Changes == nil:
		// A reviewer reads a diff, which only a card in a worktree has.
		c.askPerson()
	default:
		c.enter(StageReview, reviewer)
		c.queue()
	}
}

// askPersonOrDeliver follows the last step before a person's review, which not every card needs.
func (c *Change) askPersonOrDeliver() {
	if c.Task.hasLeftWorkOut() && c.Policy.landModeOfWork(c.Task).Lands() {
		c.Task.Review.Reason = "some of its work is not committed, and would not land"
		c.askPerson()
		return
	}
	if c.Task.hasUntrustedWork() {
		c.Task.Review.Reason = untrustedWork
		c.askPerson()
		return
	}
	if c.Policy.needsPerson(c.Task) {
		c.askPerson()
		return
	}
	c.approveAs("")
	c.deliver()
}

// needsPerson reports whether a person reviews the card's work. A step leaves that to its card,
// unless it has asked for a review of something that the card's branch does not hold back.
func (p *Policy) needsPerson(t Task) bool {
	if t.IsStep() {
		return t.Review.NeedsPerson && t.Changes == nil
	}
	return t.Review.NeedsPerson || p.ProfileOf(t).Review == ReviewAlways
}

// reviewerOf returns the profile that reviews the card's work, or "". A step is reviewed with its card.
func (p *Policy) reviewerOf(t Task) string {
	if t.IsStep() {
		return ""
	}
	return p.ProfileOf(t).Reviewer
}

func (c *Change) askPerson() {
	c.enter(StageReview, "")
	c.move(Review)
}

// deliver queues approved work to land, or marks the card as done if it is not to land.
func (c *Change) deliver() {
	if mode := c.Policy.landModeOfWork(c.Task); mode.Lands() && c.Task.Changes != nil {
		c.queueLanding(mode)
		return
	}
	c.markDone(c.Task.Handoff)
}

// returnToWork queues the card for its worker again. A card with steps gets a new one instead, with the given title.
func (c *Change) returnToWork(fixTitle string) {
	c.enterWork()
	if c.Task.HasSteps() {
		c.addFixStep(fixTitle)
	}
	c.queue()
}

// enterWork starts the stage of work, and forgets the result of any earlier work.
func (c *Change) enterWork() {
	c.enter(StageWork, "")
	c.Task.Handoff = Handoff{}
	c.Task.LastWarning = ""
}

// enter starts a stage. Each stage has all of the card's attempts, so that none is charged for another's failures.
func (c *Change) enter(stage Stage, queue string) {
	c.Task.Stage = stage
	c.Task.Queue = queue
	c.Task.Landing.Wait = ""
	c.resetRetries()
	c.advanceVersion()
}
