package dispatcher

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"syscall"

	"andon/internal/task"
)

// close commits what a run whose processes are gone has left, and records its end.
// If ctx ends before the commit is done, the run stays open for the next server.
func (d *Dispatcher) close(ctx context.Context, run task.Run, exit task.Exit) {
	if !d.retry(ctx, "committing a run's work", func() error { return d.commit(ctx, run, &exit) }) {
		return
	}
	dir := d.home.RunDir(run)
	if run.Stage == task.StageLand {
		d.previews.forget() // The base may have moved.
	}
	// The folder is cleaned up first, because after a crash the next server would not look at a closed run.
	cleanupErr := dir.Cleanup(exit.Committed)
	// These are removed before the close, after which the card's next run may be using the same paths.
	inputsErr := os.RemoveAll(d.store.Policy().InputsFolderOf(run.TaskID))
	conversationErr := d.discardConversation(run)
	if exit.Code != nil && *exit.Code == 0 {
		_ = syscall.Rmdir(d.home.Scratch(run.TaskID)) // This succeeds only if the card has an empty scratch folder.
	}
	closed := d.retry(ctx, "closing a run", func() error {
		_, err := d.store.Runs.Apply(context.WithoutCancel(ctx), run, task.Close(exit))
		return err
	})
	if closed {
		// A backup that has the run as open needs its result again after a restore.
		cleanupErr = dir.Compact(d.home.BackedUpSince(run.StartedAt))
	}
	var cachesErr error
	if closed && run.Sandboxed {
		cachesErr = d.removeFinishedCaches(context.WithoutCancel(ctx))
	}
	if err := errors.Join(cleanupErr, inputsErr, conversationErr, cachesErr); err != nil {
		slog.Warn("could not tidy a run's folder", "run", run.ID, "error", err)
	}
}
