package delivery

import (
	"context"
	"maps"
	"sync"
	"time"

	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/text"
	"andon/internal/wait"
)

// pacer spaces out the calls to a receiver that limits their rate. Subscriptions that share a receiver share its rate.
type pacer struct {
	mu sync.Mutex
	// restedAt holds the time at which each receiver that has just been called allows a whole burst again.
	restedAt map[string]time.Time
}

// takeTurn reports whether the subscription may make a call now, and counts that call.
// If it may not, next is when to ask again.
func (p *pacer) takeTurn(sub stream.Subscription) (next time.Time, ok bool) {
	rate := sub.Rate()
	if rate.Interval == 0 {
		return time.Time{}, true
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(p.restedAt, func(_ string, at time.Time) bool { return !at.After(now) })
	restedAt, busy := p.restedAt[rate.Key]
	if !busy {
		restedAt = now
	}
	if turn := restedAt.Add(-headStart(rate)); turn.After(now) {
		return turn, false
	}
	p.restedAt[rate.Key] = restedAt.Add(rate.Interval)
	return time.Time{}, true
}

// headStart is how far a burst may run ahead of the steady rate.
func headStart(rate stream.Rate) time.Duration {
	return time.Duration(rate.Burst-1) * rate.Interval
}

// pause gives no turn to the subscription's receiver for as long as that has asked.
func (p *pacer) pause(sub stream.Subscription, length time.Duration) {
	rate := sub.Rate()
	p.mu.Lock()
	defer p.mu.Unlock()
	if restedAt := time.Now().Add(length + headStart(rate)); restedAt.After(p.restedAt[rate.Key]) {
		p.restedAt[rate.Key] = restedAt
	}
}

// waitForTurn is like [pacer.takeTurn], but waits until the call may be made.
// A person is waiting too, so it refuses if the receiver has asked for a long pause.
func (p *pacer) waitForTurn(ctx context.Context, sub stream.Subscription) error {
	for {
		next, ok := p.takeTurn(sub)
		if ok {
			return nil
		}
		left := time.Until(next)
		if left > max(sub.Timeout, sub.Rate().Interval) {
			return fault.New(fault.Conflict, "nothing was sent, because %s has asked for a pause: try again in %s",
				sub.Target(), text.ExactDuration(left.Truncate(time.Second)+time.Second))
		}
		if err := wait.Sleep(ctx, left); err != nil {
			return err
		}
	}
}
