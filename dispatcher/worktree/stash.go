package worktree

import (
	"context"
	"slices"
	"strings"
)

// stashes lists the stashes that were made on the card's branch, the latest first.
func (c *card) stashes(ctx context.Context) []string {
	// A stash that git cannot read is no reason to fail the run.
	lines, _ := c.repo().output(ctx,
		"rev-list", "--walk-reflogs", "--ignore-missing", "--no-commit-header", "--format=%H %s", "refs/stash", "--")
	var commits []string
	for line := range strings.Lines(lines) {
		commit, subject, _ := strings.Cut(line, " ")
		if strings.HasPrefix(subject, "WIP on "+c.Branch+": ") || strings.HasPrefix(subject, "On "+c.Branch+": ") {
			commits = append(commits, commit)
		}
	}
	return commits
}

// stashWarnings names the stashes that the latest run has left. A worker that is stopped between `git stash` and
// `git stash pop` leaves all of its work there.
func (c *card) stashWarnings(ctx context.Context) []string {
	var warnings []string
	for _, commit := range c.stashes(ctx) {
		if !slices.Contains(c.record.EarlierStashes, commit) {
			warnings = append(warnings,
				"the worker has stashed changes, which `git stash apply "+commit[:12]+"` restores")
		}
	}
	return warnings
}
