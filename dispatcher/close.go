package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"andon/dispatcher/worktree"
	"andon/internal/rundir"
	"andon/internal/task"
)

// close stores the end of a run whose processes are gone.
// It tidies first, as no later server looks at a run that has closed.
func (d *Dispatcher) close(ctx context.Context, run task.Run, exit task.Exit) {
	dir, finishing := d.home.RunDir(run), context.WithoutCancel(ctx)
	var err error
	if exit.Changes, err = survey(finishing, dir); err != nil {
		slog.Warn("could not compare a run's worktree", "run", run.ID, "error", err)
	}
	retireErr := dir.Retire(exit.Changes)
	inputsErr := os.RemoveAll(d.store.Policy().InputsFolderOf(run.TaskID))
	closed := d.persist(ctx, "closing a run", func() error {
		_, err := d.store.Runs.Apply(finishing, run, task.Close(exit))
		return err
	})
	if closed && retireErr != nil {
		retireErr = dir.Retire(nil) // the store has the changes now
	}
	if err := errors.Join(retireErr, inputsErr); err != nil {
		slog.Warn("could not tidy a run's folder", "run", run.ID, "error", err)
	}
}

const largestDiff = 8 << 20

// survey records what a run has left in its worktree, if it had one.
// If that fails it still records the base, which later attempts are compared with.
func survey(ctx context.Context, dir rundir.Dir) (*task.Changes, error) {
	spec, err := dir.Spec()
	if err != nil { // it was never launched, or a server that was killed had retired it
		return dir.Changes()
	}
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
