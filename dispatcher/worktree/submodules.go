package worktree

import (
	"context"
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
		if file.mode == submoduleMode {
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

// enter returns the checkout of a submodule, with a git that runs nothing which a worker configured there.
// Its repository is the owner's copy of the submodule, which may not exist.
func (w linkedTree) enter(ctx context.Context, m submodule) (linkedTree, error) {
	inner := linkedTree{
		git:        w.git,
		trusted:    w.trusted,
		repository: filepath.Join(w.repository, "modules", m.name),
		path:       filepath.Join(w.path, m.path),
		admin:      filepath.Join(w.admin, "modules", m.name),
	}
	if own := filepath.Join(inner.path, ".git"); isFolder(own) {
		inner.admin = own // `git submodule add` leaves a repository that was already there where it is.
	}
	if !inner.isCloned() {
		return inner, nil
	}
	var err error
	inner.git, err = w.git.guard(ctx, inner.admin, w.trusted)
	return inner, err
}

func (w linkedTree) isCloned() bool {
	return isFile(filepath.Join(w.admin, "HEAD")) && exists(filepath.Join(w.path, ".git"))
}

// updateSubmodules checks out each submodule at the commit in the index, except those in which there is work.
func (w linkedTree) updateSubmodules(ctx context.Context, held pathSet) error {
	if !isFile(filepath.Join(w.path, ".gitmodules")) {
		return nil
	}
	index, err := w.runner().index(ctx)
	if err != nil {
		return err
	}
	modules, err := w.submodules(ctx, index)
	if err != nil {
		return err
	}
	for _, m := range modules {
		if m.name == "" || m.skipped || held.covers(m.path) {
			continue
		}
		inner, err := w.enter(ctx, m)
		if err != nil {
			return err
		}
		err = w.updateSubmodule(ctx, m, inner)
		if exitCode(err) > 0 && !isFolder(inner.repository) {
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
	}
	git := inner.runner().logged()
	if commit, err := git.commitOf(ctx, m.id); err != nil {
		return err
	} else if commit == "" {
		if err := inner.fetch(ctx, m.id); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(inner.indexFile() + ".lock"); err != nil {
		return err
	}
	if err := git.run(ctx, "read-tree", "--reset", "-u", m.id); err != nil {
		return err
	}
	// The second ref records that the commit came from elsewhere, and is no work of the card's.
	refs := fmt.Sprintf("option no-deref\nupdate HEAD %s\nupdate refs/remotes/andon/%s %s\n", m.id, m.id, m.id)
	if err := git.reading(strings.NewReader(refs)).run(ctx, "update-ref", "--stdin"); err != nil {
		return err
	}
	return inner.updateSubmodules(ctx, nil)
}

// clone prefers the owner's copy of a submodule, which needs no network and no credentials.
func (w linkedTree) clone(ctx context.Context, m submodule, inner linkedTree) error {
	source, origin := inner.repository, ""
	if isFolder(source) {
		origin, _ = w.git.in(source).output(ctx, "config", "remote.origin.url") // It need not have one.
	} else {
		// Only this command can resolve a relative address. It writes to the configuration that all cards share.
		err := withLock(ctx, filepath.Dir(w.admin), func() error {
			return w.runner().with("GIT_LITERAL_PATHSPECS=1").run(ctx, "submodule", "--quiet", "init", "--", m.path)
		})
		if err != nil {
			return err
		}
		if source, err = w.runner().output(ctx, "config", "submodule."+m.name+".url"); err != nil {
			return err
		}
	}
	// A killed clone may have left its folder.
	if err := removeAll(inner.admin); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(inner.admin), 0o777); err != nil {
		return err
	}
	git := w.git.at(w.path).logged()
	if source != inner.repository {
		git = git.with("GIT_PROTOCOL_FROM_USER=0") // As for git itself, a file in a branch cannot name a local path.
	}
	err := git.run(ctx, "clone", "--quiet", "--no-checkout", "--origin=origin", "--separate-git-dir", inner.admin,
		"--", source, inner.path)
	if err != nil || origin == "" {
		return err
	}
	return inner.runner().run(ctx, "config", "remote.origin.url", origin)
}

// fetch gets a submodule's commit from the owner's copy, or else from its origin.
func (w linkedTree) fetch(ctx context.Context, commit string) error {
	fetch := []string{"fetch", "--quiet", "--no-recurse-submodules", "--upload-pack=git-upload-pack"}
	if isFolder(w.repository) && w.runner().run(ctx, append(fetch, w.repository, commit)...) == nil {
		return nil
	}
	return w.runner().logged().run(ctx, append(fetch, "origin", commit)...)
}
