package worktree

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"andon/internal/task"
)

// baseBranch returns the name of the branch that the card starts from and lands in.
func (c *card) baseBranch() string {
	return c.record.BaseBranch
}

// resolveBase decides which branch the base setting stands for. The answer sticks until the setting changes.
func (c *card) resolveBase(ctx context.Context) error {
	branch := c.record.BaseBranch
	var err error
	switch {
	case c.Base != "" && c.Base != task.CheckedOutBranch:
		branch = c.Base
	case branch != "" && c.record.BaseSetting == c.Base && !c.record.Unused:
	case c.Base == task.CheckedOutBranch:
		branch, err = c.checkedOutBranch(ctx)
	default:
		branch, err = c.defaultBranch(ctx)
	}
	if err != nil {
		return err
	}
	c.record.BaseBranch, c.record.BaseSetting = branch, c.Base
	c.keepOff(branch)
	return nil
}

// keepOff makes a card give up its branch if that is a base, which only a landing may move.
// The first release let a card work there.
func (c *card) keepOff(base string) {
	if c.Branch == base {
		c.record.Detached = true
	}
}

// defaultBranch returns the branch that origin/HEAD names, else main, else master, else the one that is checked out.
func (c *card) defaultBranch(ctx context.Context) (string, error) {
	remote := "refs/remotes/" + cmp.Or(c.Forge.Remote, "origin") + "/"
	target, err := c.repo().targetOf(ctx, remote+"HEAD")
	if err != nil {
		return "", err
	}
	for _, branch := range []string{strings.TrimPrefix(target, remote), "main", "master"} {
		if branch == "" {
			continue
		}
		commit, err := c.repo().firstCommit(ctx, branchRef(branch), baseRef(c.LandMode, c.Forge, branch))
		if commit != "" || err != nil {
			return branch, err
		}
	}
	return c.checkedOutBranch(ctx)
}

func (c *card) checkedOutBranch(ctx context.Context) (string, error) {
	git := c.repo()
	if isFolder(c.Source) {
		git = c.at(c.Source)
	}
	target, err := git.targetOf(ctx, "HEAD")
	if err != nil {
		return "", err
	}
	if target == "" {
		return "", fmt.Errorf("no branch is checked out in %s, so the card has no base: "+
			"check one out, or name one with --base or the profile's base", c.sourceName())
	}
	commit, err := git.commitOf(ctx, target)
	if err != nil {
		return "", err
	}
	branch := strings.TrimPrefix(target, branchRef(""))
	if commit == "" {
		return "", fmt.Errorf("the repository %s has no commit to start from on %s: "+
			"create one, or name another branch with --base or the profile's base", c.sourceName(), branch)
	}
	return branch, nil
}

func (c *card) sourceName() string {
	return cmp.Or(c.Source, ownersCheckout(c.Repository))
}

// knownBaseTip returns the base's commit without fetching it, or "" if there is no base.
func (c *card) knownBaseTip(ctx context.Context) (string, error) {
	if c.baseBranch() == "" {
		return "", nil
	}
	return c.repo().firstCommit(ctx, baseRef(c.LandMode, c.Forge, c.baseBranch()), branchRef(c.baseBranch()))
}

// keepsItsStart reports whether the card's branch existed before the card and is used as it is, without the base.
func (c *card) keepsItsStart() bool {
	return c.record.Start != "" && c.Base == "" && !c.LandMode.Lands() && c.Stage != task.StageLand
}

// noteStart notes where the card's branch was before the card, or where the first release started it.
func (c *card) noteStart(ctx context.Context) (err error) {
	switch {
	case c.record.Start != "":
	case c.Previous != nil && c.Previous.FromFirstRelease():
		c.record.Start, err = c.startInFirstRelease(ctx)
	case c.Previous == nil && c.record.Phase == "" && !c.hasOwnBranch():
		c.record.Start, err = c.repo().commitOf(ctx, branchRef(c.Branch))
	}
	return err
}

// startInFirstRelease returns the commit that the card started from, or "" if its own branch started in the base.
func (c *card) startInFirstRelease(ctx context.Context) (string, error) {
	start, err := c.repo().firstCommit(ctx, c.Previous.Base)
	if err != nil || start == "" || !c.hasOwnBranch() {
		return start, err
	}
	base, err := c.knownBaseTip(ctx)
	if err != nil || base == "" {
		return start, err
	}
	if inBase, err := c.repo().contains(ctx, base, start); inBase || err != nil {
		return "", err
	}
	return start, nil
}

// hasOwnBranch reports whether the branch is the one that Andon names after the card, and so has nobody else's work.
func (j Job) hasOwnBranch() bool {
	return task.OwnerOfBranch(j.Branch) == j.Card
}
