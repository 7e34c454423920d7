package task

import (
	"fmt"
	"testing"
	"time"

	"andon/internal/fault"
)

var chargedExits = map[Outcome]Exit{
	SpawnFailed:       {Ending: NotStarted, ErrorLine: "no such program"},
	Crashed:           crash,
	TimedOut:          {Ending: OutOfTime, Signal: "SIGTERM"},
	ProtocolViolation: exited(0, ""),
}

func TestTheBreakerAllowsExactlyItsLimitOfAttempts(t *testing.T) {
	for outcome, exit := range chargedExits {
		for _, source := range []LimitSource{FromTask, FromDispatcher, FromConfig} {
			for _, n := range []int{1, 2, 5} {
				t.Run(fmt.Sprint(outcome, "/", source, "/", n), func(t *testing.T) {
					l := newLife(t, Draft{})
					if l.Policy.FailureLimit = (Limit{n, source}); source == FromTask {
						l.Task.MaxRetries, l.Policy.FailureLimit = n, Limit{3, FromDispatcher}
					}
					for range n - 1 {
						l.run(exit).wantStatus(Ready).wantEvents(EventKind(outcome))
					}
					l.run(exit).wantStatus(Blocked).wantEvents(EventKind(outcome), EventGaveUp)

					run, gaveUp := l.lastRun(), l.Events[1].Detail
					if run.Outcome != outcome || !run.GaveUp || l.Task.Block != (BlockInfo{run.Error, GaveUp, run.Cause}) {
						t.Errorf("the run is %+v, and the card's block %+v", run, l.Task.Block)
					}
					if *gaveUp.Failures != n || gaveUp.EffectiveLimit != n || gaveUp.LimitSource != source || gaveUp.Error != run.Error {
						t.Errorf("gave_up records %+v", gaveUp)
					}
				})
			}
		}
	}
}

func TestTheBackoffDoublesFromFiveSecondsToFiveMinutes(t *testing.T) {
	l := newLife(t, Draft{Settings: Settings{MaxRetries: 100}})
	for _, seconds := range []time.Duration{5, 10, 20, 40, 80, 160, 300, 300} {
		if got := l.run(crash).Task.RetryAt.Sub(l.Now); got.Round(time.Millisecond) != seconds*time.Second {
			t.Fatalf("after failure %d the wait is %v, want %d s", l.Task.Failures, got, seconds)
		}
		wantRefusal(t, l.try(Claim(Load{}, 99, "")), fault.Conflict, "of 100 starts")
	}
}

func TestCommentsEditsAndReassignmentLeaveTheCount(t *testing.T) {
	l := newLife(t, Draft{}).run(crash)
	l.do(AddComment("hm"), Edit(func(s *Settings) error { s.Title, s.Assignee = "Other", "shell"; return nil }))
	l.run(crash).wantStatus(Blocked)
}

func TestALimitLoweredBelowTheCountTripsOnTheNextFailure(t *testing.T) {
	l := newLife(t, Draft{Settings: Settings{MaxRetries: 9}}).run(crash).run(crash)
	l.do(Edit(func(s *Settings) error { s.MaxRetries = 1; return nil })).wantStatus(Ready)
	l.run(crash).wantStatus(Blocked)
}

func TestUnblockClearsTheCountAndTheBackoff(t *testing.T) {
	l := newLife(t, Draft{}).run(crash).do(Block("wait", ""), Unblock(""))
	if l.Task.Failures != 0 || l.Policy.WhyWaiting(l.Task, Ref{}, Load{}, l.Now) != nil || len(l.Task.BlockHistory) != 1 {
		t.Errorf("the card is %+v", l.Task.State)
	}
}

func TestLostRunsAreFreeButBounded(t *testing.T) {
	l := newLife(t, Draft{}).run(crash)
	for range 2 {
		l.run(Exit{Ending: KeeperLost}).wantStatus(Ready)
		l.start()
		l.do(StopAsStale(*l.Run), Close(Exit{Ending: Stopped})).wantStatus(Ready).wantEvents(EventKind(Stale))
	}
	l.run(Exit{Ending: KeeperLost}).wantStatus(Blocked).wantEvents(EventKind(Interrupted), EventGaveUp)
	if l.Task.Failures != 1 {
		t.Errorf("the failure count is %d, want 1", l.Task.Failures)
	}
	l.do(Unblock("")).run(Exit{Ending: KeeperLost}).wantStatus(Ready)
}

func TestAnAtMostOnceCardIsBlockedByAnyFailedRun(t *testing.T) {
	for _, exit := range []Exit{crash, {Ending: KeeperLost}} {
		newLife(t, Draft{Settings: Settings{AtMostOnce: true, MaxRetries: 5}}).run(exit).wantStatus(Blocked)
	}
}

func TestTheThirdBlockForOneCauseGoesToTriage(t *testing.T) {
	l := newLife(t, Draft{})
	for _, reason := range []string{"No access", "other", "no   ACCESS", "other"} {
		l.start().do(ByWorker(ReportBlock(reason, "")), Close(exited(0, ""))).wantStatus(Blocked).do(Unblock(""))
	}
	l.do(Block("No access", "")).wantStatus(Triage).wantEvents(EventBlocked, EventBlockLoop)

	wantRefusal(t, l.try(Unblock("")), fault.Conflict, "promote it with a note")
	wantRefusal(t, l.try(Promote(" ")), fault.Invalid, "needs a note")
	l.do(Promote("granted access"), Block("No access", "")).wantStatus(Blocked)
}

func TestGivingUpCountsAsABlock(t *testing.T) {
	l := newLife(t, Draft{Settings: Settings{MaxRetries: 1}})
	l.Policy.BlockRecurrenceLimit = 1
	l.run(crash).do(Unblock("")).run(crash).wantStatus(Triage).wantEvents(EventKind(Crashed), EventGaveUp, EventBlockLoop)
}

func TestTheTenthBlockOfAnyCauseGoesToTriage(t *testing.T) {
	l := newLife(t, Draft{})
	for i := range 9 {
		l.do(Block(fmt.Sprint("reason ", i), "")).wantStatus(Blocked).do(Unblock(""))
	}
	l.do(Block("a new one", "")).wantStatus(Triage)
}

func TestCompleteAndReopenClearEverything(t *testing.T) {
	for _, end := range []Action{Complete(Handoff{}), Archive} {
		s := newLife(t, Draft{}).run(Exit{Ending: KeeperLost}).run(crash).run(crash).do(end, Reopen).Task.State
		if s.Failures != 0 || s.LostRuns != 0 || s.BlockHistory != nil || s.Block != (BlockInfo{}) || !s.RetryAt.IsZero() {
			t.Errorf("the card is %+v", s)
		}
	}
}

func TestARunThatWasNeverLaunchedCostsItsCardNothing(t *testing.T) {
	l := newLife(t, Draft{Settings: Settings{AtMostOnce: true}})
	for range maxLostRuns {
		l.run(Exit{Ending: NeverLaunched}).wantStatus(Ready).wantEvents(EventKind(Interrupted))
	}
	if card := l.Task; card.LostRuns > 0 || card.Failures > 0 || !card.RetryAt.IsZero() {
		t.Errorf("the card is left with %+v", card.State)
	}
	l.run(Exit{Ending: KeeperLost}).wantStatus(Blocked)
}
