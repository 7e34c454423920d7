package stream

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"andon/internal/fault"
)

func TestASubscriptionStartsAtTheHeadUnlessItAsksForHistory(t *testing.T) {
	for start, want := range map[Start]int64{"": 100, Now: 100, Beginning: 0} {
		if l := newLife(t, HaltOnFailure).do(Subscribe("a", hook(), start, "", "")); l.Cursor != want {
			t.Errorf("%q starts at %d", start, l.Cursor)
		}
	}
}

func TestResumeGivesFreshCountersAndKeepsTheCursor(t *testing.T) {
	l := newLife(t, HaltOnFailure).gets(15, refused, 4)
	l.log.Next = &Event{ID: 4}
	if l.do(Resume(false)); l.State() != Active || !l.Sends(epoch) || l.Cursor != 3 || len(l.dead) > 0 || len(l.told(DeliveryResumed)) != 1 {
		t.Errorf("it is left with %+v", l.Progress)
	}
}

func TestResumeWithSkipSetsTheNextEventAside(t *testing.T) {
	l := newLife(t, HaltOnFailure).gets(15, refused, 4)
	l.log.Next = &Event{ID: 4}
	if l.do(Resume(true)); l.Cursor != 4 || !slices.Equal(l.dead, []int64{4}) || len(l.told(EventSkipped)) != 1 {
		t.Errorf("it is left with %+v and the dead letters %v", l.Progress, l.dead)
	}
}

func TestResumeAfterTheFuseTakesBackWhatIsStillDead(t *testing.T) {
	l := blownFuse(t).edit(func(s *Settings) { s.BatchSize = 10 }).do(Discard([]int64{2}))
	l.log.StillDead, l.log.Next = []int64{1, 3}, &Event{ID: 4}
	if l.do(Resume(false)); !slices.Equal(l.Retaken, []int64{1, 3}) || len(l.dead) > 0 || l.BatchLimit(1) != 1 {
		t.Fatalf("it is left with %+v and the dead letters %v", l.Progress, l.dead)
	}
	if l.gets(1, taken, 1); !slices.Equal(l.Retaken, []int64{3}) || l.Cursor != 3 {
		t.Errorf("after the first, it has %+v", l.Progress)
	}
}

func TestResumeWithSkipAfterTheFuseLeavesJustThoseThree(t *testing.T) {
	l := blownFuse(t)
	l.log.StillDead, l.log.Next = []int64{1, 2, 3}, &Event{ID: 4}
	if l.do(Resume(true)); len(l.Retaken) > 0 || len(l.dead) != 3 || l.Cursor != 3 || l.State() != Active {
		t.Errorf("it is left with %+v and the dead letters %v", l.Progress, l.dead)
	}
}

func TestActionsThatDoNotFitTheStateAreRefused(t *testing.T) {
	fresh := func() *life { return newLife(t, HaltOnFailure) }
	wantRefusal(t, fresh().try(Resume(false)), fault.Conflict, "it is active")
	wantRefusal(t, fresh().gets(1, away, 1).try(Resume(false)), fault.Conflict, "it is retrying")
	wantRefusal(t, fresh().do(Pause).try(Resume(true)), fault.Conflict, "nothing to skip")
	wantRefusal(t, fresh().do(Pause).try(RetryNow), fault.Conflict, "it is paused")
	wantRefusal(t, blownFuse(t).try(RetryNow), fault.Conflict, "it is halted")
	wantRefusal(t, fresh().try(Seek(101)), fault.Invalid, "from 0 to 100")
	wantRefusal(t, fresh().try(Seek(-1)), fault.Invalid, "from 0 to 100")
}

func TestRetryNowEndsTheWaitAndKeepsTheCount(t *testing.T) {
	l := newLife(t, HaltOnFailure).do(RetryNow).gets(3, Reply{Code: 429, RetryAfter: "600"}, 1).do(RetryNow)
	if !l.Sends(epoch) || l.Attempts != 3 {
		t.Errorf("it is left with %+v", l.Progress)
	}
}

