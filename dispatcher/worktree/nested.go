package worktree

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// nestedWork returns the work that is inside other repositories, which a commit of this one cannot hold.
func (w linkedTree) nestedWork(ctx context.Context, work []change, index []indexed) ([]withheld, error) {
	var held []withheld
	for _, f := range work {
		replacesFile := f.unstaged == 'T' && f.modeNow == submoduleMode
		if strings.HasSuffix(f.path, "/") || replacesFile {
			held = append(held, withheld{storedPath(f.path), nestedRepository})
		}
	}
	modules, err := w.submodules(ctx, index)
	if err != nil {
		return nil, err
	}
	for _, m := range modules {
		if !hasEntries(filepath.Join(w.path, m.path)) {
			continue
		}
		if m.name == "" {
			held = append(held, withheld{storedPath(m.path + "/"), nestedRepository})
			continue
		}
		hasWork, err := w.hasWorkIn(ctx, m)
		if exitCode(err) < 0 {
			return nil, err
		}
		// A submodule that git cannot read must not keep the rest of the work from being committed.
		if hasWork || err != nil {
			held = append(held, withheld{storedPath(m.path), editedSubmodule})
		}
	}
	return held, nil
}

// hasWorkIn reports whether a submodule's folder has files or commits that exist nowhere else.
func (w linkedTree) hasWorkIn(ctx context.Context, m submodule) (bool, error) {
	inner, err := w.enter(ctx, m)
	if err != nil || !inner.isCloned() {
		return true, err
	}
	git := inner.runner()
	unpushed, err := git.output(ctx, "rev-list", "--max-count=1", "HEAD", "--branches", "--not", "--remotes", "--tags")
	if err != nil || unpushed != "" {
		return true, err
	}
	changes, err := git.status(ctx)
	if err != nil || len(changes) > 0 {
		return true, err
	}
	index, err := git.index(ctx)
	if err != nil {
		return true, err
	}
	held, err := inner.nestedWork(ctx, nil, index)
	return len(held) > 0, err
}

// skipStaleSubmodules keeps a submodule that is still where Andon checked it out from being staged, which would undo
// a newer commit that a merge has brought. It reports whether there is any.
func (w linkedTree) skipStaleSubmodules(ctx context.Context, changes []change, index []indexed) (bool, error) {
	isMoved := func(f change) bool { return f.modeNow == submoduleMode && f.unstaged == 'M' }
	if !slices.ContainsFunc(changes, isMoved) {
		return false, nil
	}
	modules, err := w.submodules(ctx, index)
	if err != nil {
		return false, err
	}
	found := false
	for _, m := range modules {
		at := slices.IndexFunc(changes, func(f change) bool { return f.path == m.path && isMoved(f) })
		if at < 0 || m.name == "" {
			continue
		}
		git := w.git.in(w.checkoutOf(m).admin)
		commit, _ := git.commitOf(ctx, "HEAD") // A submodule that git cannot read is withheld.
		if marked, _ := git.commitOf(ctx, checkedOutRef(commit)); marked != "" {
			changes[at].unstaged, found = '.', true
		}
	}
	return found, ctx.Err()
}
