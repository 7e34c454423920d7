package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"andon/dispatcher/keeper"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/store"
)

// watcher looks after one run while its keeper lives.
type watcher struct {
	*Dispatcher
	runID    task.RunID
	keeper   *keeper.Monitor
	detector *task.StaleDetector
	// lastOrder is the latest order that was sent, and repairs is how often the keeper had repaired its folder by then.
	lastOrder rundir.Order
	repairs   int
	// waited is how long the worker has been waiting for a server that was ready to answer, as of lastPoll.
	waited   time.Duration
	lastPoll time.Time
}

// watch polls a run until its keeper has ended. It returns false if ctx ends first.
func (d *Dispatcher) watch(ctx context.Context, run task.Run, keeperEnded <-chan struct{}) bool {
	orders := d.store.Listen(store.TopicStopsAndVerdicts)
	defer orders.Close()
	w := watcher{
		Dispatcher: d,
		runID:      run.ID,
		keeper:     d.monitor(run),
		detector:   task.NewStaleDetector(run, readClocks()),
	}
	for {
		// Whatever fails here is repeated by the next poll.
		if err := w.poll(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("could not check on a run", "run", run.ID, "error", err)
		}
		select {
		case <-ctx.Done():
			return false
		case <-keeperEnded:
			return true
		case <-orders.C:
		case <-time.After(pollInterval(d.store.Policy(), run)):
		}
	}
}

// agentPollInterval keeps a coding agent's latest action fresh on the pages, without a write for each one.
const agentPollInterval = 2 * time.Second

func pollInterval(policy *task.Policy, run task.Run) time.Duration {
	if run.Agent != "" {
		return min(policy.RunPollInterval(), agentPollInterval)
	}
	return policy.RunPollInterval()
}

// poll sends the keeper any new order, records the keeper's health and the worker's latest activity,
// and stops the run if it is stale.
func (w *watcher) poll(ctx context.Context) error {
	run, err := w.store.Runs.Get(ctx, w.runID)
	if err != nil {
		return err
	}
	health := w.keeper.Check(w.store.Policy().RunPollInterval())
	if health.Problem != "" && run.StopReason != "" {
		w.keeper.Kill() // It cannot carry out the order.
	}
	orderErr := w.passOnOrder(run, health)
	waiting := w.keeper.Dir.WorkerIsWaiting()
	var problemErr error
	// A run whose keeper has ended may be stuck on a survivor, which a new server must not forget.
	if health.Known {
		problemErr = w.setProblem(ctx, run, cmp.Or(health.Problem, w.observeWait(waiting)))
	}
	if err := errors.Join(orderErr, problemErr); err != nil {
		return err
	}

	run, err = w.recordActivity(ctx, run)
	if err != nil {
		return err
	}
	if health.Frozen || waiting {
		w.detector.Excuse(readClocks())
	}
	if !w.detector.Observe(run, w.store.Policy(), readClocks()) {
		return nil
	}
	_, err = w.store.Runs.Apply(ctx, run, task.StopAsStale(run))
	return err
}

// maxWaitPolls is for how many polls a worker may wait for a server that is up, before its run is stuck.
const maxWaitPolls = 12

// observeWait returns a problem if the worker has waited long although this server is up. No limit would end that wait,
// because it is not the worker's time.
func (w *watcher) observeWait(waiting bool) (problem string) {
	interval := w.store.Policy().RunPollInterval()
	w.waited += min(time.Since(w.lastPoll), interval)
	w.lastPoll = time.Now()
	if !waiting || w.store.WriteError() != "" {
		w.waited = 0
	}
	if w.waited < maxWaitPolls*interval {
		return ""
	}
	return "its worker cannot reach the server at " + w.workerURL()
}

func (w *watcher) passOnOrder(run task.Run, health keeper.Health) error {
	order := orderFor(run)
	if order == 0 || (order == w.lastOrder && health.Repairs == w.repairs) {
		return nil
	}
	if err := sendOrder(w.keeper.Dir, run, order); err != nil {
		return err
	}
	w.lastOrder, w.repairs = order, health.Repairs
	return nil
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

var processStart = time.Now()

// readClocks reads the wall clock, and the monotonic clock, which stops while the machine is suspended.
func readClocks() task.ClockReading {
	now := time.Now()
	return task.ClockReading{Wall: now.Round(0), Monotonic: now.Sub(processStart)}
}
