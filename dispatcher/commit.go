package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"syscall"
	"time"

	"andon/dispatcher/worktree"
	"andon/internal/fault"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/internal/text"
)

// commitTimeout keeps a git that hangs from holding a run open for ever.
const commitTimeout = 30 * time.Minute

// commit commits what a run has left in its worktree, if it had one, and adds the result to exit.
// It returns an error only if trying again may help.
func (d *Dispatcher) commit(ctx context.Context, run task.Run, exit *task.Exit) error {
	dir := d.home.RunDir(run)
	// A server that was killed between its cleanup and the close has saved the result, and so has one before a backup.
	if saved, _ := dir.Committed(); !saved.IsZero() {
		exit.Committed = saved
		return nil
	}
	// A landing that has succeeded has left nothing, and the next one in its queue is waiting.
	if exit.Git != nil && (exit.Git.Outcome == task.Landed || exit.Git.Outcome == task.Pushed) {
		d.releaseLandedStep(ctx, dir)
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	job, hasWorktree, err := d.jobToFinish(limited, run, *exit)
	if err == nil && hasWorktree && d.adopted[run.ID] {
		err = d.takeOverWorktree(limited, run)
	}
	if err == nil && hasWorktree {
		exit.Committed, err = finish(limited, job, dir, *exit)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil || errors.Is(err, syscall.ENOSPC):
		return err
	case run.Stage == task.StageWork:
		exit.Committed.Error = job.Secrets.Mask(err.Error())
	case needsNewReview(*exit):
		exit.Git = &task.GitResult{Outcome: task.LandFailed, Reason: job.Secrets.Mask(err.Error())}
	default:
		slog.Warn("could not tidy a run's worktree", "run", run.ID, "error", job.Secrets.Mask(err.Error()))
	}
	return nil
}

// releaseLandedStep removes a step's worktree once its work is in its card's branch, so that a card of many steps
// does not keep a checkout for each. One that cannot be removed now is left to gc.
func (d *Dispatcher) releaseLandedStep(ctx context.Context, dir rundir.Dir) {
	spec, _ := dir.Spec()
	if spec.Git == nil || spec.Git.PartOf == "" {
		return
	}
	git := worktree.Git{Env: spec.Env, Secrets: spec.Secrets}
	if err := git.Remove(ctx, d.home.WorktreeNamedLike(spec.Git.Worktree)); err != nil {
		slog.Info("kept the worktree of a step that has landed", "card", spec.Git.Card, "reason", err)
	}
}

func needsNewReview(exit task.Exit) bool {
	return exit.Git != nil && exit.Git.Outcome == task.ReviewRequested
}

// finish commits what is left in a job's worktree, and writes the diffs of any work that someone may review.
// Until a landing asks for a new review, the card keeps the approved changes, which the next landing verifies.
func finish(ctx context.Context, job worktree.Job, dir rundir.Dir, exit task.Exit) (task.Committed, error) {
	if job.Stage.PastWork() && !needsNewReview(exit) {
		return task.Committed{}, job.Tidy(ctx)
	}
	finished, err := job.Finish(ctx)
	if err != nil {
		return task.Committed{}, err
	}
	return storeDiffs(ctx, job, dir, finished)
}

// storeDiffs writes the diffs of finished work, if there is any, and returns what the card is to record of it.
func storeDiffs(
	ctx context.Context, job worktree.Job, dir rundir.Dir, finished worktree.Finished,
) (task.Committed, error) {
	committed := task.Committed{
		WorktreeChanges: finished.Changes,
		LeftOut:         finished.Warning,
		Markers:         finished.Markers,
		NoWorktree:      finished.Missing,
	}
	if finished.Changes == nil {
		return committed, nil
	}
	if err := dir.Recreate(); err != nil {
		return task.Committed{}, err
	}
	if err := job.WriteDiffs(ctx, dir, finished.Changes); err != nil {
		return task.Committed{}, fmt.Errorf("its diff could not be made: %w", err)
	}
	return committed, nil
}

// jobToFinish returns the git side of a run that has ended, and whether it has one.
func (d *Dispatcher) jobToFinish(ctx context.Context, run task.Run, exit task.Exit) (worktree.Job, bool, error) {
	dir := d.home.RunDir(run)
	spec, specErr := dir.Spec()
	launched := worktree.Git{Env: spec.Env, Secrets: spec.Secrets}
	switch {
	case spec.Git != nil:
		// The data folder may have been moved since the launch.
		job := *spec.Git
		job.Worktree, job.Throwaway = d.home.WorktreeNamedLike(job.Worktree), dir.Throwaway()
		return worktree.Job{GitJob: job, Git: launched}, true, nil
	case specErr == nil && spec.StartCommit == "":
		return worktree.Job{}, false, nil
	case specErr != nil && (exit.Ending.BeforeLaunch() || exit.Ending == task.NotStarted):
		return worktree.Job{}, false, nil
	}

	// Either the first release launched the run, or its folder has been lost. The card must say what the job was.
	history, err := d.store.Tasks.History(context.WithoutCancel(ctx), run.TaskID)
	if err != nil {
		return worktree.Job{}, false, err
	}
	history.Stage = run.Stage
	git := d.gitFor(history.Card)
	if specErr == nil {
		git = launched
	}
	job, err := d.gitJob(ctx, d.store.Policy(), history, dir, git)
	if job == nil {
		return worktree.Job{Git: git}, false, err
	}
	if specErr == nil {
		// The work is where the run took place, even if the card's settings have been edited since.
		job.Worktree = d.home.WorktreeNamedLike(spec.Workspace)
		job.Previous = &task.WorktreeChanges{Worktree: spec.Workspace, Base: spec.StartCommit}
	}
	return worktree.Job{GitJob: *job, Git: git}, true, nil
}

// CheckMarkers refuses a worker's claim that its work is done while files still have the markers of a conflict.
func (d *Dispatcher) CheckMarkers(ctx context.Context, run task.Run) error {
	spec, _ := d.home.RunDir(run).Spec()
	if spec.Git == nil || run.Stage != task.StageWork || len(spec.Git.Conflicts) == 0 {
		return nil
	}
	job := worktree.Job{GitJob: *spec.Git, Git: worktree.Git{Env: spec.Env, Secrets: spec.Secrets}}
	// If git cannot tell now, the markers are still found when the run's work is committed.
	if markers, _ := job.Markers(ctx); len(markers) > 0 {
		return fault.New(fault.Invalid, "%s: resolve %s, remove the marker lines, and then try again",
			task.DescribeMarkers(markers), text.Plural(len(markers), "that conflict", "those conflicts"))
	}
	return nil
}
