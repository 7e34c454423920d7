// Package dispatcher starts a worker for each card that is ready, and records how each run ends.
// One loop claims cards. Each run then has a goroutine that launches, supervises and closes it.
package dispatcher

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"andon/internal/config"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/internal/wait"
	"andon/internal/wire"
	"andon/store"
)

// Dispatcher runs the cards of one store.
type Dispatcher struct {
	store     *store.Store
	home      config.Home
	workerURL func() string

	// adopted has the runs that an earlier server left open. It is filled before any goroutine starts.
	adopted map[task.RunID]bool

	goroutines sync.WaitGroup
	status     statusTracker
	previews   previewCache

	collectMu sync.Mutex // collectMu allows one garbage collection at a time.
	gcMu      sync.Mutex // gcMu is held by whatever removes cards' folders.
	gcCard    atomic.Pointer[cardLock]
}

// New returns a dispatcher whose workers reach the server at the address that workerURL returns.
func New(s *store.Store, home config.Home, workerURL func() string) *Dispatcher {
	return &Dispatcher{store: s, home: home, workerURL: workerURL, adopted: map[task.RunID]bool{}}
}

// Run adopts the runs that an earlier server left open, and then dispatches until ctx ends.
// Workers keep running after it returns.
func (d *Dispatcher) Run(ctx context.Context) error {
	defer d.goroutines.Wait()
	changes := d.store.Listen(store.TopicCards)
	defer changes.Close()

	open, err := d.store.Runs.Open(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	for _, run := range open {
		d.adopted[run.ID] = true
	}
	rundir.RemoveStraySpares(string(d.home), wire.ConvertAll(open, d.home.RunDir))
	d.goroutines.Go(func() { d.runSchedules(ctx) })
	d.goroutines.Go(func() { d.finishRemovals(ctx) })
	d.goroutines.Go(func() { d.runRetention(ctx) })
	d.goroutines.Go(func() { d.watchBases(ctx) })
	d.goroutines.Go(func() { d.adoptReviews(ctx) })
	d.goroutines.Go(func() { d.runPullRequests(ctx) })
	for _, run := range open {
		d.goroutines.Go(func() { d.adopt(ctx, run) })
	}

	wait.Loop(ctx, changes.C, func() <-chan time.Time {
		var idle time.Duration
		d.retry(ctx, "claiming cards", func() (err error) {
			idle, err = d.pass(ctx)
			return err
		})
		return time.After(idle)
	})
	return nil
}

// pass starts every card that may run. It returns how long the dispatcher can sleep if no card changes.
func (d *Dispatcher) pass(ctx context.Context) (time.Duration, error) {
	d.status.startPass()
	defer d.status.endPass()
	claims, err := d.store.Runs.Claim(ctx)
	if err != nil {
		return 0, err
	}
	for _, claim := range claims.Runs {
		d.goroutines.Go(func() { d.execute(ctx, claim) })
	}
	idle := d.store.Policy().PollInterval
	if !claims.WakeAt.IsZero() {
		idle = min(idle, time.Until(claims.WakeAt))
	}
	return idle, nil
}
