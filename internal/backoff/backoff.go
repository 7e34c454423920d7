// Package backoff computes the waits between tries.
package backoff

import "time"

// Exponential is a wait that doubles from Base up to Cap.
type Exponential struct {
	Base, Cap time.Duration
}

// Wait returns the wait after the nth failure, counted from 1.
// Chance, a random number from 0 to 1, spreads it by 20% either way.
func (l Exponential) Wait(n int, chance float64) time.Duration {
	wait := l.Base
	for ; n > 1 && wait > 0 && wait < l.Cap; n-- {
		wait *= 2
	}
	// A base above the cap was asked for, and stands.
	wait = min(wait, max(l.Cap, l.Base))
	return time.Duration(float64(wait) * (0.8 + 0.4*chance))
}
