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
	// Path ends in a slash for a folder.
	Path storedPath `json:"path"`
	// Stamp identifies the version of a file, which becomes the card's work once a worker writes to it.
	Stamp string `json:"stamp,omitempty"`
	// Digests identifies the files of a folder, in sorted order. What a worker writes there later is withheld.
	Digests digests `json:"digests,omitempty"`
}

func (b byproduct) isFolder() bool {
	return strings.HasSuffix(string(b.Path), "/")
}

// holds reports whether a file in a folder is as the command left it.
func (b byproduct) holds(worktree, file string) bool {
	_, found := slices.BinarySearch(b.Digests, digestOf(worktree, file))
	return found
}

// maxStampedFiles is the size above which a new folder, such as node_modules, is one by-product.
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
	byPath := map[string]byproduct{}
	for _, b := range r.Byproducts {
		byPath[path.Clean(string(b.Path))] = b
	}
	return func(f change) bool {
		for name := path.Clean(f.path); f.isNew() && name != "."; name = path.Dir(name) {
			switch b, found := byPath[name]; {
			case found && b.isFolder():
				return b.holds(worktree, f.path)
			case found:
				return name == f.path && b.Stamp == stampOf(filepath.Join(worktree, name))
			}
		}
		return false
	}
}

func (r record) byproductFolders() pathSet {
	folders := pathSet{}
	for _, b := range r.Byproducts {
		if b.isFolder() {
			folders[path.Clean(string(b.Path))] = true
		}
	}
	return folders
}

// noteStagedByproducts remembers the by-products that a worker has staged, for as long as they stay by-products.
// They are named and not committed, because `git add --all` stages them too.
func (c *card) noteStagedByproducts(changes []change, isByproduct func(change) bool) error {
	folders := c.record.byproductFolders()
	var staged []storedPath
	for _, f := range changes {
		name := storedPath(f.path)
		for _, folder := range foldersOf(f.path) {
			if folders[folder] {
				name = storedPath(folder + "/")
			}
		}
		if (!f.untracked || slices.Contains(c.record.Staged, name)) && isByproduct(f) {
			staged = append(staged, name)
		}
	}
	slices.Sort(staged)
	c.record.Staged = slices.Compact(staged)
	return c.save() // The index is about to forget them.
}

// noteByproducts hands the worktree back to the card. Its work is all committed or withheld, so no other untracked
// file is part of it.
func (c *card) noteByproducts(ctx context.Context) error {
	groups, err := c.untrackedFiles(ctx)
	if err != nil {
		return err
	}
	var byproducts []byproduct
	for _, group := range groups {
		if group.folder != "" && len(group.files) > maxStampedFiles {
			byproducts = append(byproducts, c.folderByproduct(group.folder+"/", group.files...))
			continue
		}
		for _, file := range group.files {
			b := byproduct{Path: storedPath(file), Stamp: stampOf(filepath.Join(c.Worktree, file))}
			if b.isFolder() {
				b = c.folderByproduct(file, file)
			}
			byproducts = append(byproducts, b)
		}
	}
	c.record.Byproducts = byproducts
	return c.savePhase(working)
}

func (c *card) folderByproduct(folder string, files ...string) byproduct {
	b := byproduct{Path: storedPath(folder)}
	for _, file := range files {
		b.Digests = append(b.Digests, digestOf(c.Worktree, file))
	}
	slices.Sort(b.Digests)
	return b
}

// untrackedFiles lists what is neither tracked, ignored nor withheld. Nested repositories, and the files in submodules,
// are in a group that has no folder.
func (c *card) untrackedFiles(ctx context.Context) ([]newFiles, error) {
	held := c.record.withheldPaths()
	isKnown := func(f change) bool { return !f.untracked || held.covers(f.path) }
	inSubmodules, err := c.tree.changesInSubmodules(ctx)
	if err != nil {
		return nil, err
	}
	var nested newFiles
	for _, f := range slices.DeleteFunc(inSubmodules, isKnown) {
		nested.files = append(nested.files, f.path)
	}

	git := c.tree.runner()
	changes, err := git.with(refreshIndex).status(ctx)
	changes = slices.DeleteFunc(changes, isKnown)
	if err != nil || len(changes) == 0 {
		return []newFiles{nested}, err
	}
	for _, f := range changes {
		if f.isRepository() {
			nested.files = append(nested.files, f.path)
		}
	}
	index, err := git.index(ctx)
	return append(groupNewFiles(changes, index), nested), err
}
