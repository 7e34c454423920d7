package worktree

import (
	"context"
	"slices"
	"strings"

	"andon/internal/task"
)

// asApproved reports whether the card's tip differs from the approved commit only by merges of the base that were
// clean, or that a person decided.
func (c *card) asApproved(ctx context.Context, base string) (bool, error) {
	if c.Approved == "" || c.Approved == c.tip {
		return c.Approved != "", nil
	}
	approved, err := c.repo().commitOf(ctx, c.Approved)
	if err != nil || approved == "" || base == "" {
		return false, err
	}
	if isIn, err := c.repo().contains(ctx, c.tip, approved); !isIn || err != nil {
		return false, err
	}
	added, err := c.repo().output(ctx, "rev-list", "--parents", c.tip, "^"+approved, "^"+base)
	if err != nil {
		return false, err
	}
	for line := range strings.Lines(added) {
		commits := strings.Fields(line)
		if len(commits) != 3 {
			return false, nil
		}
		if isPlain, err := c.isPlainMerge(ctx, base, commits[0], commits[1], commits[2]); !isPlain || err != nil {
			return false, err
		}
	}
	return true, nil
}

// isPlainMerge reports whether a commit merges part of the base, and has the files that merging it again gives,
// each new one where it was.
func (c *card) isPlainMerge(ctx context.Context, base, commit, ours, theirs string) (bool, error) {
	if isIn, err := c.repo().contains(ctx, base, theirs); !isIn || err != nil {
		return false, err
	}
	// A card forgets its conflicts once they are resolved, but their choices must still count.
	withChoices := *c
	withChoices.pinsNewFiles = true
	withChoices.Conflicts = slices.Concat(c.Conflicts, c.record.Chosen)
	tree, conflicts, err := withChoices.resolve(ctx, ours, theirs, c.baseBranch(), false)
	if exitCode(err) > 0 || slices.ContainsFunc(conflicts, func(c task.Conflict) bool { return c.Keep == "" }) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	actual, err := c.repo().treeOf(ctx, commit)
	return actual == tree, err
}
