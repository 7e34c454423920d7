package worktree

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"andon/internal/text"
)

// commitWork commits what is in the worktree to the card's branch. It reads only what is there, so it can be repeated.
func (c *card) commitWork(ctx context.Context) error {
	head, tip, err := c.findHead(ctx)
	if err != nil {
		return err
	}
	if head, err = c.detachIfLeftBehind(ctx, head); err != nil {
		return err
	}
	snapshot, incomplete, err := c.snapshot(ctx, head)
	if err != nil {
		return err
	}
	target, err := c.rejoin(ctx, head, snapshot, tip)
	if err != nil {
		return err
	}
	if target != snapshot || incomplete {
		c.tip = snapshot
		return c.moveTo(ctx, target)
	}
	if target != tip || !head.attached {
		if err := c.pointAt(ctx, target); err != nil {
			return err
		}
	}
	if err := c.quitOperations(ctx); err != nil {
		return err
	}
	c.tip, c.record.Tip = target, target
	return c.save()
}

// snapshot returns a commit on top of HEAD with all of the work that can be committed, or HEAD if there is none.
// It reports whether the worktree lacks files that were not deleted, as a sparse checkout does.
func (c *card) snapshot(ctx context.Context, head head) (commit string, incomplete bool, err error) {
	git := c.tree.runner()
	index, err := c.readIndex(ctx, head.commit)
	if err != nil {
		return "", false, err
	}
	present, incomplete := c.tree.hiddenFiles(index)
	if err := git.unhide(ctx, present); err != nil {
		return "", false, err
	}
	changes, err := git.with(refreshIndex).status(ctx)
	if err != nil {
		return "", false, err
	}
	if err := c.markUnmerged(changes); err != nil {
		return "", false, err
	}
	anyStale, err := c.tree.skipStaleSubmodules(ctx, changes, index)
	if err != nil {
		return "", false, err
	}
	incomplete = incomplete || anyStale
	isByproduct := c.record.byproductsIn(c.Worktree)
	if err := c.noteStagedByproducts(changes, isByproduct); err != nil {
		return "", false, err
	}
	work := slices.DeleteFunc(slices.Clone(changes), isByproduct)
	if c.record.Withheld, err = c.withhold(ctx, work, index); err != nil {
		return "", false, err
	}
	held := c.record.withheldPaths()
	if err := c.stage(ctx, changes, func(f change) bool { return isByproduct(f) || held.covers(f.path) }); err != nil {
		return "", false, err
	}
	if len(work) == 0 && head.merging == "" {
		return head.commit, incomplete, nil
	}
	commit, err = c.commitIndex(ctx, head, c.workMessage())
	return commit, incomplete, err
}

// readIndex lists the index, and first rebuilds it if a worker has deleted or damaged it.
func (c *card) readIndex(ctx context.Context, head string) ([]indexed, error) {
	git := c.tree.runner()
	if isFile(c.tree.indexFile()) {
		index, err := git.index(ctx)
		if !strings.Contains(stderrOf(err), "index") {
			return index, err
		}
		if err := os.Remove(c.tree.indexFile()); err != nil {
			return nil, err
		}
	}
	if err := git.run(ctx, "read-tree", head); err != nil {
		return nil, err
	}
	return git.index(ctx)
}

// stage brings the index up to date with the changes. Those that are left out return to their versions in HEAD, even
// if the worker has staged them. Unlike `git add`, it never enters a nested repository.
func (c *card) stage(ctx context.Context, changes []change, leaveOut func(change) bool) error {
	var entries []entry
	var files []string
	for _, f := range changes {
		switch {
		case leaveOut(f):
			if !f.untracked && (f.staged != '.' || f.isNew()) {
				entries = append(entries, f.entry)
			}
		case f.unstaged == '.':
		case f.modeNow == absentMode:
			entries = append(entries, entry{absentMode, f.id, f.path})
		default:
			files = append(files, f.path)
		}
	}
	git := c.tree.runner()
	if err := git.setEntries(ctx, entries); err != nil {
		return err
	}
	return git.updateIndex(ctx, files, "--add", "--remove", "--replace")
}

// commitIndex returns a commit of the index on top of HEAD, or HEAD if that would add nothing.
func (c *card) commitIndex(ctx context.Context, head head, message string) (string, error) {
	tree, err := c.tree.runner().output(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	if head.merging != "" {
		return c.commitTree(ctx, tree, message, head.commit, head.merging)
	}
	if before, err := c.repo().treeOf(ctx, head.commit); before == tree || err != nil {
		return head.commit, err
	}
	return c.commitTree(ctx, tree, message, head.commit)
}

func (c *card) workMessage() string {
	// The title is masked before it is shortened, which could cut a secret in two.
	subject := text.Truncate(text.SingleLine(c.Secrets.Mask(c.Title)), 100)
	if c.Attempt == 0 {
		return fmt.Sprintf("%s\n\nThis is what the card %s left in its worktree.", subject, c.Card)
	}
	return fmt.Sprintf("%s\n\nThis is what attempt %d of the card %s left in its worktree.", subject, c.Attempt, c.Card)
}
