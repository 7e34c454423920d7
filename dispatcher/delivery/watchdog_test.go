package delivery

import (
	"strings"
	"testing"
	"time"

	"andon/internal/stream"
)

var (
	shipping = stream.Watchdog{Name: "shipping", Stream: "orders", After: "paid", Expect: []string{"shipped", "refunded"}, Key: "order", Within: time.Hour}
	nightly  = stream.Watchdog{Name: "nightly", Stream: "jobs", After: "done", Expect: []string{"done"}, Within: time.Hour}
)

func (r *rig) watch(w stream.Watchdog) {
	r.t.Helper()
	must(r.Watchdogs.Create(r.t.Context(), w))(r.t)
}

// after lets time pass, and checks the only watchdog's timers and how many misses were ever told.
func (r *rig) after(d time.Duration, armed, missed, told int) {
	r.t.Helper()
	pass(d)
	w := must(r.Watchdogs.List(r.t.Context()))(r.t)[0]
	if n := len(r.told(stream.WatchdogExpired)); w.Armed != armed || w.Missed != missed || n != told {
		r.t.Fatalf("%d are armed, %d missed and %d told; want %d, %d and %d", w.Armed, w.Missed, n, armed, missed, told)
	}
}

func TestAMissIsToldOnceAndStandsUntilItsEventComes(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, _ *receiver) {
		r.watch(shipping)
		r.emitOne("orders", "paid", `{"order": 1}`)
		r.emitOne("orders", "paid", `{"order": 2}`)
		r.after(30*time.Minute, 2, 0, 0)
		r.emitOne("orders", "refunded", `{"order": "1"}`)
		r.emitOne("orders", "paid", `{"order": 2}`) // which does not put the deadline off
		r.after(30*time.Minute-time.Millisecond, 1, 0, 0)
		r.after(time.Millisecond, 0, 1, 1)
		r.restart()
		r.after(3*time.Hour, 0, 1, 1)
		if got := string(r.told(stream.WatchdogExpired)[0].Payload); !strings.HasPrefix(got, `{"watchdog":"shipping","key":"2","event_id":2,`) {
			t.Errorf("the miss is told as %s", got)
		}
		r.emitOne("orders", "shipped", `{"order": 2}`)
		r.after(0, 0, 0, 1)
	})
}

func TestDeadlinesSurviveARestart(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, r *rig, _ *receiver) {
		r.watch(shipping)
		r.emitOne("orders", "paid", `{"order": 1}`)
		pass(40 * time.Minute)
		r.emitOne("orders", "paid", `{"order": 2}`)
		r.stop()
		pass(30 * time.Minute)
		r.start().after(0, 1, 1, 1)
		r.after(30*time.Minute, 0, 2, 2)
	})
}

func TestADeadMansSwitchIsArmedByItsCreationEachEventAndADismissal(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, _ *receiver) {
		r.watch(nightly)
		r.after(time.Hour, 0, 1, 1)
		for range 3 {
			r.emitOne("jobs", "done", `{}`)
			r.after(59*time.Minute, 1, 0, 1)
		}
		r.after(time.Minute, 0, 1, 2)
		must(r.Watchdogs.Dismiss(t.Context(), "nightly"))(t)
		r.after(0, 1, 0, 2)
		r.after(time.Hour, 0, 1, 3)
	})
}

func TestARemovedWatchdogLeavesNoDeadline(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, _ *receiver) {
		r.watch(nightly)
		check(t, r.Watchdogs.Remove(t.Context(), "nightly"))
		r.watch(shipping)
		r.after(2*time.Hour, 0, 0, 0)
	})
}
