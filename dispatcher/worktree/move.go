package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// moveTo moves the card's branch and its files from its tip to a commit. All that can be committed must have been.
func (c *card) moveTo(ctx context.Context, commit string) error {
	c.record.From, c.record.Tip = c.tip, commit
	if err := c.savePhase(moving); err != nil {
		return err
	}
	return c.finishMove(ctx)
}

// finishMove can be repeated from any point at which it was killed.
func (c *card) finishMove(ctx context.Context) error {
	aside, err := c.setAside(ctx)
	if err != nil {
		return err
	}
	if err := c.restore(ctx); err != nil {
		return err
	}
	from := c.record.From
	c.record.From = ""
	if err := c.noteByproducts(ctx); err != nil {
		return err
	}
	if len(aside) == 0 {
		return nil
	}
	for path, renamed := range aside {
		if !c.putBack(ctx, from, path, renamed) {
			c.say("%s could not be committed and was in the way of a merge, so it is now %s", path, renamed)
		}
	}
	return c.commitWork(ctx)
}

// restore makes the branch, HEAD and the tracked files those of the record's tip. It keeps the withheld files.
func (c *card) restore(ctx context.Context) error {
	c.tip = c.record.Tip
	if err := c.pointAt(ctx, c.tip); err != nil {
		return err
	}
	if err := c.quitOperations(ctx); err != nil {
		return err
	}
	index, err := c.readIndex(ctx, c.tip)
	if err != nil {
		return err
	}
	held := c.record.withheldPaths()
	var hidden, kept []string
	for _, file := range index {
		if file.hidden {
			hidden = append(hidden, file.path)
		}
		if held.covers(file.path) && !file.isSubmodule() {
			kept = append(kept, file.path)
		}
	}
	git := c.tree.runner()
	if err := git.unhide(ctx, hidden); err != nil {
		return err
	}
	// A reset leaves a file that is marked skip-worktree alone, as long as its entry stays the same.
	if err := git.updateIndex(ctx, kept, "--skip-worktree"); err != nil {
		return err
	}
	if err := git.logged().run(ctx, "read-tree", "--reset", "-u", c.tip); err != nil {
		return err
	}
	if err := git.unhide(ctx, kept); err != nil {
		return err
	}
	return c.tree.updateSubmodules(ctx, held)
}

// setAside renames the withheld files that the move would overwrite, and returns their new paths by their old ones.
func (c *card) setAside(ctx context.Context) (map[string]string, error) {
	if len(c.record.Withheld) == 0 {
		return nil, nil
	}
	changed, err := c.repo().differences(ctx, c.record.From, c.record.Tip)
	if err != nil {
		return nil, err
	}
	aside := map[string]string{}
	for i, held := range c.record.Withheld {
		path := strings.TrimSuffix(string(held.Path), "/")
		at := slices.IndexFunc(changed, func(e entry) bool { return isWithin(e.path, path) || isWithin(path, e.path) })
		// Git writes nothing inside a repository whose commit it tracks.
		if at < 0 || held.Reason == editedSubmodule || held.Reason == nestedRepository && changed[at].isSubmodule() {
			continue
		}
		inTheWay := min(path, changed[at].path) // One is a prefix of the other.
		if aside[inTheWay], err = c.renameAside(inTheWay); err != nil {
			return nil, err
		}
		c.record.Withheld[i].Path = storedPath(aside[inTheWay] + strings.TrimPrefix(path, inTheWay))
	}
	return aside, c.save()
}

// renameAside renames a path to PATH.uncommitted, with as many "~" as make that name free, and returns the new name.
// If the path is gone, it has just been renamed, perhaps before a kill, so the last name in use is the one.
func (c *card) renameAside(path string) (string, error) {
	free := path + ".uncommitted"
	lastUsed := free
	for exists(filepath.Join(c.Worktree, free)) {
		free, lastUsed = free+"~", free
	}
	if !exists(filepath.Join(c.Worktree, path)) {
		return lastUsed, nil
	}
	return free, os.Rename(filepath.Join(c.Worktree, path), filepath.Join(c.Worktree, free))
}

// putBack merges the edits in a file that was set aside into the file's new version, and reports whether it could.
func (c *card) putBack(ctx context.Context, from, path, renamed string) bool {
	file, edited := filepath.Join(c.Worktree, path), filepath.Join(c.Worktree, renamed)
	if !isFile(file) || !isFile(edited) {
		return false
	}
	ancestor, err := c.repo().blob(ctx, from+":"+path)
	if err != nil {
		return false
	}
	merged, err := c.repo().mergeTexts(ctx, contentOf(edited), ancestor, contentOf(file))
	if err != nil {
		return false
	}
	// The edits are in one of the two files at every moment.
	return os.WriteFile(file, []byte(merged), 0o666) == nil && os.Remove(edited) == nil
}
