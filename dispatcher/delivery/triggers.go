package delivery

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"andon/internal/stream"
	"andon/store"
)

// loadTriggers keeps the triggers' subscriptions in step with config.yaml, until ctx ends.
// A reload does that too, but cannot wait for a full disk.
func (s *Service) loadTriggers(ctx context.Context) {
	reloads := s.store.Listen(store.TopicPolicy)
	defer reloads.Close()
	repeat(ctx, "loading the triggers", reloads.C, func() (time.Time, error) {
		return time.Time{}, s.store.Triggers.Load(ctx)
	})
}

// fireTriggers creates the triggers' cards until ctx ends.
func (s *Service) fireTriggers(ctx context.Context) {
	// watchCards is true while a card that finishes may let a trigger go on.
	var watchCards atomic.Bool
	changes := s.store.ListenFor(func(commit *store.Commit) bool {
		return commit.Topics&store.TopicPolicy != 0 ||
			(commit.Topics&store.TopicCards != 0 && watchCards.Load()) ||
			len(commit.ChangedSubscriptions) > 0 ||
			slices.ContainsFunc(commit.Appended, s.feedsTrigger)
	})
	defer changes.Close()
	repeat(ctx, "creating a trigger's card", changes.C, func() (time.Time, error) {
		watchCards.Store(true) // A card may finish just after it has been counted.
		anyFull, err := s.store.Triggers.Fire(ctx)
		watchCards.Store(anyFull)
		return time.Time{}, err
	})
}

func (s *Service) feedsTrigger(event store.EventLabel) bool {
	for _, trigger := range s.store.Policy().Triggers {
		if stream.FilterOf(trigger).Matches(event.Stream, event.Kind) {
			return true
		}
	}
	return false
}
