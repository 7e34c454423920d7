package worktree

import (
	"context"
	"fmt"

	"andon/internal/task"
)

// parentCommit returns the commit that has a parent's work, or "" if the parent worked in another repository.
func (c *card) parentCommit(ctx context.Context, parent task.ParentWork) (string, error) {
	repository := parent.Changes.Repository
	if parent.Changes.FromFirstRelease() {
		// A workspace that is no repository any more is not this one.
		location, _ := c.Locate(ctx, parent.Source)
		repository = location.Repository
	}
	if repository != c.Repository {
		return "", ctx.Err()
	}
	revision := c.recordedCommitOf(parent)
	if revision == "" {
		var err error
		if revision, err = c.commitParent(ctx, parent); err != nil {
			return "", err
		}
	}
	commit, err := c.repo().firstCommit(ctx, revision)
	if commit == "" && err == nil {
		return "", fmt.Errorf("the work of the parent %s is no longer in the repository: "+
			"restore its branch %s, run it again, or unlink it", parent.Card, parent.Branch)
	}
	return commit, err
}

// recordedCommitOf returns the commit at which a parent was done, or "" if its work has yet to be committed.
func (c *card) recordedCommitOf(parent task.ParentWork) string {
	if parent.Changes.Known() && !parent.Changes.FromFirstRelease() {
		return parent.Changes.Commit
	}
	return c.record.Parents[parent.Card]
}

// commitParent commits what a parent has left in its worktree, and returns its tip. The first release did not commit.
func (c *card) commitParent(ctx context.Context, parent task.ParentWork) (tip string, err error) {
	job := task.GitJob{
		Card: parent.Card, Title: parent.Title, Source: parent.Source,
		Worktree: c.sibling(parent.Changes.Worktree), Branch: parent.Branch, Previous: &parent.Changes,
	}
	err = c.visit(ctx, job, func(other *card) error {
		if warning := other.warning(); warning != "" {
			c.say("in the parent %s: %s", parent.Card, warning)
		}
		tip = other.tip
		return nil
	})
	if err != nil || tip == "" {
		return "", err
	}
	if c.record.Parents == nil {
		c.record.Parents = map[task.ID]string{}
	}
	c.record.Parents[parent.Card] = tip
	return tip, nil
}

// hasLanded reports whether the card gets a parent's work by merging its own base.
func (c *card) hasLanded(parent task.ParentWork) bool {
	return parent.Landed && parent.Changes.Repository == c.Repository &&
		parent.Changes.BaseBranch == c.baseBranch() && !c.keepsItsStart()
}
