package worktree

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"andon/internal/remove"
)

// clone prefers the owner's copy of a submodule, which needs no network and no credentials.
func (w linkedTree) clone(ctx context.Context, m submodule, inner linkedTree) error {
	if inner.hasRepository() {
		return nil
	}
	source, origin := inner.repository, ""
	if isFolder(source) {
		origin, _ = w.git.in(source).output(ctx, "config", "remote.origin.url") // It need not have one.
	} else {
		if err := w.checkAddress(ctx, m); err != nil {
			return err
		}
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
	// The repository gets its name only once it is whole.
	draft := inner.admin + ".andon-clone"
	if err := remove.All(draft); err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	git := w.git.at(w.path).logged()
	if source != inner.repository {
		git = git.with("GIT_PROTOCOL_FROM_USER=0") // As for git itself, a file in a branch cannot name a local path.
	}
	if err := git.run(ctx, "clone", "--quiet", "--no-checkout", "--origin=origin", "--", source, draft); err != nil {
		return err
	}
	if origin != "" {
		if err := w.git.at(draft).run(ctx, "config", "remote.origin.url", origin); err != nil {
			return err
		}
	}
	return os.Rename(filepath.Join(draft, ".git"), inner.admin)
}

var errForeignAddress = errors.New("its address is not the one in your own checkout, and a worker in the sandbox " +
	"may not choose what is cloned with your keys: run `git submodule init` there to allow it")

// checkAddress refuses to clone from an address that a confined worker may have written in .gitmodules.
func (w linkedTree) checkAddress(ctx context.Context, m submodule) error {
	if !w.confined {
		return nil
	}
	// Each of these fails if the submodule has no address there.
	key := "submodule." + m.name + ".url"
	configured, _ := w.git.in(w.repository).output(ctx, "config", key)
	owners, _ := w.git.in(w.repository).output(ctx, "config", "--blob", "HEAD:.gitmodules", key)
	given, _ := w.runner().output(ctx, "config", "--file", ".gitmodules", key)
	if configured == "" && (owners == "" || given != owners) {
		return errForeignAddress
	}
	return nil
}

// fetch gets a submodule's commit from the owner's copy, or else from its origin.
func (w linkedTree) fetch(ctx context.Context, commit string) error {
	fetch := []string{"fetch", "--quiet", "--no-recurse-submodules", uploadPack}
	if isFolder(w.repository) && w.runner().run(ctx, append(fetch, w.repository, commit)...) == nil {
		return nil
	}
	return w.runner().logged().run(ctx, append(fetch, "origin", commit)...)
}
