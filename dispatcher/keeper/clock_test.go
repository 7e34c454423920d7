package keeper

import (
	"testing"
	"time"
)

func TestTheWorkersClockSkipsWaitsAndPauses(t *testing.T) {
	now := time.Now()
	clock := workerClock{lastTick: now}
	for i, step := range []struct {
		passed  time.Duration
		waiting bool
		want    time.Duration
	}{
		{tick, false, tick},
		{tick, true, tick},
		{tick, true, tick},
		{tick, false, tick}, // The wait ended at some point in this tick.
		{tick, false, 2 * tick},
		{time.Hour, false, 2 * tick},
		{tick, false, 3 * tick},
	} {
		now = now.Add(step.passed)
		clock.advance(now, step.waiting)
		if clock.now() != step.want {
			t.Fatalf("after step %d the clock reads %s, want %s", i, clock.now(), step.want)
		}
	}
}
