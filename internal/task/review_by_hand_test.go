package task

import (
	"strings"
	"testing"

	"andon/internal/fault"
)

// crashLeaving returns the exit of a worker that has failed after it did some work.
func crashLeaving(commit string) Exit {
	exit := crash
	exit.Committed = leaving(commit).Committed
	return exit
}

func TestWorkThatIsSentToReviewLandsOnlyAfterAPersonsApproval(t *testing.T) {
	card := newCodingCard(t, merged).run(crashLeaving("c1"))
	card.do(SendToReview(ReviewRequest{})).wantAt(StageReview, Review).wantEvents(EventKind(ReviewRequested))
	if warning := card.Task.WorkWarning(); !strings.Contains(warning, "before a worker had finished it") {
		t.Errorf("the warning is %q", warning)
	}
	card.do(Approve("", false)).wantAt(StageLand, Ready)
	if review := card.Task.Review; review.Approved != "c1" || review.ApprovedBy != "admin" {
		t.Errorf("the approval is %+v", review)
	}
}

func TestWorkThatIsSentToReviewPassesItsReviewerAndThenAPerson(t *testing.T) {
	delivery := merged
	delivery.Reviewer = "critic"
	card := newCodingCard(t, delivery).run(crashLeaving("c1"))
	wantError(t, card.try(SendToReview(ReviewRequest{Reviewer: "shell"})), fault.Invalid, "does not review")
	card.do(SendToReview(ReviewRequest{Reviewer: "Critic"})).wantAt(StageReview, Ready)
	wantError(t, card.try(SendToReview(ReviewRequest{})), fault.Conflict, "finished already")
	card.review(ReportApproval("Fine")).wantAt(StageReview, Review)
}

func TestACardIsNotSentToReviewIfItsApprovalCouldNotDeliverItsWork(t *testing.T) {
	force := SendToReview(ReviewRequest{Force: true})
	card := newCodingCard(t, merged)
	wantError(t, card.try(force), fault.Conflict, "no work to review")
	wantError(t, card.start().try(force), fault.Conflict, "not committed yet")
	card.do(Block("Enough", ""))
	card.Task.OpenRun = card.Run.ID
	wantError(t, card.try(force), fault.Conflict, "not committed yet")
	card.do(Close(crashLeaving("c1")))
	card.Task.Conflicts = []Conflict{textConflict}
	wantError(t, card.try(force), fault.Conflict, "conflict")
	card.Task.Conflicts, card.Task.OpenParents = nil, 1
	wantError(t, card.try(force), fault.Conflict, "waits for a parent")
}

func TestACardThatAsksForAPlanIsNotSentToReviewWithoutOne(t *testing.T) {
	card := newTestCard(t, Draft{Settings: Settings{Plan: true}})
	wantError(t, card.try(SendToReview(ReviewRequest{})), fault.Conflict, "asks for a plan")
}

func TestReassignRefusesACardWhoseStepWouldKeepItsWorker(t *testing.T) {
	whole := cardIn(t, Todo)
	whole.Task.Steps.StepCounts = StepCounts{Total: 2, Running: 1}
	for _, reclaim := range []bool{false, true} {
		wantError(t, whole.try(Reassign("shell", reclaim)), fault.Conflict, "1 step would go on running")
	}
}

func TestReopenReviewNeedsNoReasonAndLeavesApprovedWorkAlone(t *testing.T) {
	card := newCodingCard(t, reviewedAndMerged).work(leaving("c1"))
	card.do(ReopenReview(" ")).wantAt(StageWork, Ready).wantEvents(EventCommented, EventChangesRequested)
	card.work(leaving("c2")).do(Approve("", false))
	wantError(t, card.try(ReopenReview("")), fault.Conflict, "it is landing")
}

func TestReassignLetsALandingKeepItsCheck(t *testing.T) {
	card := newCodingCard(t, merged)
	profile := card.Policy.Profiles["agent"]
	profile.Check = []string{"make", "test"}
	card.Policy.Profiles["agent"] = profile
	exit := leaving("c1")
	exit.Check = &CheckResult{Passed: true}
	card.work(exit).wantAt(StageLand, Ready).start()
	wantError(t, card.try(Reassign("shell", true)), fault.Conflict, "would change its check")
}
