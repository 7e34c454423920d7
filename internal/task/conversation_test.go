package task

import (
	"testing"

	"andon/internal/fault"
)

// wantToResume starts the card, and checks which attempt's conversation it continues. Zero means none.
func (card *testCard) wantToResume(attempt int) *testCard {
	card.t.Helper()
	card.start()
	history := History{Card: card.view(), Runs: append(card.closedRuns, *card.Run)}
	earlier, _ := history.RunToResume(*card.Run, card.runProfile())
	if earlier.Attempt != attempt {
		card.t.Fatalf("attempt %d resumes attempt %d, want %d", card.Run.Attempt, earlier.Attempt, attempt)
	}
	return card
}

func resumed(exit Exit) Exit {
	exit = answered(exit)
	exit.Usage.Resumed = true
	return exit
}

func newPatientAgentCard(t *testing.T) *testCard {
	t.Helper()
	return newAgentCard(t, nil).do(edit(func(s *Settings) { s.MaxRetries = 10 }))
}

func TestAConversationContinuesUntilAResumedRunBreaksDown(t *testing.T) {
	for name, breakdown := range map[string]func(*testCard){
		"crash":   func(card *testCard) { card.do(Close(resumed(crash))) },
		"timeout": func(card *testCard) { card.do(Close(resumed(Exit{Ending: OutOfTime}))) },
		"stale":   func(card *testCard) { card.do(StopAsStale(*card.Run), Close(resumed(Exit{Ending: Stopped}))) },
	} {
		t.Run(name, func(t *testing.T) {
			card := newPatientAgentCard(t).wantToResume(0).do(Close(answered(crash)))
			card.wantToResume(1).do(Close(resumed(success)))
			breakdown(card.wantToResume(2))
			card.wantToResume(0).do(Close(answered(crash)))
			card.wantToResume(4)
		})
	}
}

func TestARunThatNoModelAnsweredIsPassedOver(t *testing.T) {
	refused := rateLimited
	refused.PID, refused.Usage = 7, Usage{Conversation: "c1", Resumed: true}
	card := newPatientAgentCard(t).run(refused)
	card.wantToResume(0).do(Close(answered(crash)))
	card.run(refused).run(Exit{Ending: NeverLaunched}).wantToResume(2)
}

func TestAnotherProfileOrAPersonsChoiceStartsANewConversation(t *testing.T) {
	card := newPatientAgentCard(t).run(answered(crash))
	card.Policy.Profiles["other"] = card.Policy.Profiles["agent"]
	card.do(Assign("other")).wantToResume(0).do(Close(answered(crash)))
	card.wantToResume(2).do(StartingOver(true, Reclaim), Close(resumed(Exit{Ending: Stopped})))
	card.wantToResume(0).do(StartingOver(false, Reclaim), Close(answered(Exit{Ending: Stopped})))
	card.wantToResume(4)

	forgetful := newAgentCard(t, func(p *Profile) { p.Resume = false })
	forgetful.run(answered(crash)).wantToResume(0)
}

func TestAWorkerAndItsReviewerEachContinueTheirOwnConversation(t *testing.T) {
	card := newCodingCard(t, Delivery{Reviewer: "critic"})
	for _, name := range []string{"agent", "critic"} {
		profile := card.Policy.Profiles[name]
		profile.AgentSettings = AgentSettings{Agent: Claude, Resume: true}
		card.Policy.Profiles[name] = profile
	}
	card.work(answered(leaving("w1")))
	card.wantToResume(0).do(ByWorker(ReportChanges("no")), Close(answered(success)))
	card.wantToResume(1).do(ByWorker(ReportComplete(Handoff{Summary: "ok"})), Close(resumed(leaving("w2"))))
	card.wantToResume(2)
}

func TestAnAgentCannotCompleteBeforeItHasReadAPersonsComment(t *testing.T) {
	complete := ByWorker(ReportComplete(Handoff{Summary: "ok"}))
	card := newAgentCard(t, nil).start().do(ByWorker(AddComment("mine")), AddComment("use tabs"))
	wantError(t, card.try(complete), fault.Conflict, "a person has commented")
	wantError(t, card.try(ByWorker(RequestReview(Handoff{Summary: "ok"}))), fault.Conflict, "a person has commented")
	card.do(ReadComments(2, true))
	wantError(t, card.try(complete), fault.Conflict, "a person has commented")
	card.do(ReadComments(3, false), complete, AddComment("too late"), complete)

	newAgentCard(t, nil).start().do(AddComment("use tabs"), ByWorker(ReportBlock("which?", NeedsInput)))
	newTestCard(t, Draft{}).start().do(AddComment("a script cannot act on this"), complete)
}

func TestSendNowStopsOnlyAnAgentAndChargesNothing(t *testing.T) {
	card := newAgentCard(t, nil).start().do(SendNow("use tabs")).wantEvents(EventCommented, EventReclaimed)
	card.do(SendNow("and spaces")).wantEvents(EventCommented)
	card.do(Close(answered(Exit{Ending: Stopped}))).wantStatus(Ready)
	if task := card.Task; !task.KeepsSlot || task.Failures+task.LostRuns != 0 || card.lastRun().Outcome != Reclaimed {
		t.Errorf("the card is %+v", task.State)
	}
	if card.wantToResume(1).Task.KeepsSlot {
		t.Error("it still goes before other cards")
	}

	wantError(t, card.try(SendNow(" ")), fault.Invalid, "body")
	wantError(t, cardIn(t, Running).try(SendNow("x")), fault.Conflict, "its worker is a script")
	for _, status := range []Status{Blocked, Review, Done} {
		wantError(t, cardIn(t, status).try(SendNow("x")), fault.Conflict, "no agent is at work on it")
	}
}
