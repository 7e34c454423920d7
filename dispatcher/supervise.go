package dispatcher

import (
	"context"
	"log/slog"
	"time"

	"andon/dispatcher/keeper"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/store"
)

// maxPollInterval is the longest time between two checks of a live run.
const maxPollInterval = 5 * time.Second

// adopt takes over a run that an earlier server left open.
func (d *Dispatcher) adopt(ctx context.Context, run task.Run) {
	// A restored backup has no run folders, so a missing lock alone does not prove that no worker started.
	mayHaveStarted := run.WorkerPID != 0 || !run.HeartbeatAt.IsZero() || !d.home.RunDir(run).NeverLocked()
	if mayHaveStarted {
		d.supervise(ctx, run)
		return
	}
	// There is no worker, but git may still be creating the run's worktree.
	if !d.endOrphans(ctx, run) {
		return
	}
	d.close(ctx, run, task.Exit{Ending: task.NeverLaunched, At: run.StartedAt})
}

// supervise watches a run until its keeper has ended, and then closes it.
// It works the same way whether this server launched the keeper or adopted it.
func (d *Dispatcher) supervise(ctx context.Context, run task.Run) {
	dir := d.home.RunDir(run)
	keeperEnded := make(chan struct{})
	go func() {
		if d.retry(ctx, "waiting for a keeper", dir.AwaitKeeper) {
			close(keeperEnded)
		}
	}()
	if !d.watch(ctx, run, keeperEnded) {
		return
	}

	var exit task.Exit
	var recorded bool
	ok := d.retry(ctx, "reading a run's result", func() (err error) {
		exit, recorded, err = dir.Exit()
		return err
	})
	if !ok {
		return
	}
	if !recorded {
		if !d.endOrphans(ctx, run) {
			return
		}
		exit = task.Exit{Ending: task.KeeperLost}
	}
	d.close(ctx, run, exit)
}

// endOrphans ends the processes of a run that has no keeper. It returns false if ctx ends first.
func (d *Dispatcher) endOrphans(ctx context.Context, run task.Run) bool {
	return d.retry(ctx, "ending a lost run's processes", func() error {
		return keeper.EndOrphans(ctx, d.home.RunDir(run), run.Marker)
	})
}

// watch polls a run until its keeper has ended. It returns false if ctx ends first.
func (d *Dispatcher) watch(ctx context.Context, run task.Run, keeperEnded <-chan struct{}) bool {
	orders := d.store.Listen(store.TopicStopsAndVerdicts)
	defer orders.Close()
	detector := task.NewStaleDetector(run, readClocks())
	var lastOrder rundir.Order
	for {
		// Whatever fails here is repeated by the next poll.
		if err := d.poll(ctx, run.ID, detector, &lastOrder); err != nil && ctx.Err() == nil {
			slog.Warn("could not check on a run", "run", run.ID, "error", err)
		}
		select {
		case <-ctx.Done():
			return false
		case <-keeperEnded:
			return true
		case <-orders.C:
		case <-time.After(min(maxPollInterval, d.store.Policy().HeartbeatTimeout/4)):
		}
	}
}

// poll sends the keeper any new order, records the worker's latest activity, and stops the run if it is stale.
func (d *Dispatcher) poll(
	ctx context.Context, id task.RunID, detector *task.StaleDetector, lastOrder *rundir.Order,
) error {
	run, err := d.store.Runs.Get(ctx, id)
	if err != nil {
		return err
	}
	if order := orderFor(run); order != *lastOrder {
		if err := sendOrder(d.home.RunDir(run), run, order); err != nil {
			return err
		}
		*lastOrder = order
	}
	run, err = d.recordActivity(ctx, run)
	if err != nil {
		return err
	}
	if !detector.Observe(run, d.store.Policy(), readClocks()) {
		return nil
	}
	_, err = d.store.Runs.Apply(ctx, run, task.StopAsStale(run))
	return err
}

// sendOrder sends the order even if the verdict cannot be marked, so that a worker can be stopped on a full disk.
func sendOrder(dir rundir.Dir, run task.Run, order rundir.Order) error {
	markErr := dir.MarkVerdict(run)
	sendErr := dir.SendOrder(order)
	if markErr != nil {
		return markErr
	}
	return sendErr
}

// orderFor returns the order that the run's keeper should have, or 0 if there is none.
func orderFor(run task.Run) rundir.Order {
	switch {
	case run.StopReason != "":
		return rundir.OrderStop
	case run.Verdict != "":
		return rundir.OrderVerdict
	default:
		return 0
	}
}

// recordActivity records a script's latest output, or an agent's latest work, as a heartbeat.
func (d *Dispatcher) recordActivity(ctx context.Context, run task.Run) (task.Run, error) {
	at, err := lastActivity(d.home.RunDir(run), run)
	if err != nil {
		return run, err
	}
	// The store keeps times in whole milliseconds.
	if at.UnixMilli() <= run.HeartbeatAt.UnixMilli() {
		return run, nil
	}
	return d.store.Runs.Apply(ctx, run, task.RecordOutput(time.UnixMilli(at.UnixMilli())))
}

// lastActivity returns the zero time if the run's folder shows nothing that counts as a heartbeat.
func lastActivity(dir rundir.Dir, run task.Run) (time.Time, error) {
	switch {
	case run.OutputIsHeartbeat():
		log, err := dir.Log()
		if err != nil {
			return time.Time{}, err
		}
		return log.WrittenAt, nil
	case run.Agent != "":
		return dir.LastHeartbeat()
	default:
		return time.Time{}, nil
	}
}

var processStart = time.Now()

// readClocks reads the wall clock, and the monotonic clock, which stops while the machine is suspended.
func readClocks() task.ClockReading {
	now := time.Now()
	return task.ClockReading{Wall: now.Round(0), Monotonic: now.Sub(processStart)}
}
