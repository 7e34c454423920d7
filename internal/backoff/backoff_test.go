package backoff

import (
	"testing"
	"time"
)

func TestWaitDoublesUpToTheCapWithJitter(t *testing.T) {
	backoff := Exponential{Base: 10 * time.Second, Cap: 100 * time.Second}
	for _, c := range []struct {
		n       int
		jitter  float64
		seconds time.Duration
	}{{1, 0.5, 10}, {1, 0, 8}, {1, 1, 12}, {4, 0.5, 80}, {5, 0.5, 100}, {1 << 30, 1, 120}} {
		if got := backoff.Wait(c.n, c.jitter).Round(time.Millisecond); got != c.seconds*time.Second {
			t.Errorf("Wait(%d, %v) = %v, want %d s", c.n, c.jitter, got, c.seconds)
		}
	}
}
