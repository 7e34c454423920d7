// Package dispatcher turns ready cards into running workers, and their ends into outcomes.
// One loop claims cards; each run then has a goroutine that launches, watches and closes it.
package dispatcher

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"andon/internal/config"
	"andon/internal/health"
	"andon/internal/task"
	"andon/store"
)

// Dispatcher runs the cards of one store.
type Dispatcher struct {
	store     *store.Store
	home      config.Home
	workerURL func() string

	runs sync.WaitGroup

	mu        sync.Mutex
	lastPass  time.Time
	busySince time.Time
}

// New returns a dispatcher whose workers reach the server at the address that workerURL gives.
func New(s *store.Store, home config.Home, workerURL func() string) *Dispatcher {
	return &Dispatcher{store: s, home: home, workerURL: workerURL}
}

// Run adopts the runs that an earlier server left, and then dispatches until ctx ends.
// Workers go on without it.
func (d *Dispatcher) Run(ctx context.Context) error {
	defer d.runs.Wait()
	changes := d.store.Listen(store.TopicCards)
	defer changes.Close()

	left, err := d.store.Runs.Open(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	for _, run := range left {
		d.runs.Go(func() { d.supervise(ctx, run) })
	}

	for {
		var wait time.Duration
		persist(ctx, "claiming cards", func() (err error) {
			wait, err = d.pass(ctx)
			return err
		})
		select {
		case <-ctx.Done():
			return nil
		case <-changes.C:
		case <-time.After(wait):
		}
	}
}

// pass starts every card that may run, and says how long there is nothing more to do.
func (d *Dispatcher) pass(ctx context.Context) (time.Duration, error) {
	defer d.markBusy()()
	claims, err := d.store.Runs.Claim(ctx)
	if err != nil {
		return 0, err
	}
	for _, claim := range claims.Runs {
		d.runs.Go(func() { d.execute(ctx, claim) })
	}
	wait := d.store.Policy().SweepInterval
	if !claims.WakeAt.IsZero() {
		wait = min(wait, time.Until(claims.WakeAt))
	}
	return wait, nil
}

func (d *Dispatcher) markBusy() (done func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.busySince = time.Now()
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.lastPass, d.busySince = time.Now(), time.Time{}
	}
}

// Pulse says how the loop is doing.
func (d *Dispatcher) Pulse() health.Pulse {
	d.mu.Lock()
	defer d.mu.Unlock()
	pulse := health.Pulse{LastPass: d.lastPass}
	if !d.busySince.IsZero() {
		pulse.BusyFor = time.Since(d.busySince)
	}
	return pulse
}

// persist repeats a step that must not be lost, as on a full disk, until it works or ctx ends.
func persist(ctx context.Context, step string, try func() error) (done bool) {
	for complained := false; ; complained = true {
		err := try()
		if err == nil || errors.Is(err, task.ErrRunOver) {
			return true
		}
		if !complained && ctx.Err() == nil {
			slog.Error(step+" failed, and is tried again every second", "error", err)
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(time.Second):
		}
	}
}
