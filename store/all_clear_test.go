package store

import (
	"slices"
	"testing"
	"time"

	"andon/internal/access"
	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

func (b board) allClears() []stream.Event {
	b.t.Helper()
	filter := EventFilter{Kinds: []string{string(stream.AttentionCleared)}}
	return must(b.Events.List(b.t.Context(), filter, 0, 1000))(b.t)
}

// wantCleared checks the sentences of all the attention/cleared events so far.
func (b board) wantCleared(want ...string) {
	b.t.Helper()
	var got []string
	for _, e := range b.allClears() {
		got = append(got, e.Describe())
	}
	if !slices.Equal(got, want) {
		b.t.Fatalf("the all-clears are %q, want %q", got, want)
	}
}

func (b board) createBlocked(title string) task.ID {
	b.t.Helper()
	id := b.create(draft(title, ""))
	b.apply(id, task.Block("wait", ""))
	return id
}

func TestAnIncidentClearsOnlyWhenItsLastCardHasLeft(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		ids, cause := b.createIncident(5, "no route")
		b.apply(ids[4], task.Archive)
		b.retry(cause, task.Retry{})
		b.failAll("no route")
		b.retry(cause, task.Retry{})
		b.wantCleared()

		b.finish(b.claim()[0].Run, 0, "")
		b.wantRaised(health.Cause, health.Cause)
		b.wantCleared("Cleared by admin (the trial passed): 4 cards failed the same way")
	})
}

func TestACardThatGoesToAnotherItemGetsNoAllClear(t *testing.T) {
	b := newBoard(t)
	parent := b.createBlocked("Parent")
	child := b.create(draft("Child", "", parent))
	b.apply(parent, task.Archive)
	must(b.Tasks.Unlink(t.Context(), "ops", Link{Parent: parent, Child: child}))(t)
	b.wantCleared(
		"Still needs a person, for another reason. Changed by admin (archived): “Parent” is blocked",
		"Cleared by ops (no card waits for it now): “Parent” was archived unfinished")
}

func TestAnItemThatRaisedNothingClearsInSilence(t *testing.T) {
	b := newBoard(t)
	first, repeat := b.createBlocked("First"), b.createBlocked("Repeat")
	b.apply(repeat, task.Unblock(""))
	b.wantCleared()
	b.apply(first, task.Unblock(""))
	b.wantCleared("Cleared by admin (unblocked): “First” is blocked")
}

func TestAnActionThatFailsClearsNothing(t *testing.T) {
	b := newBoard(t)
	id := b.createBlocked("Card")
	err := update(t.Context(), b.Store, func(t *tx) error {
		if _, err := t.changeByID(id, "nobody", task.Unblock("")); err != nil {
			return err
		}
		return errClosed
	})
	if err == nil {
		t.Fatal("the operation has succeeded")
	}
	b.wantCleared()
	b.apply(id, task.Complete(task.Handoff{}, false))
	b.wantCleared("Cleared by admin (completed): “Card” is blocked")
}

func TestTheNoticeOfAFailedScheduledCardClearsOnlyWhenALaterCardSucceeds(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.setSchedule(time.Hour)
		b.tickAfter(0, 0)
		for night := 1; night <= 3; night++ {
			b.tickAfter(time.Hour, night)
			b.failAll("no disk")
		}
		b.tickAfter(time.Hour, 4)
		title := b.wantRaised(health.Cause)[0].Title
		b.wantCleared()
		b.finish(b.claim()[0].Run, 0, "")
		b.wantCleared("Cleared by Andon (a card of the schedule is done): " + title)
	})
}

func TestOnlyAFailureWaitsForItsScheduleToRecover(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.setSchedule(time.Hour)
		b.tickAfter(0, 0)
		b.tickAfter(time.Hour, 1)
		b.failAll("no disk")
		b.tickAfter(time.Hour, 2)
		run := b.claim()[0].Run
		must(b.Runs.Apply(t.Context(), run, task.RecordProblem("it is frozen")))(t)
		b.apply(run.TaskID, task.Archive)
		b.finish(run, 1, "")
		b.wantCleared("Cleared by Andon (the attempt ended): Attempt 1 of “Back up” is stuck")
	})
}

