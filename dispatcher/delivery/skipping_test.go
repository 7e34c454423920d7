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
	r.subscribe("billing", rc.url, skipping, func(s *stream.Settings) { s.BatchSize = 1000 })
	r.until(func() bool { return len(r.letters()) > 0 }, func() any { return r.status("billing") })
	wantIDs(t, rc.sent(), slices.Concat(ids, ids, []int64{bad, bad}))
	if letters := r.letters(); len(rc.seen()) != 1003 || len(letters) != 1 || letters[0].Event.ID != bad || letters[0].Error != "HTTP 422: bad event" {
		t.Fatalf("%d calls left %+v", len(rc.seen()), letters)
	}
	if calls := must(r.Subscriptions.Calls(t.Context(), "billing", 0, 500))(t); len(calls) != 200 || calls[0].FirstID != bad || *calls[0].Code != 422 {
		t.Errorf("%d calls are kept, and the latest is %+v", len(calls), calls[0])
	}

	more := r.emit(5)
	r.await("billing", caughtUp)
	wantIDs(t, rc.seen()[1003].ids, more)
}

func TestAfterTheFuseAResumeDeliversEverythingInOrder(t *testing.T) {
	r := newRig(t)
	ids, rc := r.emit(8), r.receiver(says(500, "broken"))
	r.subscribe("billing", rc.url, skipping, func(s *stream.Settings) { s.BatchSize = 4 })
	if s := r.await("billing", halted); s.Halt != stream.SkipFuse || s.DeadLetters != 3 || s.Lag != 5 {
		t.Fatalf("it halted with %+v", s)
	}
	r.restart()
	rc.set(nil)
	r.apply("billing", stream.Resume(false))
	if s := r.await("billing", caughtUp); s.DeadLetters > 0 {
		t.Errorf("%d dead letters are left", s.DeadLetters)
	}
	rc.wantTaken(t, ids)
}

func TestASeekStandsAgainstTheReplyToACallThatWasOpen(t *testing.T) {
	r := newRig(t)
	ids, rc, g := r.emit(2), r.receiver(nil), r.gate()
	r.subscribe("billing", rc.url)
	r.await("billing", caughtUp)
	rc.set(g.holds)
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
	ids, old, fresh := r.emit(2), r.receiver(g.holds), r.receiver(nil)
	r.subscribe("billing", old.url)
	g.await(g.arrived)
	check(t, r.Subscriptions.Remove(t.Context(), "billing", "ada"))
	r.subscribe("billing", fresh.url)
	g.await(g.left)
	r.wantNothingLost(fresh, ids)
}

func TestRedrivenLettersGoBehindLiveEventsAndStayIfTheyFail(t *testing.T) {
	r := newRig(t)
	ids := r.emit(5)
	bad := []int64{ids[0], ids[2], ids[4]}
	rc := r.receiver(rejects(bad...))
	r.subscribe("billing", rc.url, skipping)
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
	if s.State() != stream.Active || s.Cursor != live[1] || s.DeadLetters != 3 || r.letters()[2].Error != "HTTP 410: still bad" {
		t.Fatalf("it is left with %+v and %+v", s, r.letters())
	}

	rc.set(nil)
	redrive()
	if s := r.await("billing", caughtUp); s.DeadLetters > 0 {
		t.Errorf("%d dead letters are left", s.DeadLetters)
	}
	rc.wantTaken(t, bad)
}

func TestTwoReceiversThatRejectAuditsDoNotAuditEachOther(t *testing.T) {
	r := newRig(t)
	auditors := map[string]*receiver{"a": r.receiver(says(422, "")), "b": r.receiver(says(422, ""))}
	for name, rc := range auditors {
		r.subscribe(name, rc.url, skipping, func(s *stream.Settings) { s.Streams, s.Kinds = []string{stream.System}, []string{"stream/*"} })
	}
	r.subscribe("billing", r.receiver(says(422, "")).url, skipping)
	r.emit(1)
	r.await("billing", caughtUp)
	for name := range auditors {
		if s := r.await(name, caughtUp); s.DeadLetters != 1 {
			t.Errorf("%s is left with %+v", name, s)
		}
	}
	if audits := r.told(stream.EventSkipped); len(audits) != 1 || audits[0].About != "billing" {
		t.Errorf("the audits are %+v", audits)
	}
}

func TestASubscriptionGetsWhatItPicksButNothingAboutItself(t *testing.T) {
	r := newRig(t)
	rc := r.receiver(nil)
	r.subscribe("audit", rc.url, func(s *stream.Settings) {
		s.Streams, s.Kinds = []string{"shop.*", stream.System}, []string{"order/*", string(stream.DeliveryPaused)}
	})
	r.subscribe("other", rc.url)
	r.apply("audit", stream.Pause)
	r.apply("other", stream.Pause)
	want := []int64{r.told(stream.DeliveryPaused)[1].ID}
	for i := range 45 { // more kinds than are read one by one
		want = append(want, r.emitOne([]string{"shop.eu", "shop.us"}[i/42], fmt.Sprint("order/", i), `{}`))
	}
	r.emitOne("shop.eu", "viewed", `{}`)
	head := r.emitOne("shops", "order/paid", `{}`)
	r.apply("audit", stream.Resume(false))
	if s := r.await("audit", caughtUp); s.Position < head {
		t.Errorf("the cursor is %d, behind events that do not match", s.Position)
	}
	rc.wantTaken(t, want)
}

func TestATimeoutCancelsTheCallAndPinsTheBatch(t *testing.T) {
	r := newRig(t)
	g := r.gate()
	ids, rc := r.emit(3), r.receiver(g.holds)
	r.subscribe("billing", rc.url, waiting(time.Hour), func(s *stream.Settings) { s.BatchSize, s.Timeout = 3, 50*time.Millisecond })
	if s := r.await("billing", tried(1)); s.LastError != "timed out after 50 ms" || s.BatchLimit(ids[2]) != 1 {
		t.Errorf("it is left with %+v", s)
	}
	for range len(g.arrived) { // on a busy machine the time may run out before the call arrives
		g.await(g.left)
	}
}
