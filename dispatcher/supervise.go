package dispatcher

import (
	"context"
	"log/slog"
	"time"

	"andon/dispatcher/keeper"
	"andon/internal/task"
	"andon/internal/wait"
)

func (d *Dispatcher) monitor(run task.Run) *keeper.Monitor {
	return &keeper.Monitor{Dir: d.home.RunDir(run), Marker: run.Marker}
}

// supervise watches a run until all of its processes have ended, and returns how it ended, unless ctx ends first.
// It works the same way whether this server launched the keeper or adopted it.
func (d *Dispatcher) supervise(ctx context.Context, run task.Run) (exit task.Exit, ended bool) {
	dir := d.home.RunDir(run)
	keeperEnded := make(chan struct{})
	go func() {
		if d.retry(ctx, "waiting for a keeper", func() error { return d.monitor(run).Await(ctx) }) {
			close(keeperEnded)
		}
	}()
	if !d.watch(ctx, run, keeperEnded) {
		return task.Exit{}, false
	}

	var recorded bool
	ok := d.retry(ctx, "reading a run's result", func() (err error) {
		exit, recorded, err = dir.Exit()
		return err
	})
	if !ok {
		return task.Exit{}, false
	}
	// Only on Linux can a keeper follow every process of its run, so even one that ended well may have missed some.
	if (!recorded || dir.HasProcesses(run.Marker)) && !d.endOrphans(ctx, run) {
		return task.Exit{}, false
	}
	if !recorded {
		usage, err := keeper.RecoverUsage(dir)
		if err != nil {
			slog.Warn("a lost run's conversation could not be kept", "run", string(dir), "error", err)
		}
		exit = task.Exit{Ending: task.KeeperLost, Usage: usage}
	}
	return exit, true
}

// endOrphans ends the processes of a run that has no keeper, and returns once none is left.
// It returns false if ctx ends first.
func (d *Dispatcher) endOrphans(ctx context.Context, run task.Run) bool {
	orphans := keeper.OrphansOf(d.home.RunDir(run), run.Marker)
	if orphans.BelongToAnotherBoard() {
		return true
	}
	return d.retry(ctx, "ending a lost run's processes", func() error { return orphans.End(ctx) }) &&
		d.retry(ctx, "waiting for a lost run's processes", func() error { return d.awaitSurvivors(ctx, run, orphans) })
}

// survivorsInterval is how often the server looks for processes that have escaped from their run.
const survivorsInterval = 500 * time.Millisecond

// awaitSurvivors keeps a run open, and stuck, for as long as any of its processes lives. They have left the run's
// session as a daemon does, and other work may depend on them, so they are killed only once the run is told to stop.
func (d *Dispatcher) awaitSurvivors(ctx context.Context, run task.Run, orphans *keeper.Orphans) error {
	// A process that was just killed may hold the lock a little longer, so survivors count only when seen twice.
	seenBefore := false
	return wait.Until(ctx, survivorsInterval, func() (bool, error) {
		survivors, err := orphans.Survivors()
		if survivors == "" || err != nil {
			return true, err
		}
		run, err := d.store.Runs.Get(ctx, run.ID)
		if err != nil {
			return false, err
		}
		if run.StopReason != "" {
			if err := orphans.Kill(); err != nil {
				return false, err
			}
		}
		if seenBefore {
			return false, d.setProblem(ctx, run, survivors)
		}
		seenBefore = true
		return false, nil
	})
}

// setProblem records why a run is stuck, or with "" that it no longer is.
func (d *Dispatcher) setProblem(ctx context.Context, run task.Run, problem string) error {
	if problem == run.Problem {
		return nil
	}
	_, err := d.store.Runs.Apply(ctx, run, task.RecordProblem(problem))
	return err
}
