package worktree

import "context"

// CommitEdits commits what a person has left in a card's worktree. It returns changes only if that, or a commit of
// their own, adds to the card's previous work. It does nothing unless isIdle says that the card has no open run.
// A later run waits for it.
func (j Job) CommitEdits(ctx context.Context, isIdle func() bool) (Finished, error) {
	j.Attempt = 0                  // No attempt has made the edits.
	j.Approved = j.Previous.Commit // A landing's merge of the base is no edit.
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
	var warnings []string
	switch {
	case hasFolder && c.showsAnotherBranch():
		warnings = append(warnings, "its worktree is on another branch, which is not part of its work")
		c.tip, err = c.lastTip(ctx)
	case hasFolder && c.isWhole():
		err = c.settle(ctx)
	case c.record.Phase != "" || c.hasOwnBranch():
		c.tip, err = c.lastTip(ctx)
	default:
		return Finished{}, nil // Nothing says any more whether the branch has passed to another card.
	}
	if err != nil {
		return Finished{}, err
	}

	finished, err := c.describe(ctx, warnings...)
	if err != nil || finished.Changes == nil {
		return finished, err
	}
	if finished.Changes.AsApproved {
		finished.Changes = nil
	} else {
		// No review has shown the work of a parent that was unlinked since, so a landing must still look for it.
		finished.Changes.Carried = append(finished.Changes.Carried, j.Previous.Carried...)
	}
	return finished, nil
}

// showsAnotherBranch reports whether a person has switched the worktree away from the card's work.
func (c *card) showsAnotherBranch() bool {
	return c.tree.admin != "" && !c.detached() && c.stateFile("HEAD") != "ref: "+branchRef(c.Branch)
}
