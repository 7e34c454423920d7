package stream

import (
	"reflect"
	"slices"
	"testing"

	"andon/internal/fault"
)

func TestASubscriptionStartsAtTheHeadUnlessItAsksForHistory(t *testing.T) {
	for start, want := range map[Start]int64{"": 100, StartNow: 100, StartBeginning: 0} {
		sub := newTestSub(t, HaltOnFailure).do(Subscribe("a", webhookSettings(), start, "", ""))
		if sub.Cursor != want {
			t.Errorf("%q starts at %d", start, sub.Cursor)
		}
	}
}

func TestResumeResetsTheCountsAndKeepsTheCursor(t *testing.T) {
	sub := newTestSub(t, HaltOnFailure).call(15, rejected, 4)
	sub.log.Next = &Event{ID: 4}
	sub.do(Resume(false))
	if sub.State() != Active || !sub.CanSend(epoch) || sub.Cursor != 3 ||
		len(sub.deadLetters) > 0 || len(sub.recorded(DeliveryResumed)) != 1 {
		t.Errorf("it is left with %+v", sub.Progress)
	}
}

func TestResumeWithSkipTurnsTheNextEventIntoADeadLetter(t *testing.T) {
	sub := newTestSub(t, HaltOnFailure).call(15, rejected, 4)
	sub.log.Next = &Event{ID: 4}
	sub.do(Resume(true))
	if sub.Cursor != 4 || !slices.Equal(sub.deadLetters, []int64{4}) || len(sub.recorded(EventSkipped)) != 1 {
		t.Errorf("it is left with %+v and the dead letters %v", sub.Progress, sub.deadLetters)
	}
}

func TestResumeAfterTheFuseRequeuesTheEventsThatAreStillDeadLetters(t *testing.T) {
	sub := haltedByFuse(t).edit(func(s *Settings) { s.BatchSize = 10 }).do(Discard([]int64{2}))
	sub.log.StreakDeadLetters = []int64{1, 3}
	sub.log.Next = &Event{ID: 4}
	sub.do(Resume(false))
	if !slices.Equal(sub.Requeued, []int64{1, 3}) || len(sub.deadLetters) > 0 || sub.BatchLimit(1) != 1 {
		t.Fatalf("it is left with %+v and the dead letters %v", sub.Progress, sub.deadLetters)
	}
	sub.call(1, accepted, 1)
	if !slices.Equal(sub.Requeued, []int64{3}) || sub.Cursor != 3 {
		t.Errorf("after the first, it has %+v", sub.Progress)
	}
}

func TestResumeWithSkipAfterTheFuseSkipsNoFurtherEvent(t *testing.T) {
	sub := haltedByFuse(t)
	sub.log.StreakDeadLetters = []int64{1, 2, 3}
	sub.log.Next = &Event{ID: 4}
	sub.do(Resume(true))
	if len(sub.Requeued) > 0 || len(sub.deadLetters) != 3 || sub.Cursor != 3 || sub.State() != Active {
		t.Errorf("it is left with %+v and the dead letters %v", sub.Progress, sub.deadLetters)
	}
}

func TestActionsThatDoNotFitTheStateAreRefused(t *testing.T) {
	fresh := func() *testSub { return newTestSub(t, HaltOnFailure) }
	wantError(t, fresh().try(Resume(false)), fault.Conflict, "it is active")
	wantError(t, fresh().call(1, unavailable, 1).try(Resume(false)), fault.Conflict, "it is retrying")
	wantError(t, fresh().do(Pause).try(Resume(true)), fault.Conflict, "nothing to skip")
	wantError(t, fresh().do(Pause).try(RetryNow), fault.Conflict, "it is paused")
	wantError(t, haltedByFuse(t).try(RetryNow), fault.Conflict, "it is halted")
	wantError(t, fresh().try(Seek(101)), fault.Invalid, "from 0 to 100")
	wantError(t, fresh().try(Seek(-1)), fault.Invalid, "from 0 to 100")
}

