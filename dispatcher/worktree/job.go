package worktree

import (
	"path/filepath"

	"andon/internal/task"
)

// Job is the git side of one run.
type Job struct {
	task.GitJob
	Git
	// Commands is nil in the server, which only calls [Job.Finish] and methods that change nothing.
	Commands Commands
	HasSetup bool
	// ForgeToken is the token for pushing and for opening a pull request.
	ForgeToken string
}

// Commands runs the profile's own programs. The keeper supervises them, and puts their output in the run's log.
type Commands interface {
	// Setup returns nil at once if the profile has no setup.
	Setup(dir string) error
	// Check returns an error only if the run was stopped.
	Check(dir string) (task.CheckResult, error)
}

// Finished is what a run has left on the card's branch.
type Finished struct {
	// Changes is nil after a reviewer's run, and if the card has no worktree yet.
	Changes *task.WorktreeChanges
	// Warning names what could not be committed, and says why.
	Warning string
	// Markers lists the conflicted files that still have their markers.
	Markers []string
	// Missing is true if the worktree is not the one that the run was given, so some of its work may be lost.
	Missing bool
}

// Workspace returns the folder in which the worker runs.
func (j Job) Workspace() string {
	if j.Stage == task.StageReview {
		return filepath.Join(j.Throwaway, j.Subfolder)
	}
	return filepath.Join(j.Worktree, j.Subfolder)
}

// repo returns a runner for the repository's objects and refs.
func (j Job) repo() runner {
	return j.in(j.Repository)
}
