package worktree

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"andon/internal/task"
)

// claimBranch makes sure that no other worktree has the card's branch checked out. A card that only has to be landed
// or reviewed does not need its branch, and does without if another card uses it.
func (c *card) claimBranch(ctx context.Context) error {
	if c.detached() {
		return nil
	}
	holder, err := c.holderOf(ctx, c.Branch)
	if err != nil || holder == "" {
		return err
	}
	// What another card adds to the branch is that card's, but what a person adds is meant for this one.
	if c.Stage != task.StageWork && c.Previous != nil && c.Previous.Known() && c.isCardsWorktree(holder) {
		c.record.Detached, c.record.Tip = true, c.Previous.Commit
		return nil
	}
	return c.takeBranchFrom(ctx, holder)
}

// reclaimBranch takes back the branch that the card gave up before it was reopened.
func (c *card) reclaimBranch(ctx context.Context) error {
	holder, err := c.holderOf(ctx, c.Branch)
	if err != nil {
		return err
	}
	if holder != "" {
		if err := c.takeBranchFrom(ctx, holder); err != nil {
			return err
		}
	}
	c.record.Detached = false
	return c.commitWork(ctx)
}

// holderOf returns the path of another worktree that has a branch checked out, or "".
func (c *card) holderOf(ctx context.Context, branch string) (string, error) {
	var lines []string
	err := withLock(ctx, c.Repository, func() (err error) {
		lines, err = c.tree.worktreeCommand(ctx, "list", "--porcelain", "-z")
		return err
	})
	var path string
	for _, line := range lines {
		if rest, found := strings.CutPrefix(line, "worktree "); found {
			path = rest
		}
		if line == "branch "+branchRef(branch) && path != realPath(c.Worktree) {
			return path, err
		}
	}
	return "", err
}

// takeBranchFrom makes a finished card give up the branch, or this card if its workspace has changed.
func (c *card) takeBranchFrom(ctx context.Context, holder string) error {
	hasMoved := !exists(holder) && isFolder(c.sibling(holder))
	if holder != realPath(c.sibling(holder)) && !hasMoved {
		advice := "switch to another branch there"
		if c.Stage == task.StageWork {
			advice += ", or give the card another --branch"
		}
		return fmt.Errorf("the branch %s is checked out in %s: %s", c.Branch, holder, advice)
	}
	owner := ownerOfWorktree(holder)
	if owner != c.Card && !slices.Contains(c.FinishedCards, owner) {
		return task.BranchTakenError(c.Branch, owner)
	}
	c.say("taking over the branch %s from %s", c.Branch, owner)
	return c.makeGiveUp(ctx, holder, c.Branch)
}

// freeBase has a step's card give up its branch, so that the step can land there without touching the card's files.
// The card takes the branch back when it gathers its steps' work.
func (c *card) freeBase(ctx context.Context) error {
	if c.PartOf == "" {
		return nil
	}
	holder, err := c.holderOf(ctx, c.baseBranch())
	if err != nil || ownerOfWorktree(holder) != c.PartOf {
		return err
	}
	return c.makeGiveUp(ctx, holder, c.baseBranch())
}

// makeGiveUp has the card whose worktree is at a path give up a branch.
func (c *card) makeGiveUp(ctx context.Context, holder, branch string) error {
	owner := ownerOfWorktree(holder)
	other := task.GitJob{Card: owner, Title: "Work of " + string(owner), Branch: branch, Confined: c.Confined}
	other.Worktree = c.sibling(holder)
	return c.visit(ctx, other, func(other *card) error { return other.giveUpBranch(ctx) })
}

// ownerOfWorktree returns the id with which the name of a card's worktree starts.
func ownerOfWorktree(path string) task.ID {
	id, _, _ := strings.Cut(filepath.Base(path), "-")
	return task.ID(id)
}

// sibling returns where another card's worktree is now. The data folder may have been moved since its path was stored.
func (j Job) sibling(worktree string) string {
	if worktree == "" {
		return ""
	}
	return filepath.Join(filepath.Dir(j.Worktree), filepath.Base(worktree))
}

// giveUpBranch leaves the card at its tip, without its branch.
func (c *card) giveUpBranch(ctx context.Context) error {
	if !c.isWhole() {
		if err := c.discardRemains(ctx); err != nil {
			return err
		}
		c.record.Detached, c.record.Tip = true, c.tip
		return c.savePhase(creating)
	}
	c.record.Detached = true
	if err := c.save(); err != nil {
		return err
	}
	return c.pointAt(ctx, c.tip)
}

// visit settles the worktree of a finished card, if it has one, and then runs a step on that card.
// Several cards may visit the same one at once.
func (c *card) visit(ctx context.Context, job task.GitJob, step func(*card) error) error {
	job.Stage, job.Location = task.StageWork, c.Location
	unlock, err := lockWorktree(ctx, job.Worktree)
	if err != nil {
		return err
	}
	defer unlock()
	other, err := Job{GitJob: job, Git: c.Git}.load(ctx)
	if err != nil {
		return err
	}
	other.keepOff(c.baseBranch())
	if other.isWhole() {
		err = other.settle(ctx)
	} else {
		other.tip, err = other.lastTip(ctx)
	}
	if err != nil {
		return fmt.Errorf("the work of %s cannot be committed: %w", job.Card, err)
	}
	return step(other)
}
