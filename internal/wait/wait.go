// Package wait has the sleep, poll and retry loops that the other packages share. Each ends when its context does.
package wait

import (
	"context"
	"time"
)

// RetryInterval is how long [Retry] waits after a failure.
const RetryInterval = time.Second

// maxTimer is the longest timer that [At] sets.
const maxTimer = time.Minute

// Sleep waits for d to pass or for ctx to end, and returns ctx's error.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

// Until calls cond at once, and again after each interval, until it is done or fails.
// It returns cond's error, or ctx's error if ctx ends first.
func Until(ctx context.Context, interval time.Duration, cond func() (done bool, err error)) error {
	for {
		done, err := cond()
		if done || err != nil {
			return err
		}
		if err := Sleep(ctx, interval); err != nil {
			return err
		}
	}
}

// Retry calls step until it succeeds, and returns ctx's error if ctx ends first.
// It calls step at least once, even if ctx has already ended. The step must report its own errors.
func Retry(ctx context.Context, step func() error) error {
	return Until(ctx, RetryInterval, func() (bool, error) {
		return step() == nil, nil
	})
}

// Loop runs step repeatedly until ctx ends. After each step it sleeps until wake receives a value, or until the timer
// that the step returned fires. A nil timer never fires.
func Loop(ctx context.Context, wake <-chan struct{}, step func() (timer <-chan time.Time)) {
	for ctx.Err() == nil {
		timer := step()
		select {
		case <-ctx.Done():
		case <-wake:
		case <-timer:
		}
	}
}

// At returns a timer for a step of [Loop] that has more to do at t, or nil if t is zero.
// Timers stop while the machine is suspended, so the timer fires after a minute at the latest,
// which lets the step read the clock again.
func At(t time.Time) <-chan time.Time {
	if t.IsZero() {
		return nil
	}
	return time.After(min(time.Until(t), maxTimer))
}
