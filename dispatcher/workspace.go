package dispatcher

import (
	"context"
	"errors"
	"os"
	"path/filepath"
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
	if err := d.restoreEmptyScratch(ctx, setting); err != nil {
		return workspace{}, err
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

// restoreEmptyScratch lets a card work in another card's scratch folder that was removed for being empty.
// If gc has removed that card's files, the folder may have had content, so it stays missing.
func (d *Dispatcher) restoreEmptyScratch(ctx context.Context, setting task.Workspace) error {
	owner := task.ID(filepath.Base(setting.Path))
	if setting.Kind == task.Scratch || filepath.Clean(setting.Path) != d.home.Scratch(owner) {
		return nil
	}
	latest, err := d.store.Runs.List(ctx, store.RunFilter{TaskID: owner}, 0, 1)
	if err != nil && fault.CodeOf(err) != fault.NotFound {
		return err
	}
	if len(latest) == 0 || d.home.LogWasRemoved(latest[0].Run) {
		return nil
	}
	_ = os.Mkdir(setting.Path, 0o700) // The caller checks that the folder exists.
	return nil
}

// gitFault blames an error from git on the card, unless the disk is full.
func gitFault(err error) error {
	if errors.Is(err, syscall.ENOSPC) {
		return err
	}
	return fault.New(fault.Invalid, "%v", err)
}
