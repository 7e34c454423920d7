package dispatcher

import (
	"context"
	"errors"
	"time"

	"andon/dispatcher/keeper"
	"andon/internal/proc"
	"andon/internal/task"
)

// adopt takes over a run that an earlier server left open.
func (d *Dispatcher) adopt(ctx context.Context, run task.Run) {
	var exit task.Exit
	var ended bool
	if d.mayHaveStarted(run) {
		exit, ended = d.supervise(ctx, run)
	} else {
		// Every trace of a worker can be lost together, so its processes are looked for all the same.
		exit, ended = task.Exit{Ending: task.NeverLaunched, At: run.StartedAt}, d.endOrphans(ctx, run)
	}
	if !ended {
		return
	}
	d.close(ctx, run, exit)
	if exit.Git != nil && exit.Git.Trouble.Kind == task.ForgeRefuses {
		d.forgetRefusals(ctx) // The run had the earlier server's token, which may have been replaced since.
	}
}

// mayHaveStarted reports whether a run may have had a worker. A missing lock alone does not prove that it had none,
// because a restored backup has no run folders, and a person may have deleted them.
func (d *Dispatcher) mayHaveStarted(run task.Run) bool {
	dir := d.home.RunDir(run)
	if run.WorkerPID != 0 || !run.HeartbeatAt.IsZero() || !dir.NeverLocked() {
		return true
	}
	if d.monitor(run).Exists() {
		return true
	}
	_, recorded, err := dir.Exit()
	return recorded || err != nil
}

// takeOverWorktree makes sure that nothing else is at work in the worktree of an adopted run that has ended.
func (d *Dispatcher) takeOverWorktree(ctx context.Context, run task.Run) error {
	if keeper.OrphansOf(d.home.RunDir(run), run.Marker).BelongToAnotherBoard() {
		return errors.New("the run is still going on in another data folder, of which this one is a copy")
	}
	// The earlier server may have been killed while its own git was committing the work.
	return proc.EndMarked(ctx, keeper.MarkerVariable+"="+run.Marker, time.Second)
}
