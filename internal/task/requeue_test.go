package task

import (
	"strings"
	"testing"

	"andon/internal/fault"
)

func TestACardIsNotApprovedWithoutAProfileThatSaysWhetherItLands(t *testing.T) {
	card := newCodingCard(t, reviewedAndMerged).work(leaving("c1"))
	delete(card.Policy.Profiles, "agent")
	for _, approve := range []Action{Approve("", false), Approve("", true), Complete(Handoff{}, false)} {
		wantError(t, card.try(approve), fault.Conflict, "it has no profile that says whether it lands")
	}
	card.do(Complete(Handoff{}, true)).wantAt(StageReview, Done)
}

func TestReassigningACardDoesNotLandItWithoutItsCheck(t *testing.T) {
	approved := func() *testCard {
		card := newCodingCard(t, reviewedAndMerged).work(leaving("c1")).do(Approve("", false))
		checked := card.Policy.Profiles["agent"]
		checked.Check = []string{"make", "test"}
		card.Policy.Profiles["agent"], card.Policy.Profiles["twin"] = checked, checked
		return card
	}
	onlyMerged := leaving("c2")
	onlyMerged.Committed.AsApproved = true
	approved().do(Assign("twin")).wantAt(StageLand, Ready)
	approved().do(Assign("critic")).wantAt(StageReview, Review)
	wantError(t, approved().start().try(Assign("critic")), fault.Conflict, "let the landing finish")
	sentBack := approved().run(failsWhenMerged).do(Assign("critic")).work(onlyMerged).wantAt(StageReview, Review)

	renamed := approved()
	delete(renamed.Policy.Profiles, "agent")
	renamed.do(Assign("critic")).wantAt(StageReview, Review)

	card := approved().do(Block("Not yet", ""), Assign("critic")).wantAt(StageReview, Blocked)
	card.do(Unblock("")).wantAt(StageReview, Review)
	for _, warning := range []string{card.Task.WorkWarning(), sentBack.Task.WorkWarning()} {
		if !strings.Contains(warning, "the check of another profile") {
			t.Errorf("the review says %q", warning)
		}
	}
}

func TestWorkOfWhichSomeWasLeftOutLandsOnlyAfterAPersonsReview(t *testing.T) {
	partial := leaving("c1")
	partial.Committed.Uncommitted = true
	newCodingCard(t, merged).work(partial).wantAt(StageReview, Review).do(Approve("", false)).wantAt(StageLand, Ready)
	newCodingCard(t, Delivery{Land: LandMerge, Reviewer: "critic"}).work(partial).wantAt(StageReview, Ready).
		review(ReportApproval("Good")).wantAt(StageReview, Review)

	parent := newCodingCard(t, Delivery{}).work(partial).wantAt(StageWork, Done)
	parent.do(LandBefore(newCodingCard(t, merged).work(leaving("c2")).Task)).wantAt(StageReview, Review)
}
