package worktree

import (
	"context"
	"fmt"
	"os"
	"slices"

	"andon/internal/task"
)

// Prepare gets the workspace ready for a worker or a reviewer. A result ends the run before that starts.
func (j Job) Prepare(ctx context.Context) (*task.GitResult, error) {
	if j.Stage == task.StageReview {
		return nil, j.prepareReview(ctx)
	}
	if err := waitForVisitors(ctx, j.Worktree); err != nil {
		return nil, err
	}
	c, err := j.load(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.resolveBase(ctx); err != nil {
		return nil, err
	}
	if c.Branch == c.baseBranch() {
		return nil, fmt.Errorf(
			"the card's branch %s is also its base: give the card another --branch, or none", c.Branch)
	}
	base, trouble, err := c.baseTip(ctx, c.baseBranch())
	if err != nil {
		return nil, err
	}
	if trouble != nil {
		return &task.GitResult{
			Outcome: task.Deferred, Reason: trouble.Evidence, Base: c.baseBranch(), Trouble: *trouble,
		}, nil
	}
	if base == "" && c.PartOf != "" {
		return nil, errCardsBranchGone(c.baseBranch())
	}
	if base == "" {
		return nil, c.errNoBase()
	}
	if err := c.openForWork(ctx, base); err != nil {
		return nil, err
	}

	markers, err := c.applyChoices(ctx)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(markers, c.isUntold) {
		// The worker must be told of these, and only a new run's context can tell it.
		return new(merged{Conflicts: markers, Marked: true}.result(c.baseBranch())), nil
	}
	result, err := c.mergeBaseAndParents(ctx, base, len(markers) > 0)
	if err != nil {
		return nil, err
	}
	if len(result.Conflicts) > 0 {
		return new(result.result(c.baseBranch())), nil
	}
	if err := c.checkSubfolder(); err != nil {
		return nil, err
	}
	err = c.setUp(ctx)
	if isSetupError(err) && len(markers) > 0 && ctx.Err() == nil {
		c.say("the setup may have failed on the conflict, so it runs again once that is resolved")
		return nil, nil
	}
	return nil, err
}

// isUntold reports whether a conflict is missing from those that this run's worker is asked to resolve.
func (j Job) isUntold(conflict task.Conflict) bool {
	return !slices.ContainsFunc(j.Conflicts, func(told task.Conflict) bool {
		return told.Path == conflict.Path && told.Keep == ""
	})
}

// openForWork leaves the card with a settled worktree that is on its branch.
func (c *card) openForWork(ctx context.Context, base string) error {
	for _, s := range c.untrusted {
		name := s.Key
		if name == hookKey {
			name = "the post-checkout hook"
		}
		c.say("ignoring %s, which has changed since this card's or a parent's worktree was created", name)
	}
	c.record.Rescued = nil
	if err := c.createAndSettle(ctx, base); err != nil {
		return err
	}
	c.record.Replaced = false // The run is given a whole worktree, whatever happened before it.
	if c.detached() {
		return c.reclaimBranch(ctx)
	}
	return nil
}

// mergeBaseAndParents merges what is new in the base and the parents, after any work of steps that has been lost.
func (c *card) mergeBaseAndParents(ctx context.Context, base string, hasMarkers bool) (merged, error) {
	landed, unlanded, err := c.splitParents(ctx, base)
	if err != nil {
		return merged{}, err
	}
	// While markers wait for a worker, a busy base must not use up the card's rounds before one has seen them.
	needsBase := !hasMarkers || slices.ContainsFunc(landed, func(parent task.ParentWork) bool {
		isIn, _ := c.repo().contains(ctx, c.tip, parent.Changes.Commit)
		return !isIn
	})
	plan := mergePlan{tip: c.tip, mark: c.MarkConflicts}
	if err := c.planLostSteps(ctx, &plan); err != nil {
		return merged{}, err
	}
	if needsBase && !c.keepsItsStart() {
		if err := c.planAndLog(ctx, &plan, base, c.baseBranch()); err != nil {
			return merged{}, err
		}
	}
	for _, parent := range unlanded {
		commit, err := c.parentCommit(ctx, parent)
		if err != nil {
			return merged{}, err
		}
		if commit == "" {
			continue
		}
		if err := c.planAndLog(ctx, &plan, commit, string(parent.Card)); err != nil {
			return merged{}, err
		}
	}
	if err := c.save(); err != nil {
		return merged{}, err
	}
	result, err := c.applyPlan(ctx, plan)
	if err == nil && result.Marked {
		result.Conflicts, err = c.markers(ctx)
	}
	return result, err
}

// planAndLog says in the log what a merge takes in.
func (c *card) planAndLog(ctx context.Context, plan *mergePlan, commit, with string) error {
	before := plan.tip
	if before == commit {
		return nil
	}
	err := c.planMerge(ctx, plan, commit, with)
	if plan.tip != before {
		c.say("merging %s", with)
	}
	return err
}

func (c *card) checkSubfolder() error {
	if info, err := os.Stat(c.Workspace()); err != nil || !info.IsDir() {
		return c.errNoSubfolder(c.Branch)
	}
	return nil
}

func (c *card) errNoSubfolder(branch string) error {
	return fmt.Errorf("the branch %s has no folder %s: commit a file in it to %s, or name another workspace",
		branch, c.Subfolder, c.baseBranch())
}

func (c *card) errNoBase() error {
	return fmt.Errorf("the repository %s has no branch %s to start from: "+
		"create it, or name another with --base or the profile's base", c.sourceName(), c.baseBranch())
}
