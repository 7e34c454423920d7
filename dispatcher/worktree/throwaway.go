package worktree

import (
	"context"
	"fmt"
	"path/filepath"

	"andon/internal/task"
)

// prepareReview checks out the card's work for a reviewer, and first commits it if the first release has not.
func (j Job) prepareReview(ctx context.Context) error {
	if !isCommitted(j.Previous) {
		c, err := j.open(ctx)
		if err != nil {
			return err
		}
		return c.createThrowaway(ctx, c.tip)
	}
	c, err := j.load(ctx)
	if err != nil {
		return err
	}
	return c.createThrowaway(ctx, j.Previous.Commit)
}

// createThrowaway checks out a commit in a worktree that is on no branch, and runs the setup there.
func (c *card) createThrowaway(ctx context.Context, commit string) error {
	if err := c.removeThrowaway(ctx); err != nil {
		return err
	}
	c.say("checking out %.12s in a throwaway worktree", commit)
	tree := linkedTree{git: c.Git, repository: c.Repository, path: c.Throwaway, confined: c.Confined}
	if err := tree.register(ctx, "--detach", commit); err != nil {
		return fmt.Errorf("git cannot create a worktree: %w", err)
	}
	if err := tree.populate(ctx, commit); err != nil {
		return err
	}
	if !c.HasSetup && c.hook == "" {
		return nil
	}
	if c.HasSetup {
		if err := c.runSetup(filepath.Join(c.Throwaway, c.Subfolder)); err != nil {
			return err
		}
	}
	// The setup and the hook may have changed tracked files.
	if err := c.refreshGuard(ctx); err != nil {
		return err
	}
	tree.git = c.Git
	if err := tree.relink(); err != nil {
		return err
	}
	return tree.runner().run(ctx, "read-tree", "--reset", "-u", commit)
}

func (j Job) removeThrowaway(ctx context.Context) error {
	// Few runs have one, and looking for it in the repository reads a file for each worktree.
	if j.Throwaway == "" || !exists(j.Throwaway) && j.Stage != task.StageReview {
		return nil
	}
	tree := linkedTree{repository: j.Repository, path: j.Throwaway}
	return tree.discard(ctx)
}
