package delivery

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"andon/internal/stream"
	"andon/store"
)

func TestOneBadEventAtTheEndOfABatchCostsOneLetterAndOneCallForEachEvent(t *testing.T) {
	r := newRig(t)
	ids := r.emit(1000)
	bad := ids[999]
	rc := r.receiver(rejects(bad))
	r.subscribe("billing", rc.url, skipOnFailure, func(s *stream.Settings) { s.BatchSize = 1000 })
	r.until(func() bool { return len(r.deadLetters()) > 0 }, func() any { return r.status("billing") })
	wantIDs(t, rc.sent(), slices.Concat(ids, ids, []int64{bad, bad}))
	letters := r.deadLetters()
	if len(rc.seen()) != 1003 || len(letters) != 1 ||
		letters[0].Event.ID != bad || letters[0].Error != "HTTP 422: bad event" {
		t.Fatalf("%d calls left %+v", len(rc.seen()), letters)
	}
	calls := must(r.Subscriptions.Calls(t.Context(), "billing", 0, 500))(t)
	if len(calls) != 200 || calls[0].FirstID != bad || *calls[0].Code != 422 {
		t.Errorf("%d calls are kept, and the latest is %+v", len(calls), calls[0])
	}

	more := r.emit(5)
	r.await("billing", caughtUp)
	wantIDs(t, rc.seen()[1003].ids, more)
}

func TestAfterTheFuseAResumeDeliversEverythingInOrder(t *testing.T) {
	r := newRig(t)
	ids := r.emit(8)
	rc := r.receiver(responds(500, "broken"))
	r.subscribe("billing", rc.url, skipOnFailure, func(s *stream.Settings) { s.BatchSize = 4 })
	if s := r.await("billing", halted); s.Halt != stream.HaltSkipFuse || s.DeadLetters != 3 || s.Lag != 5 {
		t.Fatalf("it halted with %+v", s)
	}
	r.restart()
	rc.set(nil)
	r.apply("billing", stream.Resume(false))
	if s := r.await("billing", caughtUp); s.DeadLetters > 0 {
		t.Errorf("%d dead letters are left", s.DeadLetters)
	}
	rc.wantAccepted(t, ids)
}

func TestASeekIsNotUndoneByTheReplyToACallInFlight(t *testing.T) {
	r := newRig(t)
	ids := r.emit(2)
	rc := r.receiver(nil)
	g := r.gate()
	r.subscribe("billing", rc.url)
	r.await("billing", caughtUp)
	rc.set(g.hold)
	all := slices.Concat(ids, r.emit(1))
	g.await(g.arrived)
	r.apply("billing", stream.Seek(0))
	close(g.opened)
	r.await("billing", caughtUp)
	wantIDs(t, rc.sent(), slices.Concat(all, all))
}

func TestRemovingASubscriptionEndsItsCallAndFreesItsName(t *testing.T) {
	r := newRig(t)
	g := r.gate()
	ids := r.emit(2)
	old := r.receiver(g.hold)
	fresh := r.receiver(nil)
	r.subscribe("billing", old.url)
	g.await(g.arrived)
	check(t, r.Subscriptions.Remove(t.Context(), "billing", "ada", nil))
	r.subscribe("billing", fresh.url)
	g.await(g.cancelled)
	r.wantNothingLost(fresh, ids)
}

func TestRedrivenLettersGoBehindLiveEventsAndStayIfTheyFail(t *testing.T) {
	r := newRig(t)
	ids := r.emit(5)
	bad := []int64{ids[0], ids[2], ids[4]}
	rc := r.receiver(rejects(bad...))
	r.subscribe("billing", rc.url, skipOnFailure)
	r.await("billing", caughtUp)
	redrive := func() { must(r.Subscriptions.Redrive(t.Context(), "billing", store.DeadLetterSelection{All: true}))(t) }

	before := len(rc.sent())
	rc.set(func(w http.ResponseWriter, call request) {
		if slices.Contains(bad, call.ids[0]) {
			http.Error(w, "still bad", http.StatusGone)
		}
	})
	r.apply("billing", stream.Pause)
	redrive()
	live := r.emit(2)
	r.apply("billing", stream.Resume(false))
	s := r.await("billing", caughtUp)
	wantIDs(t, rc.sent()[before:], slices.Concat(live, bad))
	if s.State() != stream.Active || s.Cursor != live[1] || s.DeadLetters != 3 ||
		r.deadLetters()[2].Error != "HTTP 410: still bad" {
		t.Fatalf("it is left with %+v and %+v", s, r.deadLetters())
	}

	rc.set(nil)
	redrive()
	if s := r.await("billing", caughtUp); s.DeadLetters > 0 {
		t.Errorf("%d dead letters are left", s.DeadLetters)
	}
	rc.wantAccepted(t, bad)
}

func TestTwoReceiversThatRejectAuditsDoNotAuditEachOther(t *testing.T) {
	r := newRig(t)
	auditors := map[string]*receiver{"a": r.receiver(responds(422, "")), "b": r.receiver(responds(422, ""))}
	for name, rc := range auditors {
		r.subscribe(name, rc.url, skipOnFailure, func(s *stream.Settings) {
			s.Streams = []string{stream.System}
			s.Kinds = []string{"stream/*"}
		})
	}
	r.subscribe("billing", r.receiver(responds(422, "")).url, skipOnFailure)
	r.emit(1)
	r.await("billing", caughtUp)
	for name := range auditors {
		if s := r.await(name, caughtUp); s.DeadLetters != 1 {
			t.Errorf("%s is left with %+v", name, s)
		}
	}
	if audits := r.notices(stream.EventSkipped); len(audits) != 1 || audits[0].About != "billing" {
		t.Errorf("the audits are %+v", audits)
	}
}

func TestASubscriptionGetsWhatItSelectsButNothingAboutItself(t *testing.T) {
	r := newRig(t)
	rc := r.receiver(nil)
	r.subscribe("audit", rc.url, func(s *stream.Settings) {
		s.Streams = []string{"shop.*", stream.System}
		s.Kinds = []string{"order/*", string(stream.DeliveryPaused)}
	})
	r.subscribe("other", rc.url)
	r.apply("audit", stream.Pause)
	r.apply("other", stream.Pause)
	want := []int64{r.notices(stream.DeliveryPaused)[1].ID}
	// With this many kinds, the store does not query each kind separately.
	for i := range 45 {
		want = append(want, r.emitOne([]string{"shop.eu", "shop.us"}[i/42], fmt.Sprint("order/", i), `{}`))
	}
	r.emitOne("shop.eu", "viewed", `{}`)
	head := r.emitOne("shops", "order/paid", `{}`)
	r.apply("audit", stream.Resume(false))
	if s := r.await("audit", caughtUp); s.Position < head {
		t.Errorf("the cursor is %d, behind events that do not match", s.Position)
	}
	rc.wantAccepted(t, want)
}

func TestATimeoutCancelsTheCallAndLimitsTheBatchToOneEvent(t *testing.T) {
	r := newRig(t)
	g := r.gate()
	ids := r.emit(3)
	rc := r.receiver(g.hold)
	r.subscribe("billing", rc.url, withBackoff(time.Hour), func(s *stream.Settings) {
		s.BatchSize = 3
		s.Timeout = 50 * time.Millisecond
	})
	if s := r.await("billing", attempted(1)); s.LastError != "timed out after 50 ms" || s.BatchLimit(ids[2]) != 1 {
		t.Errorf("it is left with %+v", s)
	}
	// On a busy machine the timeout may pass before the call arrives.
	for range len(g.arrived) {
		g.await(g.cancelled)
	}
}
