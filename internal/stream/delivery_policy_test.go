package stream

import (
	"reflect"
	"slices"
	"testing"
	"time"
)

func TestTheLadderDoublesToItsCapAndHaltsOnTheFifteenthAttempt(t *testing.T) {
	for _, c := range []struct {
		onFailure OnFailure
		reply     Reply
		reason    HaltReason
	}{{HaltOnFailure, away, ReceiverUnavailable}, {SkipOnFailure, away, ReceiverUnavailable}, {HaltOnFailure, refused, FailingEvent}} {
		l := newLife(t, c.onFailure)
		for i, seconds := range []time.Duration{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 1800, 1800, 1800} {
			if l.gets(1, c.reply, 5); l.waits() != seconds*time.Second || l.State() != Retrying || l.Attempts != i+1 {
				t.Fatalf("%s, attempt %d: it waits %s with %+v", c.reason, i+1, l.waits(), l.Progress)
			}
		}
		l.gets(1, c.reply, 5)
		halts := l.told(DeliveryHalted)
		if l.Halt != c.reason || len(l.dead) > 0 || len(halts) != 1 || l.Sends(l.now.Add(1000*time.Hour)) {
			t.Fatalf("%s: it ends with %+v and dead letters %v", c.reason, l.Progress, l.dead)
		}
		if n := halts[0]; n.Subscription != "billing" || n.Reason != string(c.reason) || *n.Cursor != 4 || *n.Attempts != 15 || n.Error == "" {
			t.Errorf("the halt is told as %s", n.Event("").Payload)
		}
	}
}

func TestAWaitIsSpreadByAFifthAndIsNeverShorterThanAsked(t *testing.T) {
	for _, c := range []struct {
		chance float64
		reply  Reply
		want   time.Duration
	}{
		{0, away, 800 * time.Millisecond},
		{1, away, 1200 * time.Millisecond},
		{0, Reply{Code: 429, RetryAfter: "90"}, 90 * time.Second},
		{0.5, Reply{Code: 429, RetryAfter: "0"}, time.Second},
		{0, Reply{Code: 500, RetryAfter: "90"}, 90 * time.Second},
	} {
		l := newLife(t, SkipOnFailure)
		l.chance = c.chance
		if got := l.gets(1, c.reply, 1).waits().Round(time.Millisecond); got != c.want {
			t.Errorf("%+v: it waits %s", c, got)
		}
	}
}

func TestTheThirdStrikeMakesADeadLetter(t *testing.T) {
	l := newLife(t, SkipOnFailure).gets(2, away, 7)
	for _, wait := range []time.Duration{time.Second, 2 * time.Second} {
		if l.gets(1, refused, 7); l.waits() != wait || l.Attempts != 2 || len(l.dead) > 0 {
			t.Fatalf("it waits %s with %+v", l.waits(), l.Progress)
		}
	}
	l.gets(1, refused, 7)
	if !slices.Equal(l.dead, []int64{7}) || l.Cursor != 7 || l.State() != Active || l.waits() != 0 {
		t.Fatalf("the dead letters are %v, with %+v", l.dead, l.Progress)
	}
	if told := l.told(EventSkipped); len(told) != 1 || told[0].EventID != 7 || told[0].Error != "HTTP 500: boom" {
		t.Errorf("the skip is told as %+v", told)
	}
}

func TestUnavailabilityWipesTheStrikes(t *testing.T) {
	l := newLife(t, SkipOnFailure).gets(2, refused, 1).gets(1, away, 1).gets(2, refused, 1)
	if len(l.dead) > 0 || l.Strikes != 2 {
		t.Errorf("the dead letters are %v, with %d strikes", l.dead, l.Strikes)
	}
}

func TestASuccessClearsEveryCount(t *testing.T) {
	l := newLife(t, SkipOnFailure).gets(3, refused, 1).gets(2, away, 2).gets(2, refused, 2).gets(1, taken, 2, 5)
	if want := (Progress{Cursor: 5, DeliveredAt: epoch}); !reflect.DeepEqual(l.Progress, want) {
		t.Errorf("it is left with %+v", l.Progress)
	}
}

func TestOnlyThreeSkipsWithNoSuccessBetweenTripTheFuse(t *testing.T) {
	if l := blownFuse(t); l.Halt != SkipFuse || l.Cursor != 3 || len(l.dead) != 3 {
		t.Errorf("three in a row leave %+v", l.Progress)
	}
	l := newLife(t, SkipOnFailure).gets(3, refused, 1).gets(3, refused, 2).gets(1, taken, 3).gets(3, refused, 4).gets(3, refused, 5)
	if l.Halt != "" {
		t.Fatalf("it halted across a success: %+v", l.Progress)
	}
	if l.gets(1, away, 90).gets(3, refused, 90); l.Halt != SkipFuse {
		t.Errorf("an outage or other events cleared the streak: %+v", l.Progress)
	}
}

