package worktree

import (
	"context"
	"errors"
	"slices"
)

// rejoin returns the commit for the card's branch that has both its tip and a snapshot of the worktree.
func (c *card) rejoin(ctx context.Context, h head, snapshot, tip string) (string, error) {
	work := snapshot
	if h.rebasing != "" {
		var err error
		if work, err = c.undoRebase(ctx, h, snapshot); err != nil {
			return "", err
		}
	} else if h.commit == tip {
		return snapshot, nil
	}
	plan := mergePlan{tip: tip, mark: true}
	err := c.planMerge(ctx, &plan, work, "the worker's other branch")
	if errors.Is(err, errUnrelated) || plan.blocked {
		return tip, c.rescue(ctx, work)
	}
	if err != nil {
		return "", err
	}
	c.record.noteConflicts(plan)
	return plan.tip, nil
}

// undoRebase returns the commit that a half-done rebase started from, with the worker's edits to the files that the
// rebase does not touch. The worktree itself lacks the commits that were still to come, so it only goes to a rescue
// branch.
func (c *card) undoRebase(ctx context.Context, h head, snapshot string) (string, error) {
	edits, err := c.repo().differences(ctx, h.commit, snapshot)
	if err != nil {
		return "", err
	}
	rebased, err := c.repo().differences(ctx, h.commit, h.rebasing)
	if err != nil {
		return "", err
	}
	touched := pathSet{}
	for _, e := range rebased {
		touched[e.path] = true
	}
	if err := c.rescue(ctx, snapshot); err != nil {
		return "", err
	}
	edits = slices.DeleteFunc(edits, func(e entry) bool { return touched.covers(e.path) })
	if len(edits) == 0 {
		return h.rebasing, nil
	}
	tree, err := c.repo().editTree(ctx, h.rebasing, edits)
	if err != nil {
		return "", err
	}
	return c.commitTree(ctx, tree, c.workMessage(), h.rebasing)
}

// rescue keeps work that cannot go on the card's branch on a branch of its own.
func (c *card) rescue(ctx context.Context, commit string) error {
	// The name comes from the files, so that a repeat finds the same branch.
	tree, err := c.repo().treeOf(ctx, commit)
	if err != nil {
		return err
	}
	branch := "andon-rescued/" + string(c.Card) + "-" + tree[:8]
	if !slices.Contains(c.record.Rescued, branch) {
		c.record.Rescued = append(c.record.Rescued, branch)
	}
	return c.repo().run(ctx, "update-ref", branchRef(branch), commit)
}
