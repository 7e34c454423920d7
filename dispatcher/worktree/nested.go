package worktree

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
)

// nestedWork returns the work that is inside other repositories, which a commit of this one cannot hold.
func (w linkedTree) nestedWork(
	ctx context.Context, work []change, index []indexed, isByproduct func(change) bool,
) ([]withheld, error) {
	var held []withheld
	for _, f := range work {
		replacesFile := f.unstaged == 'T' && f.modeNow == submoduleMode
		if f.isRepository() || replacesFile {
			held = append(held, withheld{storedPath(f.path), nestedRepository})
		}
	}
	modules, err := w.submodules(ctx, index)
	if err != nil {
		return nil, err
	}
	for _, m := range modules {
		switch {
		case len(slices.DeleteFunc(w.changesIn(ctx, m), isByproduct)) == 0:
		case m.name == "":
			held = append(held, withheld{storedPath(m.path + "/"), nestedRepository})
		default:
			held = append(held, withheld{storedPath(m.path), editedSubmodule})
		}
	}
	return held, ctx.Err()
}

// changesIn returns the changes inside a submodule and those below it, with their paths in this worktree. It returns
// the submodule itself if that has commits of its own, or files that git cannot account for.
func (w linkedTree) changesIn(ctx context.Context, m submodule) []change {
	if !hasEntries(filepath.Join(w.path, m.path)) {
		return nil
	}
	// A submodule that git cannot read must not keep the rest of the work from being committed.
	whole := []change{{entry: m.entry}}
	if m.name == "" {
		return whole
	}
	inner, err := w.openSubmodule(ctx, m)
	if err != nil || !inner.isCloned() {
		return whole
	}
	git := inner.runner()
	unpushed, err := git.output(ctx, "rev-list", "--max-count=1", "HEAD", "--branches", "--not", "--remotes", "--tags")
	if err != nil || unpushed != "" {
		return whole
	}
	changes, err := git.status(ctx)
	if err != nil {
		return whole
	}
	deeper, err := inner.changesInSubmodules(ctx)
	if err != nil {
		return whole
	}
	changes = append(changes, deeper...)
	for i := range changes {
		changes[i].path = m.path + "/" + changes[i].path
	}
	return changes
}

func (w linkedTree) changesInSubmodules(ctx context.Context) ([]change, error) {
	modules, err := w.listedSubmodules(ctx)
	var changes []change
	for _, m := range modules {
		changes = append(changes, w.changesIn(ctx, m)...)
	}
	return changes, errors.Join(err, ctx.Err())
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
