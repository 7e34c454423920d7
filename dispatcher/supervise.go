package dispatcher

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"andon/dispatcher/keeper"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/store"
)

// adopt takes over a run that an earlier server left open.
func (d *Dispatcher) adopt(ctx context.Context, run task.Run) {
	// A restored backup has no folders, so a missing lock alone proves nothing.
	if run.WorkerPID != 0 || !run.HeartbeatAt.IsZero() || !d.home.RunDir(run).NeverLocked() {
		d.supervise(ctx, run)
	} else if d.endOrphans(ctx, run) { // git may still be making its worktree
		d.close(ctx, run, task.Exit{Ending: task.NeverLaunched, At: run.StartedAt})
	}
}

// supervise watches a run until its keeper has gone, and then closes it.
// It makes no difference whether this server launched the keeper or found it.
func (d *Dispatcher) supervise(ctx context.Context, run task.Run) {
	dir := d.home.RunDir(run)
	gone := make(chan struct{})
	go func() {
		if d.persist(ctx, "waiting for a keeper", dir.AwaitKeeper) {
			close(gone)
		}
	}()
	if !d.watch(ctx, run, gone) {
		return
	}
	var exit task.Exit
	var recorded bool
	read := d.persist(ctx, "reading a run's result", func() (err error) {
		exit, recorded, err = dir.Exit()
		return err
	})
	switch {
	case !read:
	case recorded:
		d.close(ctx, run, exit)
	case d.endOrphans(ctx, run):
		d.close(ctx, run, task.Exit{Ending: task.KeeperLost})
	}
}

func (d *Dispatcher) endOrphans(ctx context.Context, run task.Run) (done bool) {
	return d.persist(ctx, "ending a lost run's processes", func() error {
		return keeper.EndOrphans(ctx, d.home.RunDir(run), run.Marker)
	})
}

// watch passes orders to the keeper and looks out for silence. It returns false if ctx ends first.
func (d *Dispatcher) watch(ctx context.Context, run task.Run, keeperGone <-chan struct{}) bool {
	orders := d.store.Listen(store.TopicOrders)
	defer orders.Close()
	vigil := task.NewStaleDetector(run, readClocks())
	var told rundir.Order
	for {
		// What fails here is done again on the next look.
		if err := d.look(ctx, run, vigil, &told); err != nil && ctx.Err() == nil {
			slog.Warn("could not check on a run", "run", run.ID, "error", err)
		}
		select {
		case <-ctx.Done():
			return false
		case <-keeperGone:
			return true
		case <-orders.C:
		case <-time.After(min(5*time.Second, d.store.Policy().HeartbeatTimeout/4)):
		}
	}
}

func (d *Dispatcher) look(ctx context.Context, run task.Run, vigil *task.StaleDetector, told *rundir.Order) error {
	run, err := d.store.Runs.Get(ctx, run.ID)
	if err != nil {
		return err
	}
	if order := orderFor(run); order != *told {
		if err := cmp.Or(d.home.RunDir(run).MarkVerdict(run), d.home.RunDir(run).Tell(order)); err != nil {
			return err
		}
		*told = order
	}
	if run, err = d.hearOutput(ctx, run); err != nil {
		return err
	}
	if vigil.Stale(run, d.store.Policy(), readClocks()) {
		_, err = d.store.Runs.Apply(ctx, run, task.StopAsStale(run))
	}
	return err
}

func orderFor(run task.Run) rundir.Order {
	switch {
	case run.Stop != "":
		return rundir.OrderStop
	case run.Verdict != "":
		return rundir.OrderVerdict
	default:
		return 0
	}
}

// hearOutput records a script's latest output, or an agent's latest work, as a heartbeat.
func (d *Dispatcher) hearOutput(ctx context.Context, run task.Run) (_ task.Run, err error) {
	var heard time.Time
	if dir := d.home.RunDir(run); run.OutputIsHeartbeat() {
		var log rundir.Log
		log, err = dir.Log()
		heard = log.WrittenAt
	} else if run.Agent != "" {
		heard, err = dir.LastWork()
	}
	if err != nil || heard.UnixMilli() <= run.HeartbeatAt.UnixMilli() {
		return run, err
	}
	return d.store.Runs.Apply(ctx, run, task.RecordOutput(time.UnixMilli(heard.UnixMilli())))
}

var started = time.Now()

func readClocks() task.ClockReading {
	now := time.Now()
	return task.ClockReading{Wall: now.Round(0), Awake: now.Sub(started)}
}
