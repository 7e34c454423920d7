package worktree

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// byproduct is an untracked file or folder that the setup, the check or a hook has written.
type byproduct struct {
	Path storedPath `json:"path"`
	// Stamp identifies the version of a file, which becomes the card's work once a worker writes to it.
	// It is empty for a folder such as node_modules, all of which stays a by-product.
	Stamp string `json:"stamp,omitempty"`
}

// maxStampedFiles is the size above which a new folder is a by-product as a whole.
const maxStampedFiles = 100

func stampOf(file string) string {
	info, err := os.Lstat(file)
	if err != nil {
		return "missing"
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// byproductsIn returns a function that recognizes the by-products among a worktree's changes.
func (r record) byproductsIn(worktree string) func(change) bool {
	folders := pathSet{}
	stamps := map[string]string{}
	for _, b := range r.Byproducts {
		if b.Stamp == "" {
			folders[path.Clean(string(b.Path))] = true
		} else {
			stamps[string(b.Path)] = b.Stamp
		}
	}
	return func(f change) bool {
		stamp, isStamped := stamps[f.path]
		return f.isNew() && (folders.covers(f.path) || isStamped && stamp == stampOf(filepath.Join(worktree, f.path)))
	}
}

// runCommand runs the setup or the check in a settled worktree, and then undoes what that did to the tracked files.
func (c *card) runCommand(ctx context.Context, command func(dir string) error) error {
	if err := c.enter(running); err != nil {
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
	if _, err := c.readIndex(ctx, h.commit); err != nil {
		return err
	}
	changes, err := c.tree.runner().status(ctx)
	if err != nil {
		return err
	}
	held := c.record.withheldPaths()
	edits := slices.DeleteFunc(changes, func(f change) bool { return f.untracked || held.covers(f.path) })
	if len(edits) > 0 || h.commit != c.tip || !h.attached {
		if err := c.keepUndone(ctx, h, edits); err != nil {
			return err
		}
		if err := c.restore(ctx); err != nil {
			return err
		}
	}
	return c.noteByproducts(ctx)
}

// keepUndone saves edits that are about to be undone, because a person may have made some of them meanwhile.
// New files that were staged become untracked again, so that they stay.
func (c *card) keepUndone(ctx context.Context, h head, edits []change) error {
	err := c.stage(ctx, edits, func(f change) bool {
		return f.isNew() || f.modeNow != absentMode && c.inspect(ctx, f) != ""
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

// noteByproducts hands the worktree back to the card. Its work is all committed or withheld, so no other untracked
// file is part of it.
func (c *card) noteByproducts(ctx context.Context) error {
	git := c.tree.runner()
	changes, err := git.with("GIT_OPTIONAL_LOCKS=1").status(ctx)
	if err != nil {
		return err
	}
	held := c.record.withheldPaths()
	changes = slices.DeleteFunc(changes, func(f change) bool { return !f.untracked || held.covers(f.path) })
	c.record.Byproducts = nil
	if len(changes) == 0 {
		return c.enter(working)
	}
	index, err := git.index(ctx)
	if err != nil {
		return err
	}
	var paths []string
	for _, f := range changes {
		if strings.HasSuffix(f.path, "/") {
			paths = append(paths, f.path)
		}
	}
	for _, group := range groupNewFiles(changes, index) {
		if len(group.files) > maxStampedFiles {
			paths = append(paths, group.paths()...)
		} else {
			paths = append(paths, group.files...)
		}
	}
	for _, path := range paths {
		b := byproduct{Path: storedPath(path)}
		if !strings.HasSuffix(path, "/") {
			b.Stamp = stampOf(filepath.Join(c.Worktree, path))
		}
		c.record.Byproducts = append(c.record.Byproducts, b)
	}
	return c.enter(working)
}
