// Package dispatcher turns ready cards into running workers, and their ends into outcomes.
// One loop claims cards; each run then has a goroutine that launches, watches and closes it.
package dispatcher

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"andon/internal/config"
	"andon/internal/wait"
	"andon/store"
)

// Dispatcher runs the cards of one store.
type Dispatcher struct {
	store     *store.Store
	home      config.Home
	workerURL func() string

	runs   sync.WaitGroup
	vitals vitals

	collecting sync.Mutex // one collection at a time
	inHand     atomic.Pointer[cardInHand]
}

// New returns a dispatcher whose workers reach the server at the address that workerURL gives.
func New(s *store.Store, home config.Home, workerURL func() string) *Dispatcher {
	return &Dispatcher{store: s, home: home, workerURL: workerURL, vitals: vitals{troubles: map[*trouble]struct{}{}}}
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
	d.runs.Go(func() { d.keepSchedules(ctx) })
	for _, run := range left {
		d.runs.Go(func() { d.adopt(ctx, run) })
	}

	wait.Loop(ctx, changes.C, func() <-chan time.Time {
		var idle time.Duration
		d.persist(ctx, "claiming cards", func() (err error) {
			idle, err = d.pass(ctx)
			return err
		})
		return time.After(idle)
	})
	return nil
}

// pass starts every card that may run, and says how long there is nothing more to do.
func (d *Dispatcher) pass(ctx context.Context) (time.Duration, error) {
	end := d.vitals.startPass()
	defer end()
	claims, err := d.store.Runs.Claim(ctx)
	if err != nil {
		return 0, err
	}
	for _, claim := range claims.Runs {
		d.runs.Go(func() { d.execute(ctx, claim) })
	}
	idle := d.store.Policy().SweepInterval
	if !claims.WakeAt.IsZero() {
		idle = min(idle, time.Until(claims.WakeAt))
	}
	return idle, nil
}
