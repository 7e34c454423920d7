package task

import (
	"testing"
	"time"
)

func TestTheRetentionsClockDistrustsAJumpForADay(t *testing.T) {
	const day, retention = 24 * time.Hour, time.Hour
	start := time.Unix(1e9, 0)
	var state RetentionState
	for _, step := range []struct {
		name       string
		now, clock time.Duration
		due        bool
	}{
		{"the first day", 0, 0, true},
		{"later that day", day - time.Second, 0, false},
		{"the second day", day, day, true},
		{"a jump ahead", 400 * day, 2 * day, true},
		{"an hour after the jump", 400*day + time.Hour, 2 * day, false},
		{"the clock is put right", 2 * day, 2 * day, true},
		{"a jump back", -400 * day, -400 * day, true},
		{"the clock is put right again", 3 * day, -399 * day, true},
		{"the day after", 4 * day, 4 * day, true},
		{"a month switched off", 34 * day, 5 * day, true},
		{"the day after that", 35 * day, 35 * day, true},
	} {
		state = state.At(start.Add(step.now))
		if clock := state.Clock.Sub(start); clock != step.clock || state.IsDue(retention) != step.due {
			t.Errorf("%s: the clock is at %v, and due is %v", step.name, clock, state.IsDue(retention))
		}
		state.Applied = retention
	}
}
