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
	if branch == c.Branch {
		return fmt.Errorf("the card's branch %s is also its base: give the card another --branch, or none", branch)
	}
	c.record.BaseBranch, c.record.BaseSetting = branch, c.Base
	return nil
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
