package worktree

import (
	"context"
	"strings"
)

// stashWarning names the latest stash that was made on the card's branch, if there is one. A worker that is stopped
// between `git stash` and `git stash pop` leaves all of its work there.
func (c *card) stashWarning(ctx context.Context) string {
	// A stash that git cannot read is no reason to fail the run.
	stashes, _ := c.repo().output(ctx,
		"rev-list", "--walk-reflogs", "--ignore-missing", "--no-commit-header", "--format=%h %s", "refs/stash", "--")
	for line := range strings.Lines(stashes) {
		commit, subject, _ := strings.Cut(line, " ")
		if strings.HasPrefix(subject, "WIP on "+c.Branch+": ") || strings.HasPrefix(subject, "On "+c.Branch+": ") {
			return "Changes to the card's branch are still in git's stash: `git stash apply " + commit +
				"` brings them back."
		}
	}
	return ""
}
