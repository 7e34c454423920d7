package stream

import (
	"reflect"
	"slices"
	"testing"
	"time"
)

func TestTheBackoffDoublesToItsCapAndHaltsOnTheFifteenthAttempt(t *testing.T) {
	for _, c := range []struct {
		onFailure OnFailure
		reply     Reply
		reason    HaltReason
	}{
		{HaltOnFailure, unavailable, HaltReceiverUnavailable},
		{SkipOnFailure, unavailable, HaltReceiverUnavailable},
		{HaltOnFailure, rejected, HaltFailingEvent},
	} {
		sub := newTestSub(t, c.onFailure)
		for i, seconds := range []time.Duration{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 1800, 1800, 1800} {
			sub.call(1, c.reply, 5)
			if sub.backoff() != seconds*time.Second || sub.State() != Retrying || sub.Attempts != i+1 {
				t.Fatalf("%s, attempt %d: it waits %s with %+v", c.reason, i+1, sub.backoff(), sub.Progress)
			}
		}
		sub.call(1, c.reply, 5)
		halts := sub.recorded(DeliveryHalted)
		if sub.Halt != c.reason || len(sub.deadLetters) > 0 || len(halts) != 1 ||
			sub.CanSend(sub.now.Add(1000*time.Hour)) {
			t.Fatalf("%s: it ends with %+v and dead letters %v", c.reason, sub.Progress, sub.deadLetters)
		}
		e := halts[0]
		if e.Subscription != "billing" || e.Reason != string(c.reason) ||
			*e.Cursor != 4 || *e.Attempts != 15 || e.Error == "" {
			t.Errorf("the halt is recorded as %s", e.Event("").Payload)
		}
	}
}

func TestABackoffHasTwentyPercentJitterAndHonoursRetryAfter(t *testing.T) {
	for _, c := range []struct {
		jitter float64
		reply  Reply
		want   time.Duration
	}{
		{0, unavailable, 800 * time.Millisecond},
		{1, unavailable, 1200 * time.Millisecond},
		{0, Reply{Code: 429, RetryAfter: "90"}, 90 * time.Second},
		{0.5, Reply{Code: 429, RetryAfter: "0"}, time.Second},
		{0, Reply{Code: 500, RetryAfter: "90"}, 90 * time.Second},
	} {
		sub := newTestSub(t, SkipOnFailure)
		sub.jitter = c.jitter
		sub.call(1, c.reply, 1)
		if got := sub.backoff().Round(time.Millisecond); got != c.want {
			t.Errorf("%+v: it waits %s", c, got)
		}
	}
}

func TestTheThirdRejectionCreatesADeadLetter(t *testing.T) {
	sub := newTestSub(t, SkipOnFailure).call(2, unavailable, 7)
	for _, wait := range []time.Duration{time.Second, 2 * time.Second} {
		sub.call(1, rejected, 7)
		if sub.backoff() != wait || sub.Attempts != 2 || len(sub.deadLetters) > 0 {
			t.Fatalf("it waits %s with %+v", sub.backoff(), sub.Progress)
		}
	}
	sub.call(1, rejected, 7)
	if !slices.Equal(sub.deadLetters, []int64{7}) || sub.Cursor != 7 || sub.State() != Active || sub.backoff() != 0 {
		t.Fatalf("the dead letters are %v, with %+v", sub.deadLetters, sub.Progress)
	}
	events := sub.recorded(EventSkipped)
	if len(events) != 1 || events[0].EventID != 7 || events[0].Error != "HTTP 500: boom" {
		t.Errorf("the skip is recorded as %+v", events)
	}
}

func TestUnavailabilityResetsTheCountOfRejections(t *testing.T) {
	sub := newTestSub(t, SkipOnFailure)
	sub.call(2, rejected, 1).call(1, unavailable, 1).call(2, rejected, 1)
	if len(sub.deadLetters) > 0 || sub.Strikes != 2 {
		t.Errorf("the dead letters are %v, with %d strikes", sub.deadLetters, sub.Strikes)
	}
}

func TestASuccessClearsEveryCount(t *testing.T) {
	sub := newTestSub(t, SkipOnFailure)
	sub.call(3, rejected, 1).call(2, unavailable, 2)
	sub.call(2, rejected, 2).call(1, accepted, 2, 5)
	if want := (Progress{Cursor: 5, SkipCount: 1, DeliveredAt: epoch}); !reflect.DeepEqual(sub.Progress, want) {
		t.Errorf("it is left with %+v", sub.Progress)
	}
}

func TestOnlyThreeSkipsWithNoSuccessBetweenTripTheFuse(t *testing.T) {
	if sub := haltedByFuse(t); sub.Halt != HaltSkipFuse || sub.Cursor != 3 || len(sub.deadLetters) != 3 {
		t.Errorf("three in a row leave %+v", sub.Progress)
	}
	sub := newTestSub(t, SkipOnFailure)
	sub.call(3, rejected, 1).call(3, rejected, 2)
	sub.call(1, accepted, 3)
	sub.call(3, rejected, 4).call(3, rejected, 5)
	if sub.Halt != "" {
		t.Fatalf("it halted across a success: %+v", sub.Progress)
	}
	sub.call(1, unavailable, 90).call(3, rejected, 90)
	if sub.Halt != HaltSkipFuse {
		t.Errorf("an outage or other events cleared the streak: %+v", sub.Progress)
	}
}

