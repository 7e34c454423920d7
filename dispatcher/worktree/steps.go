package worktree

import (
	"context"
	"fmt"
	"slices"
)

// planLostSteps merges back the work of any finished step that the card's branch no longer has. The branch is not
// checked out while steps land there, so git lets a person delete or move it.
func (c *card) planLostSteps(ctx context.Context, plan *mergePlan) error {
	if c.hasAllSteps(ctx, plan.tip) {
		return nil
	}
	// A later step's commit usually has the earlier ones.
	for _, step := range slices.Backward(c.Steps) {
		commit, err := c.repo().commitOf(ctx, step.Commit)
		if err != nil {
			return err
		}
		if commit == "" {
			return fmt.Errorf("the work of the step %s is no longer in the repository: reopen that step", step.Step)
		}
		isIn, err := c.hasWorkOf(ctx, plan.tip, commit, commit)
		if err == nil && !isIn {
			err = c.planAndLog(ctx, plan, commit, "the step "+step.Step)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// hasAllSteps takes one call of git, however many steps there are. It reports false if a commit is missing.
func (c *card) hasAllSteps(ctx context.Context, tip string) bool {
	if len(c.Steps) == 0 {
		return true
	}
	args := []string{"rev-list", "--max-count=1", "^" + tip}
	for _, step := range c.Steps {
		args = append(args, step.Commit)
	}
	lacking, err := c.repo().output(ctx, args...)
	return lacking == "" && err == nil
}

func errCardsBranchGone(branch string) error {
	return fmt.Errorf("its card's branch %s no longer exists: create it again from the card's base, "+
		"and Andon will bring back the work of the finished steps", branch)
}
