package dispatcher

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"andon/dispatcher/worktree"
	"andon/internal/config"
	"andon/internal/proc"
	"andon/internal/task"
)

// removingSuffix marks an entry that is being deleted. A folder is renamed first, so that a card finds either
// all of it or none, even if the server is killed. The next collection deletes what is left.
const removingSuffix = worktree.RemovingSuffix

// collectEntry removes an entry of an inactive card unless it is needed, and reports whether it did.
// The name is relative to the data folder.
func (c *collector) collectEntry(ctx context.Context, name string) (bool, error) {
	if tree, _, isRecord := strings.Cut(name, worktree.RecordSuffix); isRecord {
		return false, c.collectRecord(ctx, name, tree)
	}
	if keep, err := c.keepIfNeeded(ctx, name); keep || err != nil {
		return false, err
	}
	if c.keepIfMounted(name) || c.keepIfModified(name) {
		return false, nil
	}
	if filepath.Dir(name) == config.WorktreesFolder && c.isFolder(name) {
		return c.collectWorktree(ctx, name)
	}
	if c.result.DryRun {
		return c.deleteEntry(name), nil
	}

	unlock := c.lockCardForGC(cardOf(name))
	// A full disk may refuse the rename. The entry is then deleted where it is, under the lock.
	renamed := c.root.Rename(name, name+removingSuffix) == nil
	// A card may have come to need the entry just before it was renamed.
	keep, err := c.keepIfNeeded(ctx, name)
	switch {
	case keep || err != nil:
		defer unlock()
		if renamed {
			err = errors.Join(err, c.root.Rename(name+removingSuffix, name))
		}
		return false, err
	case renamed:
		unlock()
		return c.deleteEntry(name + removingSuffix), nil
	default:
		defer unlock()
		return c.deleteEntry(name), nil
	}
}

// gitForGC returns a git with the environment that every worker gets.
func gitForGC() worktree.Git {
	return worktree.Git{Env: proc.Environ(task.Program{}.Environment(os.Environ()))}
}

// collectWorktree removes a worktree with its record, unless it has work that is on no branch.
func (c *collector) collectWorktree(ctx context.Context, name string) (bool, error) {
	if err := gitForGC().CheckDisposable(ctx, c.pathOf(name)); err != nil {
		c.reportKept(name, err.Error())
		return false, ctx.Err()
	}
	size := c.measureAndMakeWritable(name)

	unlock := c.lockCardForGC(cardOf(name))
	defer unlock()
	if keep, err := c.keepIfNeeded(ctx, name); keep || err != nil {
		return false, err
	}
	if !c.result.DryRun {
		if err := gitForGC().Remove(ctx, c.pathOf(name)); err != nil {
			c.reportKept(name, err.Error())
			return false, ctx.Err()
		}
	}
	c.result.Bytes += size
	return true, nil
}

// collectRecord removes the record of a worktree that is gone. Any other record goes with its worktree.
func (c *collector) collectRecord(ctx context.Context, name, tree string) error {
	unlock := c.lockCardForGC(cardOf(name))
	defer unlock()
	if c.result.DryRun || c.exists(tree) || !c.exists(name) {
		return nil
	}
	if reason, err := c.reasonToKeep(ctx, tree); reason != "" || err != nil {
		return err
	}
	if err := gitForGC().Remove(ctx, c.pathOf(tree)); err != nil {
		c.reportFailure(name, err)
	}
	return ctx.Err()
}

func (c *collector) exists(name string) bool {
	_, err := c.root.Lstat(name)
	return err == nil
}

// deleteEntry deletes an entry, or only measures it in a dry run. It reports whether that worked.
func (c *collector) deleteEntry(name string) bool {
	if c.keepIfMounted(name) {
		return false
	}
	var size int64
	if c.isFolder(name) {
		size = c.measureAndMakeWritable(name)
	}
	if !c.result.DryRun {
		if err := c.root.RemoveAll(name); err != nil {
			c.reportFailure(name, err)
			return false
		}
	}
	c.result.Bytes += size
	return true
}

// isFolder is false for a symbolic link to a folder.
func (c *collector) isFolder(name string) bool {
	info, err := c.root.Lstat(name)
	return err == nil && info.IsDir()
}

// measureAndMakeWritable returns the total size of the files in a folder. Except in a dry run, it also makes every
// folder inside writable, because some build tools leave read-only folders that could not be emptied.
// It ignores errors, as the removal reports any that matter.
func (c *collector) measureAndMakeWritable(name string) int64 {
	var size int64
	_ = fs.WalkDir(c.root.FS(), name, func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil {
			return nil
		}
		info, _ := entry.Info()
		switch {
		case info == nil:
		case info.Mode().IsRegular():
			size += info.Size()
		case info.IsDir() && info.Mode().Perm()&0o700 != 0o700 && !c.result.DryRun:
			_ = c.root.Chmod(path, 0o700)
		}
		return nil
	})
	return size
}
