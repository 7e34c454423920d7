package delivery

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"andon/internal/stream"
	"andon/store"
)

// sender is the goroutine of one subscription. All that it knows is in the store.
type sender struct {
	store store.Subscriptions
	id    int64
	line  *line

	// awaits is the events that would give it work. While it reads, that is any: nil.
	awaits    atomic.Pointer[stream.Filter]
	unsaved   func() (stream.Batch, error) // the record of its last call, until the store has taken it
	nextProbe time.Time
}

// send runs a subscription until ctx ends.
func (s *Service) send(ctx context.Context, id int64) {
	defer s.hangUp(id)
	sn := &sender{store: s.store.Subscriptions, id: id, line: s.lineTo(id)}
	changes := s.store.ListenFor(sn.wants)
	defer changes.Close()
	repeat(ctx, "delivering", changes.C, func() (time.Time, error) { return sn.drain(ctx) })
}

func (s *sender) wants(c *store.Commit) bool {
	awaits := s.awaits.Load()
	return slices.Contains(c.ChangedSubscriptions, s.id) || slices.ContainsFunc(c.Appended, func(l store.EventLabel) bool {
		return awaits == nil || awaits.Matches(l.Stream, l.Kind)
	})
}

// drain makes calls for as long as there are any to make, and says when to look again.
func (s *sender) drain(ctx context.Context) (again time.Time, err error) {
	s.awaits.Store(nil)
	for {
		read := time.Now().Truncate(time.Millisecond) // as the store's clock is
		batch, err := s.next(ctx)
		if err != nil {
			return again, err
		}
		if len(batch.Events) == 0 {
			return s.rest(ctx, batch.Sub, read)
		}
		call, err := s.line.call(ctx, batch)
		if err != nil {
			return again, err
		}
		s.nextProbe = time.Now().Add(stream.ProbeInterval)
		s.unsaved = func() (stream.Batch, error) { return s.store.Record(context.WithoutCancel(ctx), batch, call) }
	}
}

// next first stores the last call. While it cannot, calling again would only send the same events over and over.
func (s *sender) next(ctx context.Context) (stream.Batch, error) {
	if s.unsaved != nil {
		batch, err := s.unsaved()
		if err != nil {
			return batch, err
		}
		s.unsaved = nil
		if len(batch.Events) > 0 {
			return batch, ctx.Err()
		}
	}
	return s.store.Next(ctx, s.id)
}

// rest says what a subscription with nothing to send waits for. New events do not shorten a backoff.
func (s *sender) rest(ctx context.Context, sub stream.Subscription, read time.Time) (time.Time, error) {
	if err := s.line.clearLeftovers(ctx, sub); err != nil {
		return time.Time{}, err
	}
	if sub.Sends(read) {
		s.awaits.Store(&sub.Filter)
		return time.Time{}, nil
	}
	s.awaits.Store(&stream.Filter{})
	if sub.PausedBy != "" || (sub.Halt != "" && sub.Redrives(read)) {
		return time.Time{}, nil
	}
	return s.park(ctx, sub)
}

// park waits out a backoff, and meanwhile asks ready_url if there is one.
func (s *sender) park(ctx context.Context, sub stream.Subscription) (time.Time, error) {
	if sub.ReadyURL == "" || sub.NextAttemptAt.Before(s.nextProbe) {
		return sub.NextAttemptAt, nil
	}
	if time.Now().Before(s.nextProbe) {
		return s.nextProbe, nil
	}
	s.nextProbe = time.Now().Add(stream.ProbeInterval)
	ready, wasReady := !s.line.probe(ctx, sub).NotReady, !sub.NotReady
	if ready != wasReady && ctx.Err() == nil {
		return time.Now(), s.store.RecordProbe(ctx, sub, ready)
	}
	return time.Now(), nil
}
