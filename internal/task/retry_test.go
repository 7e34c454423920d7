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

func TestACardGetsExactlyItsLimitOfAttempts(t *testing.T) {
	for outcome, exit := range chargedExits {
		for _, source := range []LimitSource{FromTask, FromDispatcher, FromConfig} {
			for _, n := range []int{1, 2, 5} {
				t.Run(fmt.Sprint(outcome, "/", source, "/", n), func(t *testing.T) {
					card := newTestCard(t, Draft{})
					card.Policy.FailureLimit = FailureLimit{n, source}
					if source == FromTask {
						card.Task.MaxRetries = n
						card.Policy.FailureLimit = FailureLimit{3, FromDispatcher}
					}
					for range n - 1 {
						card.run(exit).wantStatus(Ready).wantEvents(EventKind(outcome))
					}
					card.run(exit).wantStatus(Blocked).wantEvents(EventKind(outcome), EventGaveUp)

					run := card.lastRun()
					wantBlock := BlockInfo{Reason: run.Error, Kind: GaveUp, Cause: run.Cause}
					if run.Outcome != outcome || !run.GaveUp || card.Task.Block != wantBlock {
						t.Errorf("the run is %+v, and the card's block %+v", run, card.Task.Block)
					}
					gaveUp := card.Events[1].Detail
					if *gaveUp.Failures != n || gaveUp.EffectiveLimit != n ||
						gaveUp.LimitSource != source || gaveUp.Error != run.Error {
						t.Errorf("gave_up records %+v", gaveUp)
					}
				})
			}
		}
	}
}

func TestTheBackoffDoublesFromFiveSecondsToFiveMinutes(t *testing.T) {
	card := newTestCard(t, Draft{Settings: Settings{MaxRetries: 100}})
	for _, seconds := range []time.Duration{5, 10, 20, 40, 80, 160, 300, 300} {
		card.run(crash)
		if got := card.Task.RetryAt.Sub(card.Now); got.Round(time.Millisecond) != seconds*time.Second {
			t.Fatalf("after failure %d the wait is %v, want %d s", card.Task.Failures, got, seconds)
		}
		wantError(t, card.try(Claim(Load{}, 99, "")), fault.Conflict, "of 100 starts")
	}
}

func TestCommentsEditsAndReassignmentDoNotResetTheFailureCount(t *testing.T) {
	card := newTestCard(t, Draft{}).run(crash)
	card.do(AddComment("hm"), edit(func(s *Settings) {
		s.Title = "Other"
		s.Assignee = "shell"
	}))
	card.run(crash).wantStatus(Blocked)
}

func TestALimitLoweredBelowTheCountBlocksOnTheNextFailure(t *testing.T) {
	card := newTestCard(t, Draft{Settings: Settings{MaxRetries: 9}}).run(crash).run(crash)
	card.do(edit(func(s *Settings) { s.MaxRetries = 1 })).wantStatus(Ready)
	card.run(crash).wantStatus(Blocked)
}

func TestUnblockClearsTheCountAndTheBackoff(t *testing.T) {
	card := newTestCard(t, Draft{}).run(crash).blockByWorker("wait", "").do(Unblock(""))
	card.run(crash).do(Block("wait", ""), Unblock(""))
	waiting := card.Policy.WhyWaiting(card.Task, Ref{}, Load{}, card.Now)
	if card.Task.Failures != 0 || waiting != nil || len(card.Task.BlockHistory) != 1 {
		t.Errorf("the card is %+v", card.Task.State)
	}
}

func TestLostRunsAreNotChargedButHaveTheirOwnLimit(t *testing.T) {
	card := newTestCard(t, Draft{}).run(crash)
	for range 2 {
		card.run(Exit{Ending: KeeperLost}).wantStatus(Ready)
		card.start()
		card.do(StopAsStale(*card.Run), Close(Exit{Ending: Stopped})).wantStatus(Ready).wantEvents(EventKind(Stale))
	}
	card.run(Exit{Ending: KeeperLost}).wantStatus(Blocked).wantEvents(EventKind(Interrupted), EventGaveUp)
	if card.Task.Failures != 1 {
		t.Errorf("the failure count is %d, want 1", card.Task.Failures)
	}
	card.do(Unblock("")).run(Exit{Ending: KeeperLost}).wantStatus(Ready)
}

func TestAnAtMostOnceCardIsBlockedByAnyFailedRun(t *testing.T) {
	for _, exit := range []Exit{crash, {Ending: KeeperLost}} {
		newTestCard(t, Draft{Settings: Settings{AtMostOnce: true, MaxRetries: 5}}).run(exit).wantStatus(Blocked)
	}
}

func TestTheThirdBlockForOneCauseGoesToTriage(t *testing.T) {
	card := newTestCard(t, Draft{})
	for _, reason := range []string{"No access", "other", "no   ACCESS", "other"} {
		card.blockByWorker(reason, "").wantStatus(Blocked)
		card.do(Unblock(""))
	}
	card.blockByWorker("No access", "").wantStatus(Triage).wantEvents(EventBlocked, EventBlockLoop)

	wantError(t, card.try(Unblock("")), fault.Conflict, "promote it with a note")
	wantError(t, card.try(Promote(" ")), fault.Invalid, "needs a note")
	card.do(Promote("granted access")).blockByWorker("No access", "").wantStatus(Blocked)
}

func TestGivingUpCountsAsABlock(t *testing.T) {
	card := newTestCard(t, Draft{Settings: Settings{MaxRetries: 1}})
	card.Policy.BlockRecurrenceLimit = 1
	card.run(crash).do(Unblock(""))
	card.run(crash).wantStatus(Triage).wantEvents(EventKind(Crashed), EventGaveUp, EventBlockLoop)
}

func TestTheTenthBlockOfAnyCauseGoesToTriage(t *testing.T) {
	card := newTestCard(t, Draft{})
	for i := range 9 {
		card.blockByWorker(fmt.Sprint("reason ", i), "").wantStatus(Blocked)
		card.do(Unblock(""))
	}
	card.blockByWorker("a new one", "").wantStatus(Triage)
}

func TestCompleteAndReopenClearEverything(t *testing.T) {
	for _, end := range []Action{Complete(Handoff{}, false), Archive} {
		card := newTestCard(t, Draft{}).run(Exit{Ending: KeeperLost}).run(crash).run(crash)
		s := card.do(end, Reopen).Task.State
		if s.Failures != 0 || s.LostRuns != 0 || s.BlockHistory != nil ||
			s.Block != (BlockInfo{}) || !s.RetryAt.IsZero() {
			t.Errorf("the card is %+v", s)
		}
	}
}

func TestARunThatWasNeverLaunchedCostsItsCardNothing(t *testing.T) {
	card := newTestCard(t, Draft{Settings: Settings{AtMostOnce: true}})
	for range maxLostRuns {
		card.run(Exit{Ending: NeverLaunched}).wantStatus(Ready).wantEvents(EventKind(Interrupted))
	}
	if s := card.Task.State; s.LostRuns > 0 || s.Failures > 0 || !s.RetryAt.IsZero() {
		t.Errorf("the card is left with %+v", s)
	}
	card.run(Exit{Ending: KeeperLost}).wantStatus(Blocked)
}
