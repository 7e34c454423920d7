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

// workspace is a folder that is ready for a run.
type workspace struct {
	path string
	// The other fields are set only for a worktree.
	base string // base is the commit that the card started from.
	git  worktree.CommitAccess
}

// openWorkspace creates the card's workspace if necessary. An Invalid fault means that the card's settings are wrong.
func (d *Dispatcher) openWorkspace(
	ctx context.Context, claim store.Claim, history task.History, env []string,
) (workspace, error) {
	setting := claim.Policy.WorkspaceOf(claim.Task)
	if setting.Kind == task.Scratch {
		setting.Path = d.home.Scratch(claim.Task.ID)
		// If a file is in the way, the next check reports it.
		if err := os.MkdirAll(setting.Path, 0o700); err != nil && !errors.Is(err, syscall.ENOTDIR) {
			return workspace{}, err
		}
	}
	if info, err := os.Stat(setting.Path); err != nil || !info.IsDir() {
		return workspace{}, fault.New(fault.Invalid, "the workspace %s is not an existing folder", setting.Path)
	}
	if setting.Kind != task.Worktree {
		return workspace{path: setting.Path}, nil
	}

	branch := task.BranchOf(claim.Task.ID, claim.Task.Branch, setting)
	profile := claim.Policy.Profiles[claim.Run.Profile]
	tree := worktree.Tree{
		Path:    d.home.Worktree(claim.Task.ID, setting.Path, branch),
		Env:     env,
		Secrets: profile.Secrets.FromEnv(env),
	}
	if err := tree.Open(ctx, setting.Path, branch, history.Parents); err != nil {
		return workspace{}, gitFault(err)
	}
	head, err := tree.Head(ctx)
	if err != nil {
		return workspace{}, gitFault(err)
	}
	ws := workspace{path: tree.Path, base: head}
	// A retry keeps the base of the earlier runs, so that its diff covers all of the card's work.
	for _, run := range history.Runs {
		if run.Changes != nil && run.Changes.Worktree == tree.Path {
			ws.base = run.Changes.Base
		}
	}
	if profile.AllowShell {
		ws.git = tree.CommitAccess(ctx)
	}
	return ws, nil
}

// gitFault blames an error from git on the card, unless the disk is full.
func gitFault(err error) error {
	if errors.Is(err, syscall.ENOSPC) {
		return err
	}
	return fault.New(fault.Invalid, "%v", err)
}
