package worktree

import (
	"context"
	"strings"

	"andon/internal/task"
)

// asReviewed returns the tree that the reviewed work would have with today's base merged in, so that a comparison
// with it leaves out what the base has brought. It returns "" if there is nothing to compare.
func (d differ) asReviewed(ctx context.Context, reviewed *task.WorktreeChanges) (string, error) {
	if reviewed == nil {
		return "", nil
	}
	if holds, err := d.reviewHolds(ctx, *reviewed); !holds || err != nil {
		return "", err
	}
	// A conflict still gives a tree. Its resolution then shows as the removal of its markers.
	output, err := d.repo.set(directoryRenames, "false").output(ctx,
		"merge-tree", "--write-tree", "--allow-unrelated-histories", reviewed.Commit, d.base)
	tree, _, _ := strings.Cut(output, "\n")
	if tree == "" {
		return "", err
	}
	return tree, nil
}

// reviewHolds reports whether all that a review's diff left out is still not the card's own work. That ends if a parent
// is unlinked, or the base loses a commit. A comparison with the reviewed commit would then hide what nobody has seen.
func (d differ) reviewHolds(ctx context.Context, reviewed task.WorktreeChanges) (bool, error) {
	for _, commit := range []string{reviewed.Commit, reviewed.Base} {
		// Git may have pruned either, if it is on no branch.
		if found, err := d.repo.commitOf(ctx, commit); found == "" || err != nil {
			return false, err
		}
	}
	leftOut, err := d.repo.output(ctx, "merge-base", "--all", reviewed.Commit, reviewed.Base)
	if err != nil && exitCode(err) != 1 {
		return false, err
	}
	for commit := range strings.FieldsSeq(leftOut) {
		if stillLeftOut, err := d.repo.contains(ctx, d.base, commit); !stillLeftOut || err != nil {
			return false, err
		}
	}
	return true, nil
}
