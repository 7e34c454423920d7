package worktree

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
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

// stateFile returns the first line of a file in which git keeps the state of an operation.
func (c *card) stateFile(name string) string {
	line, _, _ := strings.Cut(contentOf(filepath.Join(c.tree.admin, name)), "\n")
	return line
}

// rejoin returns the commit for the card's branch that has both its tip and a snapshot of the worktree.
func (c *card) rejoin(ctx context.Context, h head, snapshot, tip string) (string, error) {
	work := snapshot
	if h.rebasing != "" {
		var err error
		if work, err = c.undoRebase(ctx, h, snapshot); err != nil {
			return "", err
		}
	} else if h.commit == tip {
		return snapshot, nil
	}
	plan := mergePlan{tip: tip, mark: true}
	err := c.planMerge(ctx, &plan, work, "the worker's other branch")
	if errors.Is(err, errUnrelated) || plan.blocked {
		return tip, c.rescue(ctx, work)
	}
	if err != nil {
		return "", err
	}
	c.record.noteConflicts(plan)
	return plan.tip, nil
}

// undoRebase returns the commit that a half-done rebase started from, with the worker's edits to the files that the
// rebase does not touch. The worktree itself lacks the commits that were still to come, so it only goes to a rescue
// branch.
func (c *card) undoRebase(ctx context.Context, h head, snapshot string) (string, error) {
	edits, err := c.repo().differences(ctx, h.commit, snapshot)
	if err != nil {
		return "", err
	}
	rebased, err := c.repo().differences(ctx, h.commit, h.rebasing)
	if err != nil {
		return "", err
	}
	touched := pathSet{}
	for _, e := range rebased {
		touched[e.path] = true
	}
	if err := c.rescue(ctx, snapshot); err != nil {
		return "", err
	}
	edits = slices.DeleteFunc(edits, func(e entry) bool { return touched.covers(e.path) })
	if len(edits) == 0 {
		return h.rebasing, nil
	}
	tree, err := c.repo().editTree(ctx, h.rebasing, edits)
	if err != nil {
		return "", err
	}
	return c.commitTree(ctx, tree, c.workMessage(), h.rebasing)
}

// rescue keeps work that cannot go on the card's branch on a branch of its own.
func (c *card) rescue(ctx context.Context, commit string) error {
	// The name comes from the files, so that a repeat finds the same branch.
	tree, err := c.repo().treeOf(ctx, commit)
	if err != nil {
		return err
	}
	branch := "andon-rescued/" + string(c.Card) + "-" + tree[:8]
	if !slices.Contains(c.record.Rescued, branch) {
		c.record.Rescued = append(c.record.Rescued, branch)
	}
	return c.repo().run(ctx, "update-ref", branchRef(branch), commit)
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
