package task

import (
	"time"

	"andon/internal/fault"
	"andon/internal/text"
)

// maxReturns is how often conflicts and failed checks may send a card back to work. The next time, it is blocked.
const maxReturns = 3

// Landing is how far a card's work has come on its way into the base.
type Landing struct {
	// Mode is set once the card is to land, by its profile or on a person's request.
	Mode LandMode
	// Wait is [WaitBase] or [WaitPullRequest] while a ready card waits for one of those. It is usually empty.
	Wait WaitReason
	// Returns counts the conflicts and failed checks that have sent the card back since a person last released it.
	Returns int
	// Passed is the [CheckResult.Proof] of the latest check that the card passed.
	Passed string
	// Landed is true if the card's work is in its base.
	Landed bool
	// Commit is the commit by which the card last landed. It is empty if the card had no changes.
	Commit      string
	PullRequest PullRequest
}

// LandModeOf returns how a card lands once its work is approved.
func (p *Policy) LandModeOf(t Task) LandMode {
	hasWorktree := p.WorkspaceOf(t).Kind == Worktree
	if t.Stage.PastWork() {
		hasWorktree = t.Changes != nil
	}
	if !hasWorktree {
		return LandNone
	}
	return p.landModeOfWork(t)
}

// landModeOfWork is [Policy.LandModeOf] for a card that is known to have a worktree.
func (p *Policy) landModeOfWork(t Task) LandMode {
	switch mode := p.ProfileOf(t).Land; {
	case t.IsStep():
		return LandMerge // It lands in its card's branch.
	case mode.Lands():
		return mode
	case t.Landing.Mode == LandMerge: // A pull request would need the profile's forge.
		return LandMerge
	default:
		return LandNone
	}
}

// LandsOnRequest reports whether a card is to land although its profile has land: none, as after [Land].
func (p *Policy) LandsOnRequest(t Task) bool {
	return p.LandModeOf(t).Lands() && !t.IsStep() && !p.ProfileOf(t).Land.Lands()
}

// Land queues a done card to land, whatever its profile says. It does nothing to one that has landed or is landing.
func Land(c *Change) error {
	t := &c.Task
	underWay := t.Stage == StageLand && (t.Status.Queued() || t.Status == Running)
	if underWay || (t.Status == Done && t.Landing.Landed) {
		return nil
	}
	if t.Status == Review {
		return c.statusError("land", "approve it with --land")
	}
	if t.Status == Done {
		if err := c.requestLanding(); err != nil {
			return err
		}
	}
	if err := c.beginMove(VerbLand); err != nil {
		return err
	}
	if err := c.checkBaseIsCurrent(); err != nil {
		return err
	}
	c.recordDecision()
	c.approveAs(c.Actor)
	c.deliver()
	c.record(EventLandRequested, Detail{Commit: t.Review.Approved})
	return nil
}

// requestLanding has the card land after its approval, even if its profile does not ask for that.
func (c *Change) requestLanding() error {
	if c.Task.Changes == nil {
		return fault.New(fault.Conflict,
			"cannot land %s: only work that was done in a worktree can land, and this card has none", c.Task.ID)
	}
	c.Task.Landing.Mode = LandMerge
	c.Task.Landing.Mode = c.Policy.landModeOfWork(c.Task) // It is a pull request if the profile says so.

	c.Task.Stage = StageReview // A card that a person has completed is still at the stage of work.
	return nil
}

// checkBaseIsCurrent refuses to land a card whose base was edited after its work had been compared with another.
func (c *Change) checkBaseIsCurrent() error {
	t := c.Task
	if t.Base == "" || t.Changes.isBasedOn(t.Base) {
		return nil
	}
	return fault.New(fault.Conflict,
		"cannot land %s in %s, as its work was done on %s: send it back to work, or edit its base back",
		t.ID, text.Quote(t.Base), text.Quote(t.Changes.BaseBranch))
}

