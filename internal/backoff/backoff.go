// Package backoff computes the waits between retries.
package backoff

import "time"

// Exponential is a wait that doubles from Base up to Cap.
type Exponential struct {
	Base, Cap time.Duration
}

// Wait returns the wait after the nth failure, counted from 1.
// The jitter is a random number from 0 to 1, which changes the wait by up to 20% either way.
func (e Exponential) Wait(n int, jitter float64) time.Duration {
	wait := e.Base
	for ; n > 1 && wait > 0 && wait < e.Cap; n-- {
		wait *= 2
	}
	// If Base is larger than Cap, Base wins.
	wait = min(wait, max(e.Cap, e.Base))
	return time.Duration(float64(wait) * (0.8 + 0.4*jitter))
}
