package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// create checks out a worktree in place of one that is missing or not whole. If the card has no branch yet, that
// starts at base. With no base, the card must have run before.
func (c *card) create(ctx context.Context, base string) error {
	if err := os.MkdirAll(filepath.Dir(c.Worktree), 0o700); err != nil {
		return err
	}
	if err := c.discardRemains(ctx); err != nil {
		return err
	}
	if err := c.claimBranch(ctx); err != nil {
		return err
	}
	if err := c.startBranch(ctx, base); err != nil {
		return err
	}

	c.say("checking out %s", c.Branch)
	target := []string{c.Branch}
	if c.detached() {
		target = []string{"--detach", c.tip}
	}
	if err := c.tree.register(ctx, target...); err != nil {
		return fmt.Errorf("git cannot create a worktree: %w", err)
	}
	if err := c.tree.populate(ctx, c.tip); err != nil {
		return err
	}
	c.record.Unused, c.record.SetUp, c.record.Withheld = false, false, nil
	if c.hook == "" {
		c.record.Byproducts = nil
		return c.savePhase(working)
	}
	// What the hook wrote is no more the card's work than what the setup writes.
	return c.savePhase(running)
}

// discardRemains removes what is left of a worktree that is not whole. Git may still have its HEAD, with commits that
// a worker made away from the card's branch.
func (c *card) discardRemains(ctx context.Context) error {
	if err := c.removeRefLocks(); err != nil {
		return err
	}
	if c.tree.admin != "" && c.record.Phase == working && !c.detached() {
		if err := c.keepStrayCommits(ctx); err != nil {
			return err
		}
	}
	c.record.Admin = ""
	return c.tree.discard(ctx)
}

func (c *card) keepStrayCommits(ctx context.Context) error {
	head, err := c.repo().commitOf(ctx, "worktrees/"+filepath.Base(c.tree.admin)+"/HEAD")
	if err != nil || head == "" {
		return err
	}
	tip, err := c.repo().commitOf(ctx, branchRef(c.Branch))
	if err != nil || tip == "" || tip == head {
		return err
	}
	if ahead, err := c.repo().contains(ctx, head, tip); !ahead || err != nil {
		return err
	}
	return c.repo().run(ctx, "update-ref", branchRef(c.Branch), head, tip)
}

// startBranch decides the card's tip, and creates its branch there if necessary.
func (c *card) startBranch(ctx context.Context, base string) error {
	existing, err := c.repo().commitOf(ctx, branchRef(c.Branch))
	if err != nil {
		return err
	}
	switch {
	case base == "" || c.detached():
		if c.tip, err = c.lastTip(ctx); err != nil {
			return err
		}
	case existing == "" || c.record.Unused && existing == c.record.Tip:
		c.tip, c.record.Unused, c.record.Start = base, true, ""
	case c.record.Unused || c.record.Phase == "" && c.record.Start != "" && c.Previous == nil:
		// The branch has moved since the checkout failed, or may have when another card gave it up.
		c.tip, c.record.Unused, c.record.Start = existing, false, existing
	default:
		c.tip = existing
	}
	if c.tip == "" {
		return fmt.Errorf("the branch %s is gone, and so are its commits: run the card again", c.Branch)
	}
	c.record.Tip = c.tip
	if err := c.savePhase(creating); err != nil {
		return err
	}
	if c.detached() || c.tip == existing {
		return nil
	}
	if err := c.repo().run(ctx, "update-ref", branchRef(c.Branch), c.tip, existing); err != nil {
		return fmt.Errorf("git cannot create the branch %s: %w", c.Branch, err)
	}
	return nil
}
