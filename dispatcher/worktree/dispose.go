package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"andon/internal/remove"
)

// RemovingSuffix marks a folder that is being deleted. It is renamed first, so that a card finds all of it or none.
const RemovingSuffix = ".gc-removing"

// CheckDisposable returns an error if removing a card's worktree could lose work that is on no branch.
// It changes nothing.
func (g Git) CheckDisposable(ctx context.Context, path string) error {
	_, err := g.disposable(ctx, path)
	return err
}

// Remove deletes a card's worktree, if that is disposable, and its record. It keeps the branch.
// The worktree's folder may be gone already.
func (g Git) Remove(ctx context.Context, path string) error {
	tree, err := g.disposable(ctx, path)
	if err != nil {
		return err
	}
	doomed := path + RemovingSuffix
	if os.Rename(path, doomed) != nil {
		doomed = path // A full disk may refuse the rename.
	}
	if err := remove.All(doomed); err != nil {
		return err
	}
	if isFolder(tree.repository) {
		if err := tree.unregister(ctx); err != nil {
			return err
		}
		for _, ref := range privateRefs(path) {
			if err := g.in(tree.repository).run(ctx, "update-ref", "--no-deref", "-d", ref); err != nil {
				return err
			}
		}
	}
	if err := os.RemoveAll(draftOfRecord(path)); err != nil {
		return err
	}
	return os.RemoveAll(path + RecordSuffix)
}

// disposable returns the worktree at a path, or the reason to keep it.
func (g Git) disposable(ctx context.Context, path string) (linkedTree, error) {
	r, err := loadRecord(path)
	if err != nil {
		return linkedTree{}, err
	}
	tree := linkedTree{repository: r.Repository, path: path, admin: r.adminFolder()}
	if !exists(path) || r.Phase == creating {
		return tree, nil
	}
	if tree.admin == "" {
		// The first release kept no record. The .git file is believed only if the repository confirms it.
		tree.admin = adminNamedBy(path)
		tree.repository = filepath.Dir(filepath.Dir(tree.admin))
		if tree.admin == "" || findAdmin(tree.repository, path) != tree.admin {
			return tree, errors.New("git cannot read it: it is not a worktree of any repository")
		}
	}
	if exists(filepath.Join(tree.admin, "locked")) {
		return tree, errors.New("it is locked: run `git worktree unlock` to have it removed")
	}
	g.trust = trust{tree.repository, r.Trusted}
	if tree.git, err = g.guardFolder(ctx, tree.admin); err != nil {
		return tree, fmt.Errorf("git cannot read it: %w", err)
	}
	isDirty, err := tree.isDirty(ctx, r.byproductsIn(path))
	if err != nil {
		return tree, fmt.Errorf("git cannot read it: %w", err)
	}
	if isDirty {
		return tree, errors.New("it has uncommitted changes")
	}
	branch, err := tree.runner().output(ctx, "for-each-ref", "--count=1", "--contains=HEAD", "refs/heads")
	if err != nil {
		return tree, fmt.Errorf("git cannot read it: %w", err)
	}
	if branch == "" {
		return tree, errors.New("it has commits that are on no branch")
	}
	return tree, nil
}

// isDirty reports whether the worktree has work that is not in HEAD, even if a mark in the index hides it.
func (w linkedTree) isDirty(ctx context.Context, isByproduct func(change) bool) (bool, error) {
	git := w.runner()
	index, err := git.index(ctx)
	if err != nil {
		return false, err
	}
	if present, _ := w.hiddenFiles(index); len(present) > 0 {
		// The marks are cleared in a copy of the index.
		dir, err := os.MkdirTemp("", "andon-index-")
		if err != nil {
			return false, err
		}
		defer os.RemoveAll(dir)
		git = git.with("GIT_INDEX_FILE=" + filepath.Join(dir, "index"))
		if err := copyIndex(w.indexFile(), filepath.Join(dir, "index")); err != nil {
			return false, err
		}
		if err := git.unhide(ctx, present); err != nil {
			return false, err
		}
	}
	changes, err := git.status(ctx)
	if err != nil || len(slices.DeleteFunc(changes, isByproduct)) > 0 {
		return true, err
	}
	held, err := w.nestedWork(ctx, nil, index, isByproduct)
	return len(held) > 0, err
}

// copyIndex keeps the file's time, by which git knows which of its entries are too recent to be trusted.
func copyIndex(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, []byte(contentOf(from)), 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}
