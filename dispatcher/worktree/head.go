package worktree

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
)

// head is where a worker has left HEAD.
type head struct {
	commit string
	// attached is true if HEAD is what it should be: the card's branch, or detached if the card has given that up.
	attached bool
	// merging is the other side of a merge that was left open.
	merging string
	// rebasing is the commit that was being rebased, if a rebase was left open.
	rebasing string
}

// findHead returns HEAD, and the tip of the card's branch.
func (c *card) findHead(ctx context.Context) (h head, tip string, err error) {
	git := c.tree.runner()
	target, err := git.targetOf(ctx, "HEAD")
	if err != nil && exitCode(err) < 0 {
		return h, "", err
	}
	if h.commit, err = git.commitOf(ctx, "HEAD"); err != nil {
		return h, "", err
	}
	h.attached = target == branchRef(c.Branch) && !c.detached() || target == "" && c.detached()
	tip = h.commit
	if !h.attached && !c.detached() || h.commit == "" {
		if tip, err = c.lastTip(ctx); err != nil {
			return h, "", err
		}
	}
	if h.commit == "" {
		// The worker has deleted the branch, or has started one with no commits.
		h.commit, h.attached = tip, true
		if err := c.pointAt(ctx, tip); err != nil {
			return h, "", err
		}
	}
	h.rebasing, err = git.firstCommit(ctx, c.stateFile("rebase-merge/orig-head"), c.stateFile("rebase-apply/orig-head"))
	if err != nil {
		return h, "", err
	}
	h.merging, err = c.openMerge(ctx, h.commit)
	return h, cmp.Or(tip, h.commit), err
}

// openMerge returns the other side of a merge that has yet to be committed on top of HEAD, or "".
func (c *card) openMerge(ctx context.Context, head string) (string, error) {
	other, err := c.repo().firstCommit(ctx, c.stateFile("MERGE_HEAD"))
	if other == "" || err != nil {
		return "", err
	}
	// A kill may have come between committing the merge and closing it.
	if isMerged, err := c.repo().contains(ctx, head, other); isMerged || err != nil {
		return "", err
	}
	return other, nil
}

// detachIfLeftBehind points HEAD at the commit that the files are of, if a person has moved the branch from another
// checkout. The old files would otherwise be committed as work that reverts theirs.
func (c *card) detachIfLeftBehind(ctx context.Context, h head) (head, error) {
	if !h.attached || c.detached() || c.record.Tip == "" || c.record.Tip == h.commit {
		return h, nil
	}
	// Only a command that ran in this worktree is in the log of its HEAD. A worker may have damaged that log.
	git := c.tree.runner()
	if last, _ := git.output(ctx, "rev-list", "--walk-reflogs", "--max-count=1", "HEAD", "--"); last != c.record.Tip {
		return h, ctx.Err()
	}
	h.commit, h.attached = c.record.Tip, false
	return h, git.run(ctx, "update-ref", "-m", "andon", "--no-deref", "HEAD", h.commit)
}

// stateFile returns the first line of a file in which git keeps the state of an operation.
func (c *card) stateFile(name string) string {
	line, _, _ := strings.Cut(contentOf(filepath.Join(c.tree.admin, name)), "\n")
	return line
}

// pointAt moves the card's branch and HEAD to a commit, and touches no files.
func (c *card) pointAt(ctx context.Context, commit string) error {
	git := c.tree.runner()
	if c.detached() {
		return git.run(ctx, "update-ref", "-m", "andon", "--no-deref", "HEAD", commit)
	}
	// A worker could have made its branch a symbolic ref to the base.
	if err := git.run(ctx, "update-ref", "-m", "andon", "--no-deref", branchRef(c.Branch), commit); err != nil {
		return err
	}
	return git.run(ctx, "symbolic-ref", "HEAD", branchRef(c.Branch))
}

// openOperations lists the files by which git knows that a command is half done, with that command.
var openOperations = []struct{ file, command string }{
	{"rebase-apply/applying", "am"}, {"rebase-apply", "rebase"}, {"rebase-merge", "rebase"}, {"MERGE_HEAD", "merge"},
	{"sequencer", "cherry-pick"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
}

// quitOperations makes git forget a merge, a rebase or the like. Unlike an abort, that keeps the files.
func (c *card) quitOperations(ctx context.Context) error {
	for _, operation := range openOperations {
		path := filepath.Join(c.tree.admin, operation.file)
		if !exists(path) {
			continue
		}
		// Quitting saves an automatic stash. It fails if git was killed before it had written all of its state.
		if err := c.tree.runner().run(ctx, operation.command, "--quit"); exitCode(err) < 0 {
			return err
		}
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	return nil
}
