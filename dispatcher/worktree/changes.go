package worktree

import (
	"context"
	"slices"
	"strings"

	"andon/internal/task"
)

// changes describes the card's own work. It leaves the counts to [Job.WriteDiffs].
func (c *card) changes(ctx context.Context) (*task.WorktreeChanges, error) {
	changes := &task.WorktreeChanges{
		Worktree:    c.Worktree,
		Commit:      c.tip,
		Uncommitted: len(c.record.Withheld)+len(c.record.Rescued) > 0,
		Location:    c.Location,
		Branch:      c.Branch,
		BaseBranch:  c.record.BaseBranch,
		BaseSetting: c.record.BaseSetting,
		Start:       c.record.Start,
		Parents:     c.record.Parents,
	}
	base, err := c.knownBaseTip(ctx)
	if err != nil {
		return nil, err
	}
	if changes.AsApproved, err = c.asApproved(ctx, base); err != nil {
		return nil, err
	}
	carried, landed, err := c.othersWork(ctx, base)
	if err != nil {
		return nil, err
	}
	if changes.Carried, err = c.notInBase(ctx, base, carried); err != nil {
		return nil, err
	}
	if base, err = c.baseBeforeLanding(ctx, base); err != nil {
		return nil, err
	}
	if changes.Base, err = c.diffBase(ctx, slices.Concat([]string{base}, carried, landed)); err != nil {
		return nil, err
	}
	if len(c.record.Staged) > 0 && !changes.Uncommitted {
		// If the card has nothing else, what it staged was meant to be its work.
		changes.Uncommitted, err = c.repo().test(ctx, "diff-tree", "--quiet", changes.Base, c.tip)
	}
	return changes, err
}

// othersWork returns the commits besides the base whose work is not the card's: those that it may carry, and those of
// parents that have landed.
func (c *card) othersWork(ctx context.Context, base string) (carried, landed []string, err error) {
	landedParents, unlandedParents, err := c.splitParents(ctx, base)
	if err != nil {
		return nil, nil, err
	}
	if c.keepsItsStart() {
		carried = append(carried, c.record.Start)
	}
	for _, parent := range unlandedParents {
		if parent.Changes.FromFirstRelease() || parent.Changes.Repository == c.Repository {
			carried = append(carried, c.takenFrom(parent))
		}
	}
	for _, parent := range landedParents {
		landed = append(landed, c.takenFrom(parent))
	}
	if carried, err = c.repo().existingCommits(ctx, carried); err != nil {
		return nil, nil, err
	}
	landed, err = c.repo().existingCommits(ctx, landed)
	return carried, landed, err
}

// notInBase returns, for each of some commits, the part of it that the card's tip has and the base lacks.
func (c *card) notInBase(ctx context.Context, base string, commits []string) ([]string, error) {
	var missing []string
	for _, commit := range commits {
		shared, err := c.sharedWith(ctx, commit)
		if err != nil {
			return nil, err
		}
		for _, part := range shared {
			isIn := false
			if base != "" {
				if isIn, err = c.repo().contains(ctx, base, part); err != nil {
					return nil, err
				}
			}
			if !isIn && !slices.Contains(missing, part) {
				missing = append(missing, part)
			}
		}
	}
	return missing, nil
}

// sharedWith returns the latest commits that the card's tip has in common with any of some others, which may be empty.
func (c *card) sharedWith(ctx context.Context, others ...string) ([]string, error) {
	others = slices.DeleteFunc(slices.Clone(others), func(commit string) bool { return commit == "" })
	if len(others) == 0 {
		return nil, nil
	}
	out, err := c.repo().output(ctx, append([]string{"merge-base", "--all", c.tip}, others...)...)
	if exitCode(err) == 1 {
		return nil, nil
	}
	return strings.Fields(out), err
}

// baseBeforeLanding returns the base as the card last merged it, if the card has just landed in it. Otherwise the
// card's work would be compared with itself.
func (c *card) baseBeforeLanding(ctx context.Context, base string) (string, error) {
	if c.Stage != task.StageLand || base == "" {
		return base, nil
	}
	if hasLanded, err := c.repo().contains(ctx, base, c.tip); !hasLanded || err != nil {
		return base, err
	}
	out, err := c.repo().output(ctx, "rev-list", "--first-parent", "--parents", base, "^"+c.tip)
	if oldest := strings.Fields(out[strings.LastIndexByte(out, '\n')+1:]); len(oldest) > 1 {
		return oldest[1], err
	}
	return base, err
}

// diffBase returns one commit with all that the card's tip has of some others, so that the difference is its own work.
func (c *card) diffBase(ctx context.Context, others []string) (string, error) {
	parts, err := c.sharedWith(ctx, others...)
	if err == nil && len(parts) == 0 && c.Previous != nil {
		parts, err = c.sharedWith(ctx, c.Previous.Base) // The base has been deleted.
		if exitCode(err) > 0 {
			parts, err = nil, nil
		}
	}
	if err != nil {
		return "", err
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	commit, err := c.mergeAll(ctx, slices.Sorted(slices.Values(parts)))
	if err != nil {
		return "", err
	}
	return commit, c.repo().run(ctx, "update-ref", privateRef(c.Worktree, "base"), commit)
}

// mergeAll merges some commits, and gives the same commit each time. With none, that has no files. Where they conflict
// it keeps the markers, so that the card's diff shows how it resolved them.
func (c *card) mergeAll(ctx context.Context, parts []string) (string, error) {
	const message = "The work that a card's own is compared with"
	git := c.merger(c.Repository, c.Worktree)
	for _, role := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		git = git.with(role+"NAME=Andon", role+"EMAIL=andon@localhost", role+"DATE=2000-01-01T00:00:00Z")
	}
	if len(parts) == 0 {
		empty, err := git.output(ctx, "mktree")
		if err != nil {
			return "", err
		}
		return git.commit(ctx, empty, message, nil)
	}
	commit := parts[0]
	for _, part := range parts[1:] {
		tree, _, err := git.mergeTrees(ctx, commit, part, "--allow-unrelated-histories")
		if err != nil {
			return "", err
		}
		if commit, err = git.commit(ctx, tree, message, []string{commit, part}); err != nil {
			return "", err
		}
	}
	return commit, nil
}
