package worktree

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// stashes lists the stashes that were made on the card's branch, the latest first.
func (j Job) stashes(ctx context.Context) []string {
	// A stash that git cannot read is no reason to fail the run.
	lines, _ := j.repo().output(ctx,
		"rev-list", "--walk-reflogs", "--ignore-missing", "--no-commit-header", "--format=%H %s", "refs/stash", "--")
	var commits []string
	for line := range strings.Lines(lines) {
		commit, subject, _ := strings.Cut(line, " ")
		if strings.HasPrefix(subject, "WIP on "+j.Branch+": ") || strings.HasPrefix(subject, "On "+j.Branch+": ") {
			commits = append(commits, commit)
		}
	}
	return commits
}

// stashWarnings names the card's stashes whose changes it lacks. A worker that is stopped between `git stash` and
// `git stash pop` leaves all of its work there.
func (c *card) stashWarnings(ctx context.Context) []string {
	var warnings []string
	for _, stash := range c.stashes(ctx) {
		if !slices.Contains(c.record.EarlierStashes, stash) && c.lacksStash(ctx, stash) {
			warnings = append(warnings, "some changes are stashed, which `git stash apply "+stash[:12]+"` restores")
		}
	}
	return warnings
}

// lacksStash reports whether applying a stash would add to the card's work. If git cannot tell, it says no.
func (c *card) lacksStash(ctx context.Context, stash string) bool {
	// A stash has a third parent only if it has untracked files.
	untracked, _ := c.repo().fields(ctx, "ls-tree", "-r", "-z", "--name-only", stash+"^3")
	if slices.ContainsFunc(untracked, func(file string) bool { return !exists(filepath.Join(c.Worktree, file)) }) {
		return true
	}
	gains, _ := c.gainsFrom(ctx, c.tip, stash)
	return len(gains) > 0
}
