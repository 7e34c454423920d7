package task

import (
	"testing"

	"andon/internal/fault"
)

func TestAQueuedCardIsReadyExactlyWhenItsParentsHaveFinished(t *testing.T) {
	open := Task{ID: "t_0000000a"}
	done := Task{ID: "t_0000000a", State: State{CompletedAt: epoch}}
	card := newTestCard(t, Draft{})
	card.do(Link(done, LinkState{})).wantStatus(Ready)
	card.do(ParentChanged(done, open)).wantStatus(Todo)
	card.do(Link(Task{ID: "t_0000000b"}, LinkState{ParentCount: 1})).wantStatus(Todo)
	card.do(ParentChanged(open, done)).wantStatus(Todo).wantEvents()
	card.do(Block("hold", ""), Unblock("")).wantStatus(Todo)
	card.do(Unlink(Task{ID: "t_0000000b"}, LinkState{Linked: true}))
	card.wantStatus(Ready).wantEvents(EventUnlinked, EventPromoted)
}

func TestAFinishedParentDoesNotReleaseACardThatNeedsAPerson(t *testing.T) {
	open := Task{ID: "t_0000000a"}
	done := Task{ID: "t_0000000a", State: State{CompletedAt: epoch}}
	for _, status := range []Status{Blocked, Triage, Review} {
		cardIn(t, status).do(Link(open, LinkState{}), ParentChanged(open, done)).wantStatus(status)
	}
}

func TestOnlyACardThatWasDoneCountsAsFinishedOnceArchived(t *testing.T) {
	neverDone := cardIn(t, Ready).do(Archive)
	if neverDone.Task.Finished() {
		t.Error("an archived card that was never done releases its children")
	}
	card := cardIn(t, Done).do(Archive)
	if !card.Task.Finished() {
		t.Error("archiving a done card holds up its children")
	}
	card.do(Reopen)
	if card.Task.Finished() {
		t.Error("a reopened card releases its children")
	}
}

func TestInvalidLinksAreRefused(t *testing.T) {
	parent := Task{ID: "t_0000000a"}
	card := newTestCard(t, Draft{})
	wantError(t, card.try(Link(card.Task, LinkState{WouldCycle: true})), fault.Conflict, "cycle")
	wantError(t, card.try(Link(parent, LinkState{WouldCycle: true})), fault.Conflict, "cycle")
	wantError(t, card.try(Link(parent, LinkState{ParentCount: 1000})), fault.Invalid, "limit is 1000")
	wantError(t, card.try(Unlink(parent, LinkState{})), fault.NotFound, "not a parent")
	wantError(t, card.start().try(Link(parent, LinkState{})), fault.Conflict, "it is running")
	card.do(Link(Task{ID: "t_0000000b", State: State{CompletedAt: epoch}}, LinkState{})).wantStatus(Running)
	card.do(Link(parent, LinkState{Linked: true})).wantEvents()
}
