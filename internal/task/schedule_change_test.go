package task

import (
	"slices"
	"testing"
	"time"
)

func TestAWrongClockNeitherStopsAScheduleNorRepeatsItsTimes(t *testing.T) {
	const day = 24 * time.Hour
	start := time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)
	nightly := Schedule{Zone: time.UTC, Next: func(after time.Time) time.Time { return after.Truncate(day).Add(day) }}

	// Each case has the days that the clock shows at each tick, and the days that get a card.
	tests := map[string]struct{ ticks, want []float64 }{
		"it slips back a little": {[]float64{0.5, 1, 0.99, 1.01, 2}, []float64{1, 2}},
		"it was far ahead":       {[]float64{0.5, 1, 400, 1.5, 2, 3}, []float64{1, 400, 2, 3}},
		"it starts far behind":   {[]float64{0.5, 1, -9000.5, 1.5, 2}, []float64{1, 2}},
	}
	for name, test := range tests {
		var state ScheduleState
		var got []float64
		for _, shown := range test.ticks {
			now := start.Add(time.Duration(shown * float64(day)))
			c := ScheduleChange{State: state, Schedule: nightly, Policy: DefaultPolicy(), Now: now}
			if err := TickSchedule(&c); err != nil {
				t.Fatal(err)
			}
			if state = c.State; !c.CreateFor.IsZero() {
				got = append(got, c.CreateFor.Sub(start).Hours()/24)
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("if %s, the cards are for the days %v, want %v", name, got, test.want)
		}
	}
}
