package worktree

import (
	"context"
	"path/filepath"
	"slices"
)

// noticeReplacement notices a folder that a worker's next write has created after its worktree was deleted.
// All of the other files would otherwise be committed as deletions.
func (c *card) noticeReplacement(ctx context.Context) error {
	if c.record.Phase != working || c.record.Tip == "" || exists(filepath.Join(c.Worktree, ".git")) {
		return nil
	}
	// A worker may also have deleted just the .git file.
	tracked, err := c.repo().fields(ctx, "ls-tree", "-r", "-z", "--name-only", c.record.Tip)
	if err != nil {
		return err
	}
	total := len(tracked)
	missing := slices.DeleteFunc(tracked, func(file string) bool { return exists(filepath.Join(c.Worktree, file)) })
	if 2*len(missing) <= total {
		return nil
	}
	c.record.Replaced, c.record.SetUp = true, false
	return c.savePhase(adopting)
}