func TestRetryNowEndsTheBackoffAndKeepsTheCount(t *testing.T) {
	sub := newTestSub(t, HaltOnFailure).do(RetryNow)
	sub.call(3, Reply{Code: 429, RetryAfter: "600"}, 1).do(RetryNow)
	if !sub.CanSend(epoch) || sub.Attempts != 3 {
		t.Errorf("it is left with %+v", sub.Progress)
	}
}

func TestOnlyAResumeEndsAPause(t *testing.T) {
	sub := newTestSub(t, HaltOnFailure).do(Pause).do(Pause)
	sub.call(1, accepted, 1).call(15, unavailable, 2).do(ResumeOnEvent).do(Seek(0))
	if sub.State() != Paused || sub.CanSend(epoch) || len(sub.recorded(DeliveryPaused)) != 1 {
		t.Fatalf("it is left with %+v", sub.Progress)
	}
	sub.do(Resume(false))
	if sub.State() != Active {
		t.Errorf("after a resume it is %s", sub.State())
	}
}

func TestResumeOnEndsEveryHaltButGone(t *testing.T) {
	for _, c := range []struct {
		halt         HaltReason
		stream, kind string
		want         bool
	}{
		{HaltReceiverUnavailable, "deploys", "updated", true},
		{HaltFailingEvent, Board, "updated", true},
		{HaltSkipFuse, "orders", "updated", true},
		{HaltGone, "deploys", "updated", false},
		{"", "deploys", "updated", false},
		{HaltFailingEvent, System, "updated", false},
		{HaltFailingEvent, "deploys", "other", false},
	} {
		s := Subscription{Settings: Settings{ResumeOn: "updated"}, Progress: Progress{Halt: c.halt}}
		if s.ResumesOn(Event{Stream: c.stream, Kind: c.kind}) != c.want {
			t.Errorf("wrong result for %+v", c)
		}
	}
}

func TestSeekClearsEveryCounterAndRecordsTheRange(t *testing.T) {
	sub := newTestSub(t, SkipOnFailure)
	sub.call(1, rejected, 1, 2, 3).call(3, rejected, 1)
	sub.call(1, unavailable, 2).call(1, rejected, 2)
	sub.log.Next = &Event{ID: 2}
	want := Progress{
		Cursor: 50, Generation: 1, SkipCount: 1, LastError: sub.LastError, LastErrorSummary: sub.LastErrorSummary,
	}
	sub.do(Seek(50))
	if !reflect.DeepEqual(sub.Progress, want) {
		t.Errorf("it is left with %+v", sub.Progress)
	}
	if events := sub.recorded(CursorMoved); len(events) != 1 || *events[0].From != 1 || *events[0].To != 50 {
		t.Errorf("it is recorded as %+v", events)
	}
}

func TestANewPathEndsABackoffAndKeepsTheHeaders(t *testing.T) {
	sub := newTestSub(t, HaltOnFailure)
	sub.edit(func(s *Settings) { s.Headers = map[string]string{"x-key": " abc"} })
	sub.call(1, unavailable, 4)
	sub.edit(func(s *Settings) { s.BatchSize = 5 })
	if sub.backoff() == 0 {
		t.Error("an edit of the batch size ended the backoff")
	}
	sub.edit(func(s *Settings) { s.URL += "/v2" })
	if sub.backoff() != 0 || sub.Cursor != 3 || sub.Headers["X-Key"] != "abc" {
		t.Errorf("a new path leaves %+v", sub.Subscription)
	}
}

func TestTheFilterChangesOnlyWhileNothingWaits(t *testing.T) {
	sub := newTestSub(t, HaltOnFailure)
	widen := editing(func(s *Settings) { s.Streams = []string{"*"} })
	sub.log.Next = &Event{ID: 1}
	wantError(t, sub.try(widen), fault.Conflict, "while events wait")
	sub.log.Next = nil
	sub.do(widen)
	if sub.Cursor != 100 {
		t.Errorf("the cursor is %d, so the history of the new streams would be sent", sub.Cursor)
	}
}