func TestAStuckRunIsClearedByWhoeverKilledItOnceItHasEnded(t *testing.T) {
	b := newBoard(t)
	id := b.create(draft("Card", "shell"))
	run := b.claim()[0].Run
	must(b.Runs.Apply(t.Context(), run, task.RecordProblem("it is frozen")))(t)
	b.apply(id, task.Kill)
	b.wantCleared()
	must(b.Runs.Apply(t.Context(), run, task.Close(task.Exit{Ending: task.KeeperLost})))(t)
	b.wantCleared("Cleared by admin (killed): Attempt 1 of “Card” is stuck")
}

func TestAnAllClearNamesWhoeverSentTheRequest(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		request := access.WithCaller(t.Context(), access.Caller{Name: "ops", Role: access.Operator})
		must(b.Watchdogs.Create(request, stream.Watchdog{
			Name: "beat", Stream: "jobs", After: "done", Expect: []string{"done"}, Within: time.Minute,
		}))(t)
		miss := func() {
			time.Sleep(time.Hour)
			must(b.Watchdogs.Expire(t.Context()))(t)
		}
		miss()
		must(b.Watchdogs.Dismiss(request, "beat", nil))(t)
		miss()
		must(b.Events.Append(request, "ops", "jobs", []stream.Draft{{Kind: "done"}}))(t)
		for _, evidence := range []string{"line 3 is wrong", ""} {
			if err := b.SetServerProblem(request, health.Config, evidence); err != nil {
				t.Fatal(err)
			}
		}
		b.wantCleared(
			"Cleared by ops (dismissed): The watchdog beat has expired",
			"Cleared by Andon (the expected event came): The watchdog beat has expired",
			"Cleared by ops: The file config.yaml was refused")
	})
}

func TestASubscriptionsAllClearQuotesNoReceiverAndIsNotSentToIt(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.deliverWithClass("gone", stream.ClassGone)
		b.deliverWithClass("picky", stream.ClassFailingEvent)
		must(b.Subscriptions.Apply(t.Context(), "gone", "ops", stream.Resume(false)))(t)
		if err := b.Subscriptions.Remove(t.Context(), "picky", "ops", nil); err != nil {
			t.Fatal(err)
		}
		b.wantCleared(
			"Cleared by ops (resumed): The subscription gone is halted",
			"Cleared by ops (removed): picky has 1 dead letter")
		for _, e := range b.allClears() {
			if e.About == "" || e.GivesAsEvidence([]string{"no thanks"}) {
				t.Errorf("the event is about %q, and has %s", e.About, e.Payload)
			}
		}
	})
}

func TestWatchdogsThatWatchAllClearsComeToRest(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		const kind = string(stream.AttentionCleared)
		for name, within := range map[string]time.Duration{"short": time.Minute, "long": 90 * time.Minute} {
			must(b.Watchdogs.Create(t.Context(), stream.Watchdog{
				Name: name, Stream: "system", After: kind, Expect: []string{kind, "watchdog/expired"}, Within: within,
			}))(t)
		}
		b.apply(b.createBlocked("Card"), task.Unblock(""))
		headAfter := func(hours int) int64 {
			for range hours {
				time.Sleep(time.Hour)
				must(b.Watchdogs.Expire(t.Context()))(t)
			}
			return b.head()
		}
		if settled, later := headAfter(10), headAfter(10); later != settled {
			t.Errorf("the log has grown from %d to %d events by itself", settled, later)
		}
	})
}

func TestATriggerThatWatchesAllClearsHaltsAsAnyLoopDoes(t *testing.T) {
	b := newBoard(t)
	card := task.Draft{Settings: task.Settings{Title: "Look"}, Status: task.Triage}
	b.loadIssues(task.Trigger{Streams: []string{"system"}, Kinds: []string{"attention/cleared"}, Card: card})
	b.apply(b.createBlocked("Card"), task.Archive)
	for range 2 * stream.MaxTriggerDepth {
		cards := b.fire()
		b.apply(cards[len(cards)-1].ID, task.Archive)
	}
	if halt := b.issuesTrigger().Halt; halt != stream.HaltTriggerLoop {
		t.Errorf("the trigger's halt is %q", halt)
	}
}
