package worktree

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"andon/internal/task"
)

// followMovedParents returns the parents with this repository in place of one that is gone, if it has their work.
// The repository has then been moved or renamed.
func (j Job) followMovedParents(ctx context.Context) ([]task.ParentWork, error) {
	parents := slices.Clone(j.Parents)
	for i := range parents {
		changes := &parents[i].Changes
		if !isCommitted(changes) || isFolder(changes.Repository) {
			continue
		}
		commit, err := j.repo().commitOf(ctx, changes.Commit)
		if err != nil {
			return nil, err
		}
		if commit != "" {
			changes.Repository = j.Repository
		}
	}
	return parents, nil
}

// splitParents separates the parents whose work the card gets by merging its base from all of the others.
func (c *card) splitParents(ctx context.Context, base string) (landed, unlanded []task.ParentWork, err error) {
	for _, parent := range c.Parents {
		switch isIn, err := c.isInBase(ctx, base, parent); {
		case err != nil:
			return nil, nil, err
		case isIn:
			landed = append(landed, parent)
		default:
			unlanded = append(unlanded, parent)
		}
	}
	return landed, unlanded, nil
}

// isInBase reports whether a parent has landed in the card's base, and the base has its work. A local branch lacks it
// until a merged pull request has been pulled, and a remote one until the local branch has been pushed.
func (c *card) isInBase(ctx context.Context, base string, parent task.ParentWork) (bool, error) {
	sameBase := parent.Changes.Repository == c.Repository && parent.Changes.BaseBranch == c.baseBranch()
	if !parent.Landed || !sameBase || c.keepsItsStart() || base == "" {
		return false, nil
	}
	if parent.LandedCommit == "" {
		// Either it had no changes, or a forge has not named its commit, or a person has merged it locally.
		byHand, err := c.hasCommit(ctx, branchRef(c.baseBranch()), parent.Changes.Commit)
		if !byHand || parent.Changes.Files == 0 || err != nil {
			return true, err
		}
	}
	return c.hasWorkOf(ctx, base, cmp.Or(parent.LandedCommit, parent.Changes.Commit), parent.Changes.Commit)
}

// hasWorkOf reports whether a base has the commit by which some work landed, or would gain nothing from that work.
// The base may have been rebased, and a card that only joins its parents lands without a commit.
func (c *card) hasWorkOf(ctx context.Context, base, landedBy, work string) (bool, error) {
	if isIn, err := c.hasCommit(ctx, base, landedBy); isIn || err != nil {
		return isIn, err
	}
	tree, clashes, err := c.merger(c.Repository, c.Worktree).mergeTrees(ctx, base, work)
	if err != nil || len(clashes) > 0 {
		return false, ctx.Err() // If git cannot merge the work, taking it in reports why.
	}
	baseTree, err := c.repo().treeOf(ctx, base)
	return tree == baseTree, err
}

// parentCommit returns the commit that has a parent's work, or "" if the parent worked in another repository.
func (c *card) parentCommit(ctx context.Context, parent task.ParentWork) (string, error) {
	repository := parent.Changes.Repository
	if parent.Changes.FromFirstRelease() {
		// A workspace that is no repository any more is not this one.
		location, _ := c.Locate(ctx, parent.Source)
		repository = location.Repository
	}
	if repository != c.Repository {
		c.say("not merging %s, which worked in another repository", parent.Card)
		return "", ctx.Err()
	}
	revision := c.record.Parents[parent.Card]
	var err error
	switch {
	case isCommitted(&parent.Changes):
		revision = parent.Changes.Commit
	case revision == "":
		revision, err = c.commitParent(ctx, parent)
	}
	if err != nil {
		return "", err
	}
	commit, err := c.repo().firstCommit(ctx, revision)
	if err != nil {
		return "", err
	}
	if commit == "" {
		return "", fmt.Errorf("the work of the parent %s is no longer in the repository: "+
			"restore its branch %s, run it again, or unlink it", parent.Card, parent.Branch)
	}
	if c.record.Parents == nil {
		c.record.Parents = map[task.ID]string{}
	}
	c.record.Parents[parent.Card] = commit
	return commit, nil
}

// isCommitted reports whether some changes name the commit that has all of a card's work. They may be nil.
func isCommitted(changes *task.WorktreeChanges) bool {
	return changes != nil && changes.Known() && !changes.FromFirstRelease()
}

// takenFrom returns the commit that the card has, or is to get, from a parent. It is "" if that is not known yet.
func (c *card) takenFrom(parent task.ParentWork) string {
	if taken := c.record.Parents[parent.Card]; taken != "" || !isCommitted(&parent.Changes) {
		return taken
	}
	return parent.Changes.Commit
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
	return tip, err
}
