package store

import (
	"context"
	"time"
)

const (
	// useInterval is how often the last use of one token or sign-in is written at most.
	useInterval = 5 * time.Minute
	// maxUseWait is how long a request waits for a busy writer to take that write.
	maxUseWait = 100 * time.Millisecond
	// useRetryAfter keeps a full disk or a long pause of the writer from slowing every request.
	useRetryAfter = 10 * time.Second
)

// recordUse runs mark if the stored time of a last use is outdated. It wakes no listener, and never fails a request.
func (s *Store) recordUse(ctx context.Context, stored time.Time, mark func(*tx) error) {
	if time.Since(stored) < useInterval || time.Since(time.UnixMilli(s.useFailedAt.Load())) < useRetryAfter {
		return
	}
	ctx, cancel := context.WithTimeout(withoutReceipt(context.WithoutCancel(ctx)), maxUseWait)
	defer cancel()
	if update(ctx, s, mark) != nil {
		s.useFailedAt.Store(time.Now().UnixMilli())
	}
}
