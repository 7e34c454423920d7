package delivery

import (
	"slices"
	"testing"
	"time"

	"andon/internal/stream"
)

func TestTheBacklogOfAPausedSubscriptionIsSampled(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, _ *receiver) {
		r.subscribe("billing", "http://127.0.0.1/never-called")
		r.apply("billing", stream.Pause)
		for range 3 {
			advance(time.Minute)
			r.emit(2)
		}
		advance(2 * time.Minute)

		var got []int
		for _, i := range must(r.Subscriptions.History(t.Context(), r.status("billing"), time.Minute, 6))(t).Intervals {
			got = append(got, i.Backlog)
		}
		if want := []int{0, 2, 4, 6, 6, 6}; !slices.Equal(got, want) {
			t.Errorf("the backlog was %v, want %v", got, want)
		}
	})
}
