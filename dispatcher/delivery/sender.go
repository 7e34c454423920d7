package delivery

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"andon/internal/stream"
	"andon/store"
)

// sender delivers the events of one subscription. All of its durable state is in the store.
type sender struct {
	store  store.Subscriptions
	id     int64
	caller *caller

	// wakeFilter selects the new events that wake the sender. It is nil while the sender is busy,
	// so that any event appended during that time causes another read.
	wakeFilter atomic.Pointer[stream.Filter]
	// unrecorded is the last call, until the store has recorded it.
	unrecorded *finishedCall
	nextProbe  time.Time
}

type finishedCall struct {
	batch stream.Batch
	call  stream.Call
}

// runSender delivers a subscription's events until ctx ends.
func (s *Service) runSender(ctx context.Context, id int64) {
	defer s.removeCaller(id)
	sender := &sender{store: s.store.Subscriptions, id: id, caller: s.callerFor(id)}
	changes := s.store.ListenFor(sender.shouldWake)
	defer changes.Close()
	repeat(ctx, "delivering", changes.C, func() (time.Time, error) { return sender.drain(ctx) })
}

func (s *sender) shouldWake(commit *store.Commit) bool {
	if slices.Contains(commit.ChangedSubscriptions, s.id) {
		return true
	}
	filter := s.wakeFilter.Load()
	return slices.ContainsFunc(commit.Appended, func(event store.EventLabel) bool {
		return filter == nil || filter.Matches(event.Stream, event.Kind)
	})
}

// drain sends batches until none is due. It returns when to run again, or the zero time to wait until woken.
func (s *sender) drain(ctx context.Context) (time.Time, error) {
	s.wakeFilter.Store(nil)
	for {
		readAt := time.Now().Truncate(time.Millisecond) // The store's clock has the same precision.
		batch, err := s.nextBatch(ctx)
		if err != nil {
			return time.Time{}, err
		}
		if len(batch.Events) == 0 {
			return s.idleUntil(ctx, batch.Sub, readAt)
		}
		service := s.caller.service
		if next, ok := service.pacer.takeTurn(batch.Sub); !ok {
			// The batch is read again at that time, so that a pause or a seek in between takes effect.
			s.wakeFilter.Store(&stream.Filter{})
			return next, nil
		}
		batch = batch.Fit(service.store.Policy().ServerURL)
		call, err := s.caller.call(ctx, batch)
		if err != nil {
			return time.Time{}, err
		}
		s.nextProbe = time.Now().Add(stream.ReadyCheckInterval)
		s.unrecorded = &finishedCall{batch: batch, call: call}
	}
}

// nextBatch records the last call, even during a shutdown, and returns the next events to send.
// While the call cannot be recorded there is no next batch, because it would hold the same events again.
func (s *sender) nextBatch(ctx context.Context) (stream.Batch, error) {
	if last := s.unrecorded; last != nil {
		batch, err := s.store.Record(context.WithoutCancel(ctx), last.batch, last.call)
		if err != nil {
			return stream.Batch{}, err
		}
		s.unrecorded = nil
		if len(batch.Events) > 0 {
			return batch, ctx.Err()
		}
	}
	return s.store.Next(ctx, s.id)
}

// idleUntil sets which events wake a sender that has nothing to send, and returns when it must run again regardless.
func (s *sender) idleUntil(ctx context.Context, sub stream.Subscription, readAt time.Time) (time.Time, error) {
	if err := s.caller.endOrphans(ctx, sub); err != nil {
		return time.Time{}, err
	}
	if sub.CanSend(readAt) {
		s.wakeFilter.Store(&sub.Filter)
		return time.Time{}, nil
	}
	// The empty filter matches nothing, because new events do not end a pause, a halt or a backoff.
	s.wakeFilter.Store(&stream.Filter{})
	if sub.PausedBy != "" || (sub.Halt != "" && sub.CanRedrive(readAt)) {
		return time.Time{}, nil
	}
	return s.backOff(ctx, sub)
}

// backOff returns when to run again during a backoff. If there is a ready_url, it probes that at intervals.
func (s *sender) backOff(ctx context.Context, sub stream.Subscription) (time.Time, error) {
	if sub.ReadyURL == "" || sub.NextAttemptAt.Before(s.nextProbe) {
		return sub.NextAttemptAt, nil
	}
	if time.Now().Before(s.nextProbe) {
		return s.nextProbe, nil
	}
	s.nextProbe = time.Now().Add(stream.ReadyCheckInterval)
	ready := !s.caller.probe(ctx, sub).NotReady
	wasReady := !sub.NotReady
	if ready != wasReady && ctx.Err() == nil {
		if err := s.store.RecordReadyCheck(ctx, sub, ready); err != nil {
			return time.Time{}, err
		}
	}
	return time.Now(), nil
}
