package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"syscall"

	"andon/dispatcher/worktree"
	"andon/internal/rundir"
	"andon/internal/task"
)

// close records the end of a run whose processes are gone.
// It cleans up the run's folder first, because after a crash the next server would not look at a closed run.
func (d *Dispatcher) close(ctx context.Context, run task.Run, exit task.Exit) {
	dir := d.home.RunDir(run)
	uncancelled := context.WithoutCancel(ctx)
	changes, err := worktreeChanges(uncancelled, dir)
	if err != nil {
		slog.Warn("could not compare a run's worktree", "run", run.ID, "error", err)
	}
	exit.Changes = changes

	cleanupErr := dir.Cleanup(changes)
	// These are removed before the close, after which the card's next run may be using the same paths.
	inputsErr := os.RemoveAll(d.store.Policy().InputsFolderOf(run.TaskID))
	if exit.Code != nil && *exit.Code == 0 {
		_ = syscall.Rmdir(d.home.Scratch(run.TaskID)) // This succeeds only if the card has an empty scratch folder.
	}
	closed := d.retry(ctx, "closing a run", func() error {
		_, err := d.store.Runs.Apply(uncancelled, run, task.Close(exit))
		return err
	})
	if closed {
		// A backup that has the run as open needs its result again after a restore.
		cleanupErr = dir.Compact(d.home.BackedUpSince(run.StartedAt))
	}
	if err := errors.Join(cleanupErr, inputsErr); err != nil {
		slog.Warn("could not tidy a run's folder", "run", run.ID, "error", err)
	}
}

const maxDiffBytes = 8 << 20

// worktreeChanges writes the run's diff and returns its summary, or nil if the run had no worktree.
// With an error it still returns the base commit, because later runs are compared with it.
func worktreeChanges(ctx context.Context, dir rundir.Dir) (*task.WorktreeChanges, error) {
	spec, err := dir.Spec()
	if err != nil {
		// Either the run was never launched, or a server cleaned up its folder and was killed before closing it.
		return dir.Changes()
	}
	if spec.Base == "" {
		return nil, nil
	}
	baseOnly := &task.WorktreeChanges{Worktree: spec.Workspace, Base: spec.Base}
	file, err := os.Create(dir.DiffFile())
	if err != nil {
		return baseOnly, err
	}
	masked := spec.Secrets.Writer(&diffLimiter{file: file, remaining: maxDiffBytes})
	tree := worktree.Tree{Path: spec.Workspace, Env: spec.Env, Secrets: spec.Secrets}
	changes, compareErr := tree.Compare(ctx, spec.Base, string(dir), masked)
	flushErr := masked.Flush()
	closeErr := file.Close()
	if err := errors.Join(compareErr, flushErr, closeErr); err != nil {
		return baseOnly, err
	}
	return &changes, nil
}

// diffLimiter writes a diff up to a limit, adds a note that it was truncated, and discards the rest.
type diffLimiter struct {
	file      io.Writer
	remaining int // remaining is negative once the note has been written.
}

func (l *diffLimiter) Write(p []byte) (int, error) {
	const note = "[andon: the diff is cut here; the worktree has all of it]"
	var err error
	switch {
	case len(p) <= l.remaining:
		_, err = l.file.Write(p)
	case l.remaining >= 0:
		_, err = fmt.Fprintf(l.file, "%s\n%s\n", p[:l.remaining], note)
	}
	l.remaining -= len(p)
	return len(p), err
}
