package worktree

import (
	"context"
	"errors"
	"path/filepath"

	"andon/internal/task"
)

// Check commits what the worker has left, and runs the profile's check on that commit.
func (j Job) Check(ctx context.Context) (task.CheckResult, error) {
	c, err := j.load(ctx)
	if err != nil {
		return task.CheckResult{}, err
	}
	if !c.isWhole() {
		return task.CheckResult{}, task.ErrNoWorktree // A new one would lack the work that is to be checked.
	}
	if err := c.settle(ctx); err != nil {
		return task.CheckResult{}, err
	}
	if c.record.Replaced {
		return task.CheckResult{}, task.ErrNoWorktree
	}
	result, err := c.check(ctx)
	if isSetupError(err) && ctx.Err() == nil {
		// Only a setup that failed on a conflict is left until now, and the worker's resolution has not fixed it.
		return task.CheckResult{Error: err.Error()}, nil
	}
	return result, err
}

// check runs the check on exactly the files of the card's tip. The worktree must be settled.
func (c *card) check(ctx context.Context) (task.CheckResult, error) {
	markers, err := c.markers(ctx)
	if err != nil {
		return task.CheckResult{}, err
	}
	if len(markers) > 0 {
		message := task.DescribeMarkers(pathsIn(markers))
		return task.CheckResult{Error: message, Output: message}, nil
	}
	if warning := c.warning(); len(c.record.Withheld) > 0 {
		c.say("%s; the check runs in a new worktree, without them", warning)
		result, err := c.checkAt(ctx, c.tip)
		if !result.Passed {
			result.Output += "\nThe check ran without what is " + warning + ".\n"
		}
		return result, err
	}
	if err := c.setUp(ctx); err != nil {
		return task.CheckResult{}, err
	}
	var result task.CheckResult
	err = c.runCommand(ctx, func(dir string) (err error) {
		result, err = c.Commands.Check(dir)
		return err
	})
	if err != nil {
		return result, err
	}
	return c.addProof(ctx, result, c.tip)
}

// checkAt runs the check on any commit, in a throwaway worktree.
func (c *card) checkAt(ctx context.Context, commit string) (task.CheckResult, error) {
	if err := c.createThrowaway(ctx, commit); err != nil {
		return task.CheckResult{}, errors.Join(err, c.removeThrowaway(ctx))
	}
	result, err := c.Commands.Check(filepath.Join(c.Throwaway, c.Subfolder))
	if err != nil {
		return result, err // Finish removes the worktree.
	}
	if err := c.removeThrowaway(ctx); err != nil {
		return result, err
	}
	if err := c.refreshGuard(ctx); err != nil {
		return result, err
	}
	return c.addProof(ctx, result, commit)
}

func (c *card) addProof(ctx context.Context, result task.CheckResult, commit string) (task.CheckResult, error) {
	if !result.Passed {
		return result, nil
	}
	tree, err := c.repo().treeOf(ctx, commit)
	if err != nil {
		return task.CheckResult{}, err
	}
	result.Proof = c.Proof(tree)
	return result, nil
}

// setupError is the failure of the profile's setup, or its being stopped.
type setupError struct {
	error
}

func (e *setupError) Unwrap() error {
	return e.error
}

func isSetupError(err error) bool {
	return errors.As(err, new(*setupError))
}

func (c *card) runSetup(dir string) error {
	if err := c.Commands.Setup(dir); err != nil {
		return &setupError{err}
	}
	return nil
}

// setUp runs the setup in the card's worktree, until it has succeeded there once.
func (c *card) setUp(ctx context.Context) error {
	if !c.HasSetup || c.record.SetUp {
		return nil
	}
	return c.runCommand(ctx, func(dir string) error {
		err := c.runSetup(dir)
		c.record.SetUp = err == nil
		return err
	})
}
