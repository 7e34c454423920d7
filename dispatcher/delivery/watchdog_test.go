package delivery

import (
	"strings"
	"testing"
	"time"

	"andon/internal/stream"
)

var (
	shipping = stream.Watchdog{
		Name: "shipping", Stream: "orders", After: "paid", Expect: []string{"shipped", "refunded"},
		Key: "order", Within: time.Hour,
	}
	nightly = stream.Watchdog{
		Name: "nightly", Stream: "jobs", After: "done", Expect: []string{"done"}, Within: time.Hour,
	}
)

func (r *rig) watch(w stream.Watchdog) {
	r.t.Helper()
	must(r.Watchdogs.Create(r.t.Context(), w))(r.t)
}

// advanceAndWant advances the clock, and checks the only watchdog's deadlines and the number of misses reported.
func (r *rig) advanceAndWant(d time.Duration, armed, missed, reported int) {
	r.t.Helper()
	advance(d)
	w := must(r.Watchdogs.List(r.t.Context()))(r.t)[0]
	if n := len(r.notices(stream.WatchdogExpired)); w.Armed != armed || w.Missed != missed || n != reported {
		r.t.Fatalf("%d are armed, %d missed and %d reported; want %d, %d and %d",
			w.Armed, w.Missed, n, armed, missed, reported)
	}
}

func TestAMissIsReportedOnceAndRemainsUntilItsEventComes(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, _ *receiver) {
		r.watch(shipping)
		r.emitOne("orders", "paid", `{"order": 1}`)
		r.emitOne("orders", "paid", `{"order": 2}`)
		r.advanceAndWant(30*time.Minute, 2, 0, 0)
		r.emitOne("orders", "refunded", `{"order": "1"}`)
		r.emitOne("orders", "paid", `{"order": 2}`) // This does not postpone the deadline.
		r.advanceAndWant(30*time.Minute-time.Millisecond, 1, 0, 0)
		r.advanceAndWant(time.Millisecond, 0, 1, 1)
		r.restart()
		r.advanceAndWant(3*time.Hour, 0, 1, 1)
		got := string(r.notices(stream.WatchdogExpired)[0].Payload)
		if !strings.HasPrefix(got, `{"watchdog":"shipping","key":"2","event_id":2,`) {
			t.Errorf("the miss is reported as %s", got)
		}
		r.emitOne("orders", "shipped", `{"order": 2}`)
		r.advanceAndWant(0, 0, 0, 1)
	})
}

func TestDeadlinesSurviveARestart(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, r *rig, _ *receiver) {
		r.watch(shipping)
		r.emitOne("orders", "paid", `{"order": 1}`)
		advance(40 * time.Minute)
		r.emitOne("orders", "paid", `{"order": 2}`)
		r.stop()
		advance(30 * time.Minute)
		r.start().advanceAndWant(0, 1, 1, 1)
		r.advanceAndWant(30*time.Minute, 0, 2, 2)
	})
}

func TestADeadMansSwitchIsArmedByItsCreationEachEventAndADismissal(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, _ *receiver) {
		r.watch(nightly)
		r.advanceAndWant(time.Hour, 0, 1, 1)
		for range 3 {
			r.emitOne("jobs", "done", `{}`)
			r.advanceAndWant(59*time.Minute, 1, 0, 1)
		}
		r.advanceAndWant(time.Minute, 0, 1, 2)
		must(r.Watchdogs.Dismiss(t.Context(), "nightly", nil))(t)
		r.advanceAndWant(0, 1, 0, 2)
		r.advanceAndWant(time.Hour, 0, 1, 3)
	})
}

func TestARemovedWatchdogLeavesNoDeadline(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, _ *receiver) {
		r.watch(nightly)
		check(t, r.Watchdogs.Remove(t.Context(), "nightly", nil))
		r.watch(shipping)
		r.advanceAndWant(2*time.Hour, 0, 0, 0)
	})
}

func TestWatchdogsOnMissesFeedNeitherThemselvesNorEachOther(t *testing.T) {
	const expired, raised = string(stream.WatchdogExpired), string(stream.AttentionRaised)
	onSystem := func(name, after, expect, key string, within time.Duration) stream.Watchdog {
		return stream.Watchdog{
			Name: name, Stream: stream.System, After: after, Expect: []string{expect}, Key: key, Within: within,
		}
	}
	for name, c := range map[string]struct {
		watchdogs []stream.Watchdog
		misses    int
	}{
		"its own miss":   {[]stream.Watchdog{onSystem("a", expired, expired, "", time.Minute)}, 1},
		"its own notice": {[]stream.Watchdog{onSystem("a", raised, raised, "", time.Minute)}, 1},
		"each other": {[]stream.Watchdog{
			onSystem("a", expired, expired, "", time.Minute), onSystem("b", raised, raised, "", 2*time.Minute),
		}, 2},
		"a new key for each miss": {[]stream.Watchdog{
			shipping,
			onSystem("a", expired, "board/resumed", "event_id", time.Minute),
			onSystem("b", expired, "board/resumed", "event_id", time.Minute),
		}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeClock(t, func(t *testing.T, r *rig, _ *receiver) {
				for _, w := range c.watchdogs {
					r.watch(w)
				}
				r.emitOne("orders", "paid", `{"order": 1}`)
				advance(2 * time.Hour)
				if n := len(r.notices(stream.WatchdogExpired)); n != c.misses {
					t.Errorf("%d misses are reported, want %d", n, c.misses)
				}
				for _, w := range must(r.Watchdogs.List(t.Context()))(t) {
					if w.Missed != 1 || w.Armed != 0 {
						t.Errorf("%s has %d missed and %d armed", w.Name, w.Missed, w.Armed)
					}
				}
			})
		})
	}
}
