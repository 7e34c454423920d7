package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"andon/internal/task"
)

// RememberSecrets keeps g's secrets from being committed in a worktree of the first release, even by the run of another
// card, which has other secrets. It does nothing once the worktree has a record.
func (g Git) RememberSecrets(ctx context.Context, worktree string) error {
	if len(g.Secrets) == 0 || !isFolder(worktree) || exists(worktree+RecordSuffix) {
		return nil
	}
	return withLock(ctx, worktree, func() error {
		r, err := loadRecord(worktree)
		if err != nil {
			return err
		}
		r.rememberSecrets(g.Secrets)
		return r.save(worktree)
	})
}

// checkReleasedWorkExists returns an error if the first release has left a card's work only in a worktree that is gone.
func (j Job) checkReleasedWorkExists(ctx context.Context) error {
	work := j.Previous
	if work == nil || !work.FromFirstRelease() || !work.Uncommitted || hasEntries(j.Worktree) {
		return nil
	}
	if tip, err := j.repo().commitOf(ctx, branchRef(j.Branch)); tip != work.Commit || err != nil {
		return err // A person has committed the work, or has merged it and deleted the branch.
	}
	return fmt.Errorf("%w, and its work was never committed: request changes, so that its worker does it again",
		task.ErrNoWorktree)
}

// adopt starts the record of a worktree that has none. The first release made such worktrees, and they hold real work.
func (c *card) adopt() error {
	// Git writes the index, and removes its own lock, only once it has checked out every file.
	locked := contentOf(filepath.Join(c.tree.admin, "locked"))
	if c.tree.admin != "" && (!isFile(c.tree.indexFile()) || strings.HasPrefix(locked, "initializing")) {
		return c.savePhase(adopting)
	}
	return c.savePhase(working)
}

// markMissingFiles marks the files that a killed checkout never wrote as a sparse checkout would, so that they are
// restored instead of being committed as deletions.
func (c *card) markMissingFiles(ctx context.Context) error {
	git := c.tree.runner()
	if err := git.run(ctx, "read-tree", "HEAD"); err != nil {
		return err
	}
	index, err := git.index(ctx)
	if err != nil {
		return err
	}
	var missing []string
	for _, file := range index {
		path := filepath.Join(c.Worktree, file.path)
		// The file that git was writing when it was killed is empty.
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
		if !exists(path) {
			missing = append(missing, file.path)
		}
	}
	if err := git.updateIndex(ctx, missing, "--skip-worktree"); err != nil {
		return err
	}
	if err := os.RemoveAll(filepath.Join(c.tree.admin, "locked")); err != nil {
		return err
	}
	return c.savePhase(working)
}

// registerAgain gives the repository back a worktree that it has forgotten, and keeps the files.
func (c *card) registerAgain(ctx context.Context) error {
	tip, err := c.lastTip(ctx)
	if err != nil {
		return err
	}
	if tip == "" {
		return fmt.Errorf("the repository no longer has the branch %s or its commits: "+
			"save what you need from %s, and delete that folder", c.Branch, c.Worktree)
	}
	return c.tree.register(ctx, "--detach", tip)
}

// lastTip returns the card's commit as far as that is known without its worktree, or "".
func (c *card) lastTip(ctx context.Context) (string, error) {
	candidates := []string{branchRef(c.Branch), c.record.Tip}
	if c.detached() {
		candidates = []string{c.record.Tip}
	}
	if c.Previous != nil {
		candidates = append(candidates, c.Previous.Commit)
	}
	return c.repo().firstCommit(ctx, candidates...)
}
