package task

import (
	"testing"
	"time"

	"andon/internal/fault"
)

var tomorrow = epoch.Add(24 * time.Hour)

func TestStartAtHoldsACardUntilItsTime(t *testing.T) {
	for from, want := range map[Status]Status{Todo: Todo, Ready: Ready, Running: Ready, Blocked: Ready} {
		card := cardIn(t, from).do(StartAt(tomorrow, "After the release")).wantStatus(want)
		if !card.Task.NotBefore().Equal(tomorrow) || !card.Task.IsScheduled(epoch) || card.Task.IsScheduled(tomorrow) {
			t.Errorf("a card that was %s is held until %v", from, card.Task.NotBefore())
		}
		if from == Running && card.do(Close(crash)).Task.Failures != 0 {
			t.Error("the run that was stopped is charged")
		}
	}
	for _, from := range []Status{Triage, Review, Done, Archived} {
		wantError(t, cardIn(t, from).try(StartAt(tomorrow, "")), fault.Conflict, "cannot schedule")
	}
}

func TestATimeThatHasPassedStopsNoWorker(t *testing.T) {
	for _, at := range []time.Time{{}, epoch.Add(-time.Hour)} {
		if cardIn(t, Running).do(StartAt(at, "")).wantStatus(Running).Run.StopReason != "" {
			t.Errorf("%v stops the worker", at)
		}
	}
}

func TestStartAtReplacesABackoffAndKeepsTheFailures(t *testing.T) {
	card := cardIn(t, Ready).run(crash)
	if card.do(ClearStartTime("")).Task.RetryAt.IsZero() {
		t.Error("clearing the time has ended the backoff")
	}
	card.do(StartAt(time.Time{}, ""))
	if !card.Task.NotBefore().IsZero() || card.Task.Failures != 1 {
		t.Errorf("it waits until %v, with %d failures", card.Task.NotBefore(), card.Task.Failures)
	}
}

func TestClearingTheTimeLeavesACardBlocked(t *testing.T) {
	cardIn(t, Ready).do(StartAt(tomorrow, ""), Block("No key", ""), ClearStartTime("")).wantStatus(Blocked)
}

func TestStartAtRefusesACardThatItCannotHoldOrRelease(t *testing.T) {
	asking := cardIn(t, Ready).blockByWorker("Which key?", NeedsInput)
	wantError(t, asking.try(StartAt(tomorrow, "Tomorrow")), fault.Conflict, "asks a question")
	asking.do(AddComment("The blue one"), StartAt(tomorrow, "")).wantStatus(Ready)

	once := newTestCard(t, Draft{Settings: Settings{AtMostOnce: true}}).start()
	wantError(t, once.try(StartAt(tomorrow, "")), fault.Conflict, "at most once")

	whole := cardIn(t, Todo)
	whole.Task.Steps.StepCounts = StepCounts{Total: 2, Running: 1}
	wantError(t, whole.try(StartAt(tomorrow, "")), fault.Conflict, "1 step would go on running")

	proposed := cardIn(t, Ready)
	proposed.Task.Landing.Wait = WaitPullRequest
	wantError(t, proposed.try(StartAt(tomorrow, "")), fault.Conflict, "pull request")
}
