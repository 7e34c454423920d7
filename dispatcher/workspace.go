package dispatcher

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"andon/dispatcher/worktree"
	"andon/internal/fault"
	"andon/internal/proc"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/store"
)

// workspace is where a run takes place.
type workspace struct {
	path string
	// git is set for a worktree, which does not exist until the run's keeper has prepared it.
	git *task.GitJob
}

// findWorkspace creates a scratch folder if necessary. An Invalid fault means that the card's settings are wrong.
func (d *Dispatcher) findWorkspace(
	ctx context.Context, claim store.Claim, history task.History, git worktree.Git,
) (workspace, error) {
	job, err := d.gitJob(ctx, claim.Policy, history, d.home.RunDir(claim.Run), git)
	if err != nil {
		return workspace{}, err
	}
	if job != nil {
		job.Confined = claim.Run.Sandboxed
		return workspace{path: worktree.Job{GitJob: *job}.Workspace(), git: job}, nil
	}
	setting := claim.Policy.WorkspaceOf(claim.Task)
	if setting.Kind == task.Scratch {
		setting.Path = d.home.Scratch(claim.Task.WholeID())
		// If a file is in the way, the next check reports it.
		if err := os.MkdirAll(setting.Path, 0o700); err != nil && !errors.Is(err, syscall.ENOTDIR) {
			return workspace{}, err
		}
	}
	return workspace{path: setting.Path}, d.requireFolder(ctx, setting)
}

func (d *Dispatcher) requireFolder(ctx context.Context, setting task.Workspace) error {
	if err := d.restoreEmptyScratch(ctx, setting); err != nil {
		return err
	}
	return CheckFolder(setting.Path)
}

// CheckFolder returns an error if a run cannot have a path as its workspace.
func CheckFolder(path string) error {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return fault.New(fault.Invalid, "the workspace %s is not an existing folder", path)
	}
	return nil
}

// locateTimeout limits the one call of git that a launch makes before the run has a keeper.
const locateTimeout = 10 * time.Second

// gitJob returns the git side of a card's run, or nil if it has none.
func (d *Dispatcher) gitJob(
	ctx context.Context, policy *task.Policy, history task.History, dir rundir.Dir, git worktree.Git,
) (*task.GitJob, error) {
	job, hasWorktree := policy.GitJobFor(history)
	if !hasWorktree {
		return nil, nil
	}
	setting := policy.WorkspaceOf(history.Task)
	var err error
	if job.Repository == "" {
		if job.Location, err = d.locate(ctx, git, setting); err != nil {
			return nil, err
		}
	}
	job.Throwaway = dir.Throwaway()
	job.Worktree = d.home.Worktree(job.Card, setting.Path, job.Branch)
	if job.Previous != nil {
		// The data folder may have been moved, and a card whose settings were edited has a new worktree.
		previous := d.home.WorktreeNamedLike(job.Previous.Worktree)
		sameBranch := job.Previous.Repository == job.Repository && job.Previous.Branch == job.Branch
		if job.Stage.PastWork() {
			job.Worktree = previous
		} else if previous != job.Worktree && !sameBranch {
			job.Previous = nil
		}
	}
	if job.FinishedCards, err = d.store.Tasks.FinishedOnBranch(ctx, job.Branch); err != nil {
		return nil, err
	}
	if err := d.checkBranchIsFree(ctx, job); err != nil {
		return nil, err
	}
	if err := d.rememberOthersSecrets(ctx, job); err != nil {
		return nil, err
	}
	return &job, nil
}

// checkBranchIsFree refuses work on a branch in which another card's steps land. Git would allow it,
// because that card does not have the branch checked out.
func (d *Dispatcher) checkBranchIsFree(ctx context.Context, job task.GitJob) error {
	if job.Stage.PastWork() {
		return nil
	}
	owners, err := d.store.Tasks.KeepingBranch(ctx, job.Branch)
	for _, owner := range owners {
		if owner.ID != job.Card && owner.Changes != nil && owner.Changes.Repository == job.Repository {
			return task.BranchTakenError(job.Branch, owner.ID)
		}
	}
	return err
}

func (d *Dispatcher) locate(ctx context.Context, git worktree.Git, setting task.Workspace) (task.Location, error) {
	if err := d.requireFolder(ctx, setting); err != nil {
		return task.Location{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, locateTimeout)
	defer cancel()
	location, err := git.Locate(ctx, setting.Path)
	if err != nil {
		return task.Location{}, fault.New(fault.Invalid, "%v", err)
	}
	return location, nil
}

// gitFor returns a git that has the environment and the secrets of a card's profile, for use outside a run.
func (d *Dispatcher) gitFor(card task.Card) worktree.Git {
	profile := d.store.Policy().ProfileOf(card.Task)
	env := proc.Environ(profileVariables(profile))
	return worktree.Git{Env: env, Secrets: profile.Secrets.FromEnv(env)}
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