func TestSkippingASystemEventAppendsNone(t *testing.T) {
	sub := newTestSub(t, SkipOnFailure)
	for range 3 {
		sub.applyReply(Batch{Sub: sub.Subscription, Events: []Event{{ID: 1, Stream: System}}}, rejected)
	}
	if len(sub.deadLetters) != 1 || len(sub.systemEvents) > 0 {
		t.Errorf("the dead letters are %v, and the system events %+v", sub.deadLetters, sub.systemEvents)
	}
}

func TestAFailingOrTimedOutBatchIsSentAgainOneEventAtATime(t *testing.T) {
	for _, c := range []struct {
		reply           Reply
		limit, attempts int
		wait            time.Duration
	}{
		{rejected, 1, 0, 0},
		{timedOut, 1, 1, time.Second},
		{unavailable, 10, 1, time.Second},
	} {
		sub := newTestSub(t, SkipOnFailure).edit(func(s *Settings) { s.BatchSize = 10 })
		sub.call(1, c.reply, 1, 2, 6)
		if sub.BatchLimit(1) != c.limit || sub.BatchLimit(6) != c.limit || sub.BatchLimit(7) != 10 ||
			sub.Attempts != c.attempts || sub.Strikes != 0 || sub.backoff() != c.wait {
			t.Errorf("%+v leaves %+v", c.reply, sub.Progress)
		}
	}
}

func TestGoneHaltsAtOnce(t *testing.T) {
	sub := newTestSub(t, SkipOnFailure).call(1, gone, 1, 2)
	if sub.Halt != HaltGone || sub.Cursor != 0 || len(sub.deadLetters) > 0 {
		t.Errorf("it is left with %+v", sub.Progress)
	}
}

func TestAReplyIsIgnoredIfTheCursorOrTheReceiverChangedDuringTheCall(t *testing.T) {
	for name, action := range map[string]Action{
		"seek":   Seek(2),
		"url":    editing(func(s *Settings) { s.URL += "/v2" }),
		"filter": editing(func(s *Settings) { s.Kinds = []string{"paid"} }),
	} {
		for _, reply := range []Reply{accepted, rejected, unavailable, gone} {
			sub := newTestSub(t, HaltOnFailure)
			inFlight := sub.batch(9)
			before := sub.do(action).Progress
			sub.applyReply(inFlight, reply)
			if !reflect.DeepEqual(sub.Progress, before) {
				t.Errorf("after a %s, a late %d leaves %+v", name, reply.Code, sub.Progress)
			}
		}
	}
}

func TestARedriveChangesOnlyItsDeadLetter(t *testing.T) {
	for _, reply := range []Reply{accepted, rejected, unavailable, gone} {
		sub := newTestSub(t, SkipOnFailure).call(3, rejected, 1)
		before := sub.Progress
		b := sub.batch(1)
		b.Redrive = true
		sub.applyReply(b, reply)
		if !reflect.DeepEqual(sub.Progress, before) || (len(sub.deadLetters) == 0) != reply.Acknowledged() {
			t.Errorf("%d leaves %+v and the dead letters %v", reply.Code, sub.Progress, sub.deadLetters)
		}
	}
}

func TestRedrivesAreSentDuringAHaltButNotAPauseOrABackoff(t *testing.T) {
	if halted := haltedByFuse(t); !halted.CanRedrive(epoch) {
		t.Error("a halt prevents redrives")
	}
	if paused := newTestSub(t, HaltOnFailure).do(Pause); paused.CanRedrive(epoch) {
		t.Error("a pause allows redrives")
	}
	if retrying := newTestSub(t, HaltOnFailure).call(1, unavailable, 1); retrying.CanRedrive(epoch) {
		t.Error("a backoff allows redrives")
	}
}

func TestOnlyAReadyCheckThatStartsToPassEndsABackoff(t *testing.T) {
	sub := newTestSub(t, HaltOnFailure).call(1, unavailable, 1)
	sub.do(RecordReadyCheck(sub.Subscription, true))
	if sub.backoff() == 0 {
		t.Fatal("a check that had never failed ended the backoff")
	}
	sub.do(RecordReadyCheck(sub.Subscription, false))
	if sub.backoff() == 0 {
		t.Fatal("a failed check ended the backoff")
	}
	sub.do(RecordReadyCheck(sub.Subscription, true))
	if sub.backoff() != 0 || sub.Attempts != 1 {
		t.Fatalf("a check that starts to pass leaves %+v", sub.Progress)
	}
	sub.call(1, Reply{Code: 503, NotReady: true, RetryAfter: "60"}, 1)
	sub.do(RecordReadyCheck(sub.Subscription, true))
	if got := sub.backoff(); got != time.Minute {
		t.Errorf("it waits %s, though the receiver asked for a minute", got)
	}
}

func TestABatchHoldsAMebibyteButAlwaysOneEvent(t *testing.T) {
	for size, want := range map[int]int{2 << 20: 1, 256 << 10: 3, 100 << 10: 10} {
		var budget ByteBudget
		n := 0
		for budget.Add(Event{Payload: make([]byte, size)}) {
			n++
		}
		if n != want {
			t.Errorf("it takes %d events of %d bytes, want %d", n, size, want)
		}
	}
}
