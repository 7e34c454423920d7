// Package delivery sends events to subscribers, fires the triggers, and expires the watchdogs' deadlines.
// Each subscription has a goroutine and connections of its own, so none can slow one that has another receiver.
package delivery

import (
	"context"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"andon/internal/config"
	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/wait"
	"andon/store"
)

// Service runs the subscriptions of one store.
type Service struct {
	store  *store.Store
	home   config.Home
	pacer  pacer
	lookup lookupFunc

	mu      sync.Mutex
	callers map[int64]*caller
}

// New returns a service whose messages link to the ServerURL in the store's policy.
func New(s *store.Store, home config.Home) *Service {
	return &Service{
		store:   s,
		home:    home,
		pacer:   pacer{restedAt: map[string]time.Time{}},
		lookup:  net.DefaultResolver.LookupNetIP,
		callers: map[int64]*caller{},
	}
}

// Run delivers events until ctx ends.
// A call that is in flight at that point does not count as an attempt, and the next server repeats it.
func (s *Service) Run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { s.expireWatchdogs(ctx) })
	running.Go(func() { s.loadTriggers(ctx) })
	running.Go(func() { s.fireTriggers(ctx) })
	running.Go(func() { s.followMailServer(ctx) })
	running.Go(func() { s.saveRefusals(ctx) })
	running.Go(func() { s.sampleBacklogs(ctx) })

	changes := s.store.Listen(store.TopicSubscribers)
	defer changes.Close()
	senders := map[int64]context.CancelFunc{}
	repeat(ctx, "listing the subscriptions", changes.C, func() (time.Time, error) {
		ids, err := s.store.Subscriptions.IDs(ctx)
		if err != nil {
			return time.Time{}, err
		}
		for id, stop := range senders {
			if !slices.Contains(ids, id) {
				stop()
				delete(senders, id)
			}
		}
		for _, id := range ids {
			if senders[id] == nil {
				ctx, stop := context.WithCancel(ctx)
				senders[id] = stop
				running.Go(func() { s.runSender(ctx, id) })
			}
		}
		return time.Time{}, nil
	})
}

// expireWatchdogs expires the watchdogs' deadlines as they pass.
func (s *Service) expireWatchdogs(ctx context.Context) {
	changes := s.store.Listen(store.TopicWatchdogs)
	defer changes.Close()
	repeat(ctx, "checking the watchdogs", changes.C, func() (time.Time, error) {
		return s.store.Watchdogs.Expire(ctx)
	})
}

// repeat runs a step at once, and again when woken or at the time that the step returns, unless that is zero.
// A step that fails, for example on a full disk, is retried every second, or sooner if woken.
func repeat(ctx context.Context, name string, wake <-chan struct{}, step func() (next time.Time, err error)) {
	wasFailing := false
	wait.Loop(ctx, wake, func() <-chan time.Time {
		next, err := step()
		if err == nil {
			wasFailing = false
			return wait.At(next)
		}
		// NotFound means that the subscription was removed, and its sender is about to be stopped.
		if !wasFailing && ctx.Err() == nil && fault.CodeOf(err) != fault.NotFound {
			slog.Error(name+" failed, and is tried again every second", "error", err)
		}
		wasFailing = true
		return time.After(wait.RetryInterval)
	})
}

// Test sends a test event to a subscription's receiver, and changes nothing.
func (s *Service) Test(ctx context.Context, name, actor string) (stream.Call, error) {
	status, err := s.store.Subscriptions.Get(ctx, name)
	if err != nil {
		return stream.Call{}, err
	}
	if err := status.CheckNotTrigger("test"); err != nil {
		return stream.Call{}, err
	}
	if err := s.pacer.waitForTurn(ctx, status.Subscription); err != nil {
		return stream.Call{}, err
	}
	event := stream.TestEvent(status.Name, actor, time.Now())
	return s.callerFor(status.ID).call(ctx, stream.Batch{Sub: status.Subscription, Events: []stream.Event{event}})
}
