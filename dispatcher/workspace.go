package dispatcher

import (
	"context"
	"errors"
	"os"
	"syscall"

	"andon/dispatcher/worktree"
	"andon/internal/fault"
	"andon/internal/task"
	"andon/store"
)

// place is a workspace that is ready for a run.
type place struct {
	path string
	base string // of a worktree, the commit that the card started from
	git  worktree.Committing
}

func (d *Dispatcher) openWorkspace(ctx context.Context, claim store.Claim, parents []task.Parent, earlier []task.Run, env []string) (place, error) {
	w := claim.Policy.WorkspaceOf(claim.Task)
	if w.Kind == task.Scratch {
		w.Path = d.home.Scratch(claim.Task.ID)
		if err := os.MkdirAll(w.Path, 0o700); err != nil && !errors.Is(err, syscall.ENOTDIR) {
			return place{}, err
		}
	}
	if info, err := os.Stat(w.Path); err != nil || !info.IsDir() {
		return place{}, fault.New(fault.Invalid, "the workspace %s is not an existing folder", w.Path)
	}
	if w.Kind != task.Worktree {
		return place{path: w.Path}, nil
	}

	branch := task.BranchOf(claim.Task.ID, claim.Task.Branch, w)
	tree := worktree.Tree{Path: d.home.Worktree(claim.Task.ID, w.Path, branch), Env: env}
	p, err := place{path: tree.Path}, tree.Open(ctx, w.Path, branch, parents)
	if err == nil {
		p.base, err = tree.Head(ctx)
	}
	if err == nil && claim.Policy.Profiles[claim.Run.Profile].AllowShell {
		p.git = tree.Committing(ctx)
	}
	for _, run := range earlier {
		if run.Changes != nil && run.Changes.Worktree == tree.Path {
			p.base = run.Changes.Base
		}
	}
	if err != nil && !errors.Is(err, syscall.ENOSPC) { // a full disk is not the card's fault
		err = fault.New(fault.Invalid, "%v", err)
	}
	return p, err
}
