package worktree

import "context"

// CommitEdits commits what a person has left in a card's worktree, and describes the card's work with that and with
// their own commits. It does nothing unless isIdle says that the card has no open run. A later run waits for it.
func (j Job) CommitEdits(ctx context.Context, isIdle func() bool) (Finished, error) {
	// Without a folder there is no lock, so nothing may be changed.
	hasFolder := isFolder(j.Worktree)
	unlock, err := lockWorktree(ctx, j.Worktree)
	if err != nil {
		return Finished{}, err
	}
	defer unlock()
	if !isIdle() {
		return Finished{}, nil
	}
	c, err := j.load(ctx)
	if err != nil {
		return Finished{}, err
	}
	if hasFolder && c.isWhole() && !c.showsAnotherBranch() {
		err = c.settle(ctx)
	} else {
		c.tip, err = c.lastTip(ctx)
	}
	if err != nil {
		return Finished{}, err
	}
	return c.describe(ctx)
}

// showsAnotherBranch reports whether a person has switched the worktree away from the card's work.
func (c *card) showsAnotherBranch() bool {
	return c.tree.admin != "" && !c.detached() && c.stateFile("HEAD") != "ref: "+branchRef(c.Branch)
}