func (c *Change) queueLanding(mode LandMode) {
	t := &c.Task
	t.Landing.Mode = mode
	t.CompletedAt = time.Time{}
	c.enter(StageLand, string(c.Policy.baseIDOf(*t).landedBy(mode)))
	c.queue()
}

// queueAndWait queues the card, but keeps it from being claimed until the wait has ended.
func (c *Change) queueAndWait(reason WaitReason) {
	c.Task.LastError = ""
	c.queue()
	if c.Task.Status == Ready {
		c.Task.Landing.Wait = reason
	} else {
		c.endWait()
	}
}

// MustLandFirst reports whether a parent has work that has yet to land in the base that its child is to be merged into.
// A pull request needs no such order, because the forge shows all that it would merge.
func (p *Policy) MustLandFirst(parent, child Task) bool {
	if !parent.Finished() || parent.Landing.Landed || parent.Changes == nil || child.Changes == nil {
		return false
	}
	if p.LandModeOf(child) == LandPR {
		return false
	}
	if parent.Changes.FromFirstRelease() || child.Changes.FromFirstRelease() {
		return p.WorkspaceOf(parent) == p.WorkspaceOf(child)
	}
	return p.baseIDOf(parent) == p.baseIDOf(child)
}

// LandBefore queues a parent to land, because its child is about to. Work that no approval covers goes to a person.
func LandBefore(child Task) Action {
	return func(c *Change) error {
		if err := c.requestLanding(); err != nil {
			return err
		}
		t := &c.Task
		switch {
		case t.Review.ApprovedBy != "" && t.Review.Approved == t.reviewableCommit():
			c.deliver()
		case approvalCovers(child, *t):
			c.approveAs(child.Review.ApprovedBy)
			t.Review.ApprovedAt = child.Review.ApprovedAt
			c.deliver()
		default:
			t.CompletedAt = time.Time{}
			c.reviewAgain("its child " + string(child.ID) + " cannot land until this work has")
		}
		note := "its child " + string(child.ID) + " needs it"
		c.record(EventLandRequested, Detail{Commit: t.Review.Approved, Note: note})
		return nil
	}
}

// approvalCovers reports whether a child's approval lets a parent land. The child must have been built on the parent's
// work as it stands. A person's approval covers the parent as it was at that time. Without a person, the parent must
// have passed its own stages with all of its work, and not have been completed by hand.
func approvalCovers(child, parent Task) bool {
	commit := parent.reviewableCommit()
	switch {
	case parent.hasUntrustedWork():
		return false
	case parent.Review.Approved != "" && parent.Review.Approved != commit:
		return false // It has been edited by hand since its review.
	case commit != "" && parent.Changes.Files > 0 && child.Changes.Parents[parent.ID] != commit:
		return false
	case child.Review.ApprovedBy != "":
		return !parent.CompletedAt.After(child.Review.ApprovedAt)
	default:
		return parent.Review.Approved == commit && !parent.hasLeftWorkOut()
	}
}

// mayReturn reports whether a conflict or a failed check would go back to the card's worker.
// A script would only do the same again.
func (p *Policy) mayReturn(t Task) bool {
	return t.Landing.Returns < maxReturns && p.ProfileOf(t).Completion != CompleteByExit
}

// sendBackOrGiveUp follows a conflict, or a check that failed on the merged tree. Neither is the worker's fault,
// so neither is charged. Either way, it records the run's outcome.
func (c *Change) sendBackOrGiveUp(result GitResult) {
	t := &c.Task
	t.LastError = c.Run.Error
	t.LastOutcome = c.Run.Outcome
	if !result.Marked && (result.Outcome == Conflicted || !c.Policy.mayReturn(*t)) {
		c.giveUp()
		return
	}
	t.Landing.Returns++
	switch {
	case t.Stage != StageLand && !t.HasSteps():
		c.queue()
	case result.Outcome == Conflicted:
		c.returnToWork(fixConflict)
	default:
		c.returnToWork(fixCheck)
	}
	c.recordOutcome()
}
