package worktree

import (
	"context"
	"fmt"
	"slices"

	"andon/internal/task"
)

// Finish commits what a run has left, and describes the card's work. All of the run's processes must have ended.
// It can be repeated, and cut short at any point. An error means that the work may not be on the card's branch.
func (j Job) Finish(ctx context.Context) (finished Finished, err error) {
	err = j.afterRun(ctx, func(c *card) (err error) {
		finished, err = c.describe(ctx)
		return err
	})
	return finished, err
}

// Tidy is [Job.Finish] for a run after which nobody needs the description.
func (j Job) Tidy(ctx context.Context) error {
	return j.afterRun(ctx, func(*card) error { return nil })
}

// afterRun clears up after a run. Unless that was a review, it then runs a step while it still has the worktree's lock.
func (j Job) afterRun(ctx context.Context, step func(*card) error) error {
	if j.Stage == task.StageReview {
		return j.removeThrowaway(ctx)
	}
	if err := j.removeThrowaway(ctx); err != nil {
		j.say("the throwaway worktree could not be removed: %v", err) // The card's work matters more.
	}
	unlock, err := lockWorktree(ctx, j.Worktree)
	if err != nil {
		return err
	}
	defer unlock()
	c, err := j.load(ctx)
	if err != nil {
		return err
	}
	if c.baseBranch() == "" {
		// The first release's work must be committed even if the repository has no branch that could be its base.
		_ = c.resolveBase(ctx)
	}
	if err := c.noteStart(ctx); err != nil {
		return err
	}
	if c.isWhole() {
		err = c.settle(ctx)
	} else {
		err = c.settleWithoutFiles(ctx)
	}
	if err != nil {
		return fmt.Errorf("the work in %s could not be committed: %w", c.Worktree, err)
	}
	return step(c)
}

func (c *card) describe(ctx context.Context, warnings ...string) (Finished, error) {
	if c.tip == "" {
		return Finished{Missing: true}, nil
	}
	changes, err := c.changes(ctx)
	if err != nil {
		return Finished{}, err
	}
	markers, err := c.markers(ctx)
	if err != nil {
		return Finished{}, err
	}
	stashed := c.stashWarnings(ctx)
	changes.Uncommitted = changes.Uncommitted || len(stashed) > 0
	return Finished{
		Changes: changes,
		Warning: c.warning(slices.Concat(stashed, warnings)...),
		Markers: pathsIn(markers),
		Missing: !c.isWhole() || c.record.Replaced,
	}, nil
}

// settleWithoutFiles clears away a worktree that is not whole, because a half-registered one breaks git for other
// cards. It finds the card's tip if the card has ever had a whole one.
func (c *card) settleWithoutFiles(ctx context.Context) error {
	hasRun := c.Previous != nil || c.record.Phase != "" && c.record.Phase != creating
	if c.record.Phase != "" {
		if err := c.discardRemains(ctx); err != nil {
			return err
		}
	}
	c.record.Withheld = nil
	if !hasRun || c.record.Unused {
		return nil
	}
	var err error
	c.tip, err = c.lastTip(ctx)
	return err
}
