package delivery

import (
	"context"
	"maps"
	"sync"
	"time"

	"andon/internal/stream"
	"andon/internal/wait"
)

// pacer spaces out the calls to a receiver that limits their rate. Subscriptions that share a receiver share its rate.
type pacer struct {
	mu sync.Mutex
	// busyUntil holds the time of the next turn of each receiver that has just been called.
	busyUntil map[receiverKey]time.Time
}

type receiverKey struct{ url, command string }

// takeTurn reports whether the subscription may make a call now, and counts that call.
// If it may not, next is when to ask again.
func (p *pacer) takeTurn(sub stream.Subscription) (next time.Time, ok bool) {
	if sub.CallInterval() == 0 {
		return time.Time{}, true
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(p.busyUntil, func(_ receiverKey, until time.Time) bool { return !until.After(now) })
	key := receiverKey{url: sub.URL, command: sub.Receiver}
	if until, busy := p.busyUntil[key]; busy {
		return until, false
	}
	p.busyUntil[key] = now.Add(sub.CallInterval())
	return time.Time{}, true
}

// waitForTurn is like [pacer.takeTurn], but waits until the call may be made.
func (p *pacer) waitForTurn(ctx context.Context, sub stream.Subscription) error {
	for {
		next, ok := p.takeTurn(sub)
		if ok {
			return nil
		}
		if err := wait.Sleep(ctx, time.Until(next)); err != nil {
			return err
		}
	}
}