func TestSkippingASystemEventAppendsNone(t *testing.T) {
	l := newLife(t, SkipOnFailure)
	for range 3 {
		l.answer(Batch{Sub: l.Subscription, Events: []Event{{ID: 1, Stream: System}}}, refused)
	}
	if len(l.dead) != 1 || len(l.notices) > 0 {
		t.Errorf("the dead letters are %v, and the notices %+v", l.dead, l.notices)
	}
}

func TestAFailingOrTimedOutBatchIsPinnedUntilItIsPassed(t *testing.T) {
	for _, c := range []struct {
		reply           Reply
		limit, attempts int
		wait            time.Duration
	}{{refused, 1, 0, 0}, {timedOut, 1, 1, time.Second}, {away, 10, 1, time.Second}} {
		l := newLife(t, SkipOnFailure).edit(func(s *Settings) { s.BatchSize = 10 }).gets(1, c.reply, 1, 2, 6)
		if l.BatchLimit(1) != c.limit || l.BatchLimit(6) != c.limit || l.BatchLimit(7) != 10 ||
			l.Attempts != c.attempts || l.Strikes != 0 || l.waits() != c.wait {
			t.Errorf("%+v leaves %+v", c.reply, l.Progress)
		}
	}
}

func TestGoneHaltsAtOnce(t *testing.T) {
	if l := newLife(t, SkipOnFailure).gets(1, gone, 1, 2); l.Halt != Gone || l.Cursor != 0 || len(l.dead) > 0 {
		t.Errorf("it is left with %+v", l.Progress)
	}
}

func TestAReplyCountsForNothingOnceTheCursorOrTheTargetHasMoved(t *testing.T) {
	for name, action := range map[string]Action{
		"seek":   Seek(2),
		"url":    Edit(func(s *Settings) error { s.URL += "/v2"; return nil }),
		"filter": Edit(func(s *Settings) error { s.Kinds = []string{"paid"}; return nil }),
	} {
		for _, reply := range []Reply{taken, refused, away, gone} {
			l := newLife(t, HaltOnFailure)
			held := l.batch(9)
			before := l.do(action).Progress
			if l.answer(held, reply); !reflect.DeepEqual(l.Progress, before) {
				t.Errorf("after a %s, a late %d leaves %+v", name, reply.Code, l.Progress)
			}
		}
	}
}

func TestARedriveChangesOnlyItsLetter(t *testing.T) {
	for _, reply := range []Reply{taken, refused, away, gone} {
		l := newLife(t, SkipOnFailure).gets(3, refused, 1)
		before, b := l.Progress, l.batch(1)
		b.Redrive = true
		if l.answer(b, reply); !reflect.DeepEqual(l.Progress, before) || (len(l.dead) == 0) != reply.Acknowledged() {
			t.Errorf("%d leaves %+v and the dead letters %v", reply.Code, l.Progress, l.dead)
		}
	}
}

func TestRedrivesGoOutWhileHaltedButNotWhilePausedOrWaiting(t *testing.T) {
	if !blownFuse(t).Redrives(epoch) || newLife(t, HaltOnFailure).do(Pause).Redrives(epoch) || newLife(t, HaltOnFailure).gets(1, away, 1).Redrives(epoch) {
		t.Error("they do not")
	}
}

func TestOnlyAProbeThatTurnsToYesEndsABackoff(t *testing.T) {
	l := newLife(t, HaltOnFailure).gets(1, away, 1)
	if l.do(Probed(l.Subscription, true)).waits() == 0 || l.do(Probed(l.Subscription, false)).waits() == 0 {
		t.Fatal("a steady yes, or a no, ended it")
	}
	if l.do(Probed(l.Subscription, true)).waits() != 0 || l.Attempts != 1 {
		t.Fatalf("turning to yes leaves %+v", l.Progress)
	}
	l.gets(1, Reply{Code: 503, NotReady: true, RetryAfter: "60"}, 1)
	if got := l.do(Probed(l.Subscription, true)).waits(); got != time.Minute {
		t.Errorf("it waits %s, though the receiver asked for a minute", got)
	}
}

func TestABatchHoldsAMebibyteButAlwaysOneEvent(t *testing.T) {
	for size, want := range map[int]int{2 << 20: 1, 256 << 10: 3, 100 << 10: 10} {
		var room Room
		n := 0
		for room.Takes(Event{Payload: make([]byte, size)}) {
			n++
		}
		if n != want {
			t.Errorf("it takes %d events of %d bytes, want %d", n, size, want)
		}
	}
}
