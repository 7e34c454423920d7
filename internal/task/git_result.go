package task

import (
	"cmp"

	"andon/internal/text"
)

// GitResult says how git has ended a run: every landing, and a run of work whose worker could not start for a conflict.
type GitResult struct {
	// Outcome is [Landed], [Pushed], [Conflicted], [CheckFailed], [Deferred] or [LandFailed]. It is [ReviewRequested]
	// if the work is no longer what was approved, and [RunBlocked] if only a person can let it land.
	Outcome Outcome `json:"outcome"`
	// Reason explains the last four of those.
	Reason string `json:"reason,omitempty"`
	// Base is the name of the base branch.
	Base string `json:"base,omitempty"`
	// Commit is the commit by which the card landed. It is empty if the card had no changes.
	Commit    string     `json:"commit,omitempty"`
	Conflicts []Conflict `json:"conflicts,omitempty"`
	// Marked is true if the conflicts were committed to the card's branch, with their markers.
	Marked bool `json:"marked,omitempty"`
	// Check is the result of the check on the merged tree, if that ran.
	Check *CheckResult `json:"check,omitempty"`
	// Trouble is what has deferred the landing.
	Trouble BaseTrouble `json:"trouble,omitzero"`
	// PullRequest is set as soon as the branch has been pushed, even if no pull request could be opened.
	PullRequest PullRequest `json:"pull_request,omitzero"`
}

// fillFromGit describes the result of a run that git has ended.
func (r *Run) fillFromGit(result GitResult) {
	r.Check = result.Check
	switch result.Outcome {
	case Landed:
		r.Summary = describeLanding(result.Base, result.Commit)
	case Pushed:
		r.Summary = "Waits in " + result.PullRequest.URL
	case ReviewRequested:
		r.Summary = result.Reason
	case RunBlocked:
		r.Summary = result.Reason
		r.Cause = privateCause(r.TaskID, result.Reason)
	case Conflicted:
		// What two cards need in order to land is never one fix, so they share no cause.
		r.Error = describeConflicts(result.Conflicts)
		r.Cause = privateCause(r.TaskID, r.Error)
	case CheckFailed:
		r.Error = checkFailedPrefix + " after merging " + result.Base + ": " + result.Check.Error
		r.Cause = causeOfFailure(r.Outcome, r.Error, "", r.TaskID)
	case Deferred:
		r.Error = result.Trouble.Describe() + ": " + text.SingleLine(result.Trouble.Evidence)
		r.Cause = causeOfFailure(r.Outcome, r.Error, "", "")
	default:
		r.Error = landFailedPrefix + ": " + result.Reason
		r.Cause = causeOfFailure(r.Outcome, r.Error, "", "")
	}
}

func describeLanding(base, commit string) string {
	if commit == "" {
		return "It had nothing to add to " + base
	}
	return "Landed in " + base + " as " + ShortCommit(commit)
}

// ShortCommit shortens a commit's id for people to read.
func ShortCommit(commit string) string {
	return commit[:min(len(commit), 10)]
}

// recordGit stores what a run has done to the repository. That holds even if a person has moved the card meanwhile.
func (c *Change) recordGit(exit Exit) {
	t := &c.Task
	run := c.Run
	if run.Check != nil && run.Check.Proof != "" {
		t.Landing.Passed = run.Check.Proof
	}
	switch {
	case run.Stage == StageReview:
	case run.Stage == StageLand && t.Status != Running:
		// The card keeps its approval, and so must keep the changes that were approved for the next landing to verify.
	case run.Changes != nil && run.Changes.Known():
		c.recordChanges(run.Changes, exit.Committed.Markers)
	case run.Stage == StageWork && !t.Stage.PastWork() && run.Outcome.ClaimsSuccess():
		t.Changes = nil // The card's workspace is not a worktree, or no longer one.
	}
	if exit.Git != nil {
		c.recordGitResult(*exit.Git)
	}
}

func (c *Change) recordChanges(changes *WorktreeChanges, markers []string) {
	t := &c.Task
	if c.Run.Stage == StageLand && t.Changes != nil && len(t.Changes.Carried) > 0 {
		// What was left out of the diff that the person saw may be in the new one.
		t.Review.Seen = ""
	}
	if c.hasUnseenChangeOfBase(changes) {
		t.Review.NeedsPerson = true
		t.Review.Reason = "its base has been changed, and its work began on " + text.Quote(t.Changes.BaseBranch)
	}
	t.Changes = changes
	t.Landing.Landed = false
	t.Conflicts = unresolved(t.Conflicts, markers)
	c.advanceVersion()
}

// hasUnseenChangeOfBase reports whether a run has moved the card's branch to another base, in which all of the old one
// would then land. An edit of the base clears [ReviewState.Seen], so that tells whether a person has decided since.
func (c *Change) hasUnseenChangeOfBase(changes *WorktreeChanges) bool {
	t, old := c.Task, c.Task.Changes
	if old == nil || old.FromFirstRelease() || t.IsStep() || !c.Policy.landModeOfWork(t).Lands() {
		return false
	}
	return old.Branch == changes.Branch && old.BaseBranch != changes.BaseBranch && t.Review.Seen != old.Commit
}

func (c *Change) recordGitResult(result GitResult) {
	t := &c.Task
	if result.PullRequest.Pushed != "" {
		t.Landing.PullRequest = result.PullRequest
	}
	switch result.Outcome {
	case Conflicted:
		t.Conflicts = result.Conflicts
	case Landed:
		c.recordLanded(c.Run.Base, result.Commit)
	case Pushed:
		c.BaseUpdate = &BaseUpdate{ID: c.Run.Base}
	case Deferred:
		// A run of work has no base of its own, and is deferred only if it cannot fetch the remote's.
		id := cmp.Or(c.Run.Base, NewBaseID(result.Trouble.Repository, result.Trouble.Branch).landedBy(LandPR))
		c.BaseUpdate = &BaseUpdate{ID: id, Trouble: &result.Trouble}
	}
}

func (c *Change) recordLanded(base BaseID, commit string) {
	c.Task.Landing.Landed = true
	c.Task.Landing.Commit = commit
	c.BaseUpdate = &BaseUpdate{ID: base, Moved: commit != ""}
}
