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

// noteByproducts hands the worktree back to the card. Its work is all committed or withheld, so no other untracked
// file is part of it.
func (c *card) noteByproducts(ctx context.Context) error {
	paths, err := c.untrackedPaths(ctx)
	if err != nil {
		return err
	}
	c.record.Byproducts = nil
	for _, path := range paths {
		b := byproduct{Path: storedPath(path)}
		if !strings.HasSuffix(path, "/") {
			b.Stamp = stampOf(filepath.Join(c.Worktree, path))
		}
		c.record.Byproducts = append(c.record.Byproducts, b)
	}
	return c.enter(working)
}

// untrackedPaths lists what is neither tracked, ignored nor withheld. A large folder stands for its files.
func (c *card) untrackedPaths(ctx context.Context) ([]string, error) {
	held := c.record.withheldPaths()
	isKnown := func(f change) bool { return !f.untracked || held.covers(f.path) }
	nested, err := c.tree.changesInSubmodules(ctx)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, f := range slices.DeleteFunc(nested, isKnown) {
		paths = append(paths, f.path)
	}

	git := c.tree.runner()
	changes, err := git.with("GIT_OPTIONAL_LOCKS=1").status(ctx)
	changes = slices.DeleteFunc(changes, isKnown)
	if err != nil || len(changes) == 0 {
		return paths, err
	}
	for _, f := range changes {
		if strings.HasSuffix(f.path, "/") {
			paths = append(paths, f.path)
		}
	}
	index, err := git.index(ctx)
	for _, group := range groupNewFiles(changes, index) {
		if len(group.files) > maxStampedFiles {
			paths = append(paths, group.paths()...)
		} else {
			paths = append(paths, group.files...)
		}
	}
	return paths, err
}
