package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// submodule is a gitlink in a checkout's index.
type submodule struct {
	entry
	// name is empty if .gitmodules does not list the path.
	name string
	// skipped is true if .gitmodules says never to update it.
	skipped bool
}

func (w linkedTree) submodules(ctx context.Context, index []indexed) ([]submodule, error) {
	var modules []submodule
	for _, file := range index {
		if file.isSubmodule() {
			modules = append(modules, submodule{entry: file.entry})
		}
	}
	if len(modules) == 0 || !isFile(filepath.Join(w.path, ".gitmodules")) {
		return modules, nil
	}
	settings, _, err := w.runner().listSettings(ctx, "--file", ".gitmodules")
	if exitCode(err) < 0 {
		return nil, err // Otherwise the file is malformed, and so it lists nothing.
	}
	for _, s := range settings {
		name, isPath := strings.CutSuffix(strings.TrimPrefix(s.Key, "submodule."), ".path")
		at := slices.IndexFunc(modules, func(m submodule) bool { return m.path == s.Value })
		if isPath && at >= 0 && filepath.IsLocal(name) {
			modules[at].name = name
			modules[at].skipped = slices.Contains(settings, setting{"submodule." + name + ".update", "none"})
		}
	}
	return modules, nil
}

// listedSubmodules does not read the index of a worktree that has no .gitmodules.
func (w linkedTree) listedSubmodules(ctx context.Context) ([]submodule, error) {
	if !isFile(filepath.Join(w.path, ".gitmodules")) {
		return nil, nil
	}
	index, err := w.runner().index(ctx)
	if err != nil {
		return nil, err
	}
	return w.submodules(ctx, index)
}

// checkoutOf returns where a submodule is. Its repository is the owner's copy of the submodule, which may not exist.
func (w linkedTree) checkoutOf(m submodule) linkedTree {
	inner := linkedTree{
		git:        w.git,
		repository: filepath.Join(w.repository, "modules", m.name),
		path:       filepath.Join(w.path, m.path),
		admin:      filepath.Join(w.admin, "modules", m.name),
	}
	if inner.hasOwnRepository() {
		inner.admin = filepath.Join(inner.path, ".git")
	}
	return inner
}

// hasOwnRepository reports whether a checkout's repository is among its files, where `git submodule add` leaves one
// that was already there. Andon must not write to it: a worker's links there can lead anywhere.
func (w linkedTree) hasOwnRepository() bool {
	return isFolder(filepath.Join(w.path, ".git"))
}

// openSubmodule returns the checkout of a submodule, with a git that runs nothing which a worker configured there.
func (w linkedTree) openSubmodule(ctx context.Context, m submodule) (linkedTree, error) {
	inner := w.checkoutOf(m)
	if !inner.hasRepository() {
		return inner, nil
	}
	var err error
	inner.git, err = w.git.guardFolder(ctx, inner.admin)
	return inner, err
}

func (w linkedTree) hasRepository() bool {
	return isFile(filepath.Join(w.admin, "HEAD"))
}

func (w linkedTree) isCloned() bool {
	return w.hasRepository() && exists(filepath.Join(w.path, ".git"))
}

// updateSubmodules checks out each submodule at the commit in the index, except those that hold a worker's work
// or repository.
func (w linkedTree) updateSubmodules(ctx context.Context, held pathSet) error {
	modules, err := w.listedSubmodules(ctx)
	if err != nil {
		return err
	}
	for _, m := range modules {
		if m.name == "" || m.skipped || held.covers(m.path) || w.checkoutOf(m).hasOwnRepository() {
			continue
		}
		inner, err := w.openSubmodule(ctx, m)
		if err != nil {
			return err
		}
		err = w.updateSubmodule(ctx, m, inner)
		if (exitCode(err) > 0 || errors.Is(err, errForeignAddress)) && !isFolder(inner.repository) {
			// The owner works without this submodule too, and may have no access to it.
			w.git.say("going on without the submodule %s: %v", m.path, err)
		} else if err != nil {
			return fmt.Errorf("the submodule %s cannot be checked out: %w", m.path, err)
		}
	}
	return nil
}

func (w linkedTree) updateSubmodule(ctx context.Context, m submodule, inner linkedTree) error {
	if !inner.isCloned() {
		w.git.say("checking out the submodule %s", m.path)
		if err := w.clone(ctx, m, inner); err != nil {
			return err
		}
		if err := os.MkdirAll(inner.path, 0o777); err != nil {
			return err
		}
		if err := ensureFile(filepath.Join(inner.path, ".git"), "gitdir: "+inner.admin+"\n"); err != nil {
			return err
		}
	}
	git := inner.runner().logged()
	commit, err := git.commitOf(ctx, m.id)
	if err != nil {
		return err
	}
	if commit == "" {
		if err := inner.fetch(ctx, m.id); err != nil {
			return err
		}
	}
	for _, lock := range []string{"index.lock", "HEAD.lock", checkedOutRef(m.id) + ".lock"} {
		if err := os.RemoveAll(filepath.Join(inner.admin, lock)); err != nil {
			return err
		}
	}
	if err := git.run(ctx, "read-tree", "--reset", "-u", m.id); err != nil {
		return err
	}
	refs := fmt.Sprintf("option no-deref\nupdate HEAD %s\nupdate %s %s\n", m.id, checkedOutRef(m.id), m.id)
	if err := git.reading(strings.NewReader(refs)).run(ctx, "update-ref", "--stdin"); err != nil {
		return err
	}
	return inner.updateSubmodules(ctx, nil)
}

// checkedOutRef names the ref in a submodule which records that Andon, and not a worker, checked out a commit.
func checkedOutRef(commit string) string {
	return "refs/remotes/andon/" + commit
}
