package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"andon/dispatcher/worktree"
	"andon/internal/fault"
	"andon/internal/rundir"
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

const largestDiff = 8 << 20

// survey records what a run has left in its worktree, if it had one.
// If that fails it still records the base, which later attempts are compared with.
func survey(ctx context.Context, dir rundir.Dir) (*task.Changes, error) {
	spec, _ := dir.Spec() // with none, it was never launched
	if spec.Base == "" {
		return nil, nil
	}
	unknown := &task.Changes{Worktree: spec.Workspace, Base: spec.Base}
	file, err := os.Create(dir.DiffFile())
	if err != nil {
		return unknown, err
	}
	masked := spec.Secrets.Writer(&capped{file, largestDiff})
	changes, err := worktree.Tree{Path: spec.Workspace, Env: spec.Env}.Survey(ctx, spec.Base, string(dir), masked)
	if err := errors.Join(err, masked.Flush(), file.Close()); err != nil {
		return unknown, err
	}
	return &changes, nil
}

// capped drains what it has no room for, and says so.
type capped struct {
	file io.Writer
	room int
}

func (c *capped) Write(p []byte) (n int, err error) {
	switch {
	case len(p) <= c.room:
		_, err = c.file.Write(p)
	case c.room >= 0:
		_, err = fmt.Fprintf(c.file, "%s\n[andon: the diff is cut here; the worktree has all of it]\n", p[:c.room])
	}
	c.room -= len(p)
	return len(p), err
}
