package worktree

import "context"

// CommitEdits commits what a person has left in a card's worktree, and names what could not be committed.
// It does nothing unless isIdle says that the card has no open run. A run that starts after that waits for it.
func (j Job) CommitEdits(ctx context.Context, isIdle func() bool) (warning string, err error) {
	if !isFolder(j.Worktree) {
		return "", nil
	}
	err = withLock(ctx, j.Worktree, func() error {
		if !isIdle() {
			return nil
		}
		c, err := j.load(ctx)
		if err != nil || !c.isWhole() {
			return err
		}
		if err := c.settle(ctx); err != nil {
			return err
		}
		warning = c.warning()
		return nil
	})
	return warning, err
}
