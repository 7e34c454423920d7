package task

import (
	"fmt"
	"testing"

	"andon/internal/fault"
)

func TestWhichBlocksShareACause(t *testing.T) {
	for name, c := range map[string]struct {
		block  func(*testCard)
		shared bool
	}{
		"giving up":           {func(card *testCard) { card.run(crash).run(crash) }, true},
		"a worker's block":    {func(card *testCard) { card.blockByWorker("No access", Capability) }, true},
		"a worker's question": {func(card *testCard) { card.blockByWorker("Refund it?", NeedsInput) }, false},
		"a person's question": {func(card *testCard) { card.do(Block("Refund it?", NeedsInput)) }, false},
		"a person's stop":     {func(card *testCard) { card.start().do(Block("stop", ""), Close(success)) }, false},
		"created blocked": {
			func(card *testCard) {
				card.do(Create(card.Task.ID, Draft{Settings: card.Task.Settings, Status: Blocked}, nil))
			},
			false,
		},
	} {
		first, second := newTestCard(t, Draft{}), newTestCard(t, Draft{})
		second.Task.ID = "t_00000002"
		c.block(first)
		c.block(second)
		a, b := first.wantStatus(Blocked).Task.Block.Cause, second.wantStatus(Blocked).Task.Block.Cause
		if a == "" || (a == b) != c.shared {
			t.Errorf("%s gives the causes %q and %q", name, a, b)
		}
	}
}

func TestAQuestionNeedsAnAnswer(t *testing.T) {
	card := newTestCard(t, Draft{}).do(AddComment("before it was asked"))
	card.start().do(ByWorker(AddComment("the worker's own")), ByWorker(ReportBlock("Red or blue?", NeedsInput)))
	card.do(Close(success))
	for _, release := range []Action{Unblock(" "), Promote(""), Retry{}.Action(card.Task)} {
		wantError(t, card.try(release), fault.Invalid, "needs an answer: Red or blue?")
	}
	card.do(AddComment("blue"), Unblock("")).wantStatus(Ready)

	card.blockByWorker("Light or dark?", NeedsInput)
	wantError(t, card.try(Unblock("")), fault.Invalid, "needs an answer: Light or dark?")
	card.do(Retry{Note: "dark"}.Action(card.Task)).wantStatus(Ready)
	if card.Task.TrialCause != "" {
		t.Error("a question is on trial")
	}
}

func TestOnlyTheSameQuestionIsALoop(t *testing.T) {
	card := newTestCard(t, Draft{})
	for _, order := range []int{10482211, 10497730, 10499999, 10482211} {
		card.blockByWorker(fmt.Sprintf("Refund order %d in full?", order), NeedsInput).wantStatus(Blocked)
		card.do(Unblock("yes"))
	}
	card.blockByWorker("refund order  10482211 in full?", NeedsInput).wantStatus(Triage)
}

func TestAPersonsStopIsNeverALoop(t *testing.T) {
	card := newTestCard(t, Draft{})
	for range 2 * maxBlocks {
		card.do(Block("not now", "")).wantStatus(Blocked).do(Unblock(""))
	}
	card.blockByWorker("not now", "").wantStatus(Blocked)
}
