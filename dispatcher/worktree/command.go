package worktree

import (
	"context"
	"path/filepath"
	"slices"
)

// runCommand runs the setup or the check in a settled worktree, and then undoes what that did to the tracked files.
func (c *card) runCommand(ctx context.Context, command func(dir string) error) error {
	if err := c.savePhase(running); err != nil {
		return err
	}
	commandErr := command(filepath.Join(c.Worktree, c.Subfolder))
	if err := ctx.Err(); err != nil {
		return err // The next settle cleans up.
	}
	if err := c.refreshGuard(ctx); err != nil {
		return err
	}
	if err := c.reconnect(ctx); err != nil {
		return err
	}
	if err := c.finishCommand(ctx); err != nil {
		return err
	}
	return commandErr
}

// refreshGuard disarms what a command has configured. The setup and the check run code that a worker wrote.
func (c *card) refreshGuard(ctx context.Context) error {
	guarded, err := c.guardFolder(ctx, c.Repository)
	if err != nil {
		return err
	}
	c.Git, c.tree.git, c.record.Untrusted = guarded, guarded, guarded.untrusted
	return nil
}

// finishCommand can be repeated from any point at which it was killed.
func (c *card) finishCommand(ctx context.Context) error {
	c.tip = c.record.Tip
	h, _, err := c.findHead(ctx)
	if err != nil {
		return err
	}
	index, err := c.readIndex(ctx, h.commit)
	if err != nil {
		return err
	}
	changes, err := c.tree.runner().status(ctx)
	if err != nil {
		return err
	}
	held := c.record.withheldPaths()
	edits := slices.DeleteFunc(changes, func(f change) bool { return f.untracked || held.covers(f.path) })
	// Status shows neither what is marked in the index nor what is in a submodule.
	mayHide := slices.ContainsFunc(index, func(file indexed) bool { return file.hidden || file.isSubmodule() })
	if len(edits) > 0 || mayHide || h.commit != c.tip || !h.attached {
		if err := c.saveUndoneEdits(ctx, h, edits); err != nil {
			return err
		}
		if err := c.restore(ctx); err != nil {
			return err
		}
	}
	return c.noteByproducts(ctx)
}

// saveUndoneEdits saves edits that are about to be undone, because a person may have made some of them meanwhile.
// New files that were staged become untracked again, so that they stay.
func (c *card) saveUndoneEdits(ctx context.Context, h head, edits []change) error {
	err := c.stage(ctx, edits, func(f change) bool {
		return f.isNew() || f.modeNow != absentMode && c.scanFile(ctx, f) != ""
	})
	if err != nil {
		return err
	}
	commit, err := c.commitIndex(ctx, h, "Changes that were made while the setup or the check ran")
	if err != nil || commit == c.tip {
		return err
	}
	ref := privateRef(c.Worktree, "undone")
	c.say("undoing the changes that were made to tracked files meanwhile; %s has them", ref)
	return c.repo().run(ctx, "update-ref", "--create-reflog", ref, commit)
}