func TestOnlyAResumeEndsAPause(t *testing.T) {
	l := newLife(t, HaltOnFailure).do(Pause).do(Pause).gets(1, taken, 1).gets(15, away, 2).do(ResumeOnEvent).do(Seek(0))
	if l.State() != Paused || l.Sends(epoch) || len(l.told(DeliveryPaused)) != 1 {
		t.Fatalf("it is left with %+v", l.Progress)
	}
	if l.do(Resume(false)).State() != Active {
		t.Errorf("after a resume it is %s", l.State())
	}
}

func TestResumeOnEndsEveryHaltButGone(t *testing.T) {
	for _, c := range []struct {
		halt         HaltReason
		stream, kind string
		want         bool
	}{
		{ReceiverUnavailable, "deploys", "updated", true}, {FailingEvent, Board, "updated", true}, {SkipFuse, "orders", "updated", true},
		{Gone, "deploys", "updated", false}, {"", "deploys", "updated", false},
		{FailingEvent, System, "updated", false}, {FailingEvent, "deploys", "other", false},
	} {
		s := Subscription{Settings: Settings{ResumeOn: "updated"}, Progress: Progress{Halt: c.halt}}
		if s.ResumesOn(Event{Stream: c.stream, Kind: c.kind}) != c.want {
			t.Errorf("not so: %+v", c)
		}
	}
}

func TestSeekClearsEveryCounterAndRecordsTheRange(t *testing.T) {
	l := newLife(t, SkipOnFailure).gets(1, refused, 1, 2, 3).gets(3, refused, 1).gets(1, away, 2).gets(1, refused, 2)
	l.log.Next = &Event{ID: 2}
	if want := (Progress{Cursor: 50, Generation: 1, LastError: l.LastError, LastErrorSummary: l.LastErrorSummary}); !reflect.DeepEqual(l.do(Seek(50)).Progress, want) {
		t.Errorf("it is left with %+v", l.Progress)
	}
	if told := l.told(CursorMoved); len(told) != 1 || *told[0].From != 1 || *told[0].To != 50 {
		t.Errorf("it is told as %+v", told)
	}
}

func TestANewURLEndsABackoffAndANewHostDropsTheHeaders(t *testing.T) {
	l := newLife(t, HaltOnFailure).edit(func(s *Settings) { s.Headers = map[string]string{"x-key": " abc"} }).gets(1, away, 4)
	if l.edit(func(s *Settings) { s.BatchSize = 5 }); l.waits() == 0 {
		t.Error("an edit of the batch size ended the backoff")
	}
	if l.edit(func(s *Settings) { s.URL += "/v2" }); l.waits() != 0 || l.Cursor != 3 || l.Headers["X-Key"] != "abc" {
		t.Errorf("a new path leaves %+v", l.Subscription)
	}
	if l.edit(func(s *Settings) { s.URL = "http://127.0.0.1:9090/hook" }); len(l.Headers) > 0 {
		t.Errorf("a new host gets %v", l.Headers)
	}
}

func TestTheFilterChangesOnlyWhileNothingWaits(t *testing.T) {
	l := newLife(t, HaltOnFailure)
	widen := Edit(func(s *Settings) error { s.Streams = []string{"*"}; return nil })
	l.log.Next = &Event{ID: 1}
	wantRefusal(t, l.try(widen), fault.Conflict, "while events wait")
	if l.log.Next = nil; l.do(widen).Cursor != 100 {
		t.Errorf("the cursor is %d, so the history of the new streams would be sent", l.Cursor)
	}
}

func TestBothSecretsSignForADayAfterARotation(t *testing.T) {
	l := newLife(t, HaltOnFailure).do(Rotate("whsec_second"))
	for after, want := range map[time.Duration][]string{23 * time.Hour: {"whsec_second", "whsec_first"}, 24 * time.Hour: {"whsec_second"}} {
		if got := l.Signing(epoch.Add(after)); !slices.Equal(got, want) {
			t.Errorf("after %s, %v sign", after, got)
		}
	}
}
