package task

import (
	"slices"
	"testing"

	"andon/internal/fault"
)

// newCodingCard returns a card in a worktree, whose profile has the given delivery settings.
func newCodingCard(t *testing.T, delivery Delivery) *testCard {
	t.Helper()
	card := newTestCard(t, Draft{Settings: Settings{Workspace: Workspace{Kind: Worktree, Path: "/srv/shop"}}})
	card.Policy.Profiles["agent"] = Profile{Completion: CompleteByTools, SharedBreaker: true, Delivery: delivery}
	card.Policy.Profiles["critic"] = Profile{Completion: CompleteByTools, SharedBreaker: true}
	return card
}

var (
	reviewedAndMerged = Delivery{Review: ReviewAlways, Land: LandMerge}
	merged            = Delivery{Review: ReviewAsked, Land: LandMerge}
)

// leaving returns the exit of a worker whose work is at a commit.
func leaving(commit string) Exit {
	exit := success
	exit.Committed.WorktreeChanges = &WorktreeChanges{
		Commit: commit, Location: Location{Repository: "/srv/shop/.git"}, BaseBranch: "main",
	}
	return exit
}

func byGit(result GitResult) Exit {
	result.Base = "main"
	return Exit{Ending: Exited, Git: &result}
}

var (
	landed          = byGit(GitResult{Outcome: Landed, Commit: "m1"})
	textConflict    = Conflict{Path: "cart.py", With: "main", HasMarkers: true}
	markedConflict  = byGit(GitResult{Outcome: Conflicted, Conflicts: []Conflict{textConflict}, Marked: true})
	failsWhenMerged = byGit(GitResult{Outcome: CheckFailed, Check: &CheckResult{Error: "exit 1: FAIL"}})
)

// work has the card's worker complete it.
func (card *testCard) work(exit Exit) *testCard {
	card.t.Helper()
	return card.start().do(ByWorker(ReportComplete(Handoff{Summary: "Did it"})), Close(exit))
}

func (card *testCard) review(verdict Action) *testCard {
	card.t.Helper()
	return card.start().do(ByWorker(verdict), Close(success))
}

func (card *testCard) wantAt(stage Stage, status Status) *testCard {
	card.t.Helper()
	if card.Task.Stage != stage {
		card.t.Fatalf("the card is at the stage %s, want %s", card.Task.Stage, stage)
	}
	if card.Task.Finished() != (status == Done) {
		card.t.Fatalf("the card is %s, and finished is %t", card.Task.Status, card.Task.Finished())
	}
	return card.wantStatus(status)
}

func TestFinishedWorkGoesToTheNextStageThatApplies(t *testing.T) {
	for name, c := range map[string]struct {
		delivery Delivery
		verdict  func(Handoff) Action
		stage    Stage
		status   Status
	}{
		"no other stage":             {Delivery{}, ReportComplete, StageWork, Done},
		"the worker asks":            {Delivery{}, RequestReview, StageReview, Review},
		"always reviewed":            {Delivery{Review: ReviewAlways}, ReportComplete, StageReview, Review},
		"lands unreviewed":           {merged, ReportComplete, StageLand, Ready},
		"lands, but the worker asks": {merged, RequestReview, StageReview, Review},
		"a reviewer comes first":     {Delivery{Reviewer: "critic"}, RequestReview, StageReview, Ready},
	} {
		t.Run(name, func(t *testing.T) {
			card := newCodingCard(t, c.delivery).start()
			card.do(ByWorker(c.verdict(Handoff{Summary: "Did it"})), Close(leaving("c1"))).wantAt(c.stage, c.status)
		})
	}
}

func TestACardThatLandsIsDoneOnlyOnceItHas(t *testing.T) {
	card := newCodingCard(t, reviewedAndMerged).work(leaving("c1"))
	card.do(Approve("", false)).wantAt(StageLand, Ready).wantEvents(EventApproved)
	if view := card.Policy.NewCard(card.Task, nil, Ref{}, Load{}, epoch); view.Waiting.Reason != WaitLandingQueue ||
		view.Label() != "Landing" || view.Review.Approved != "c1" {
		t.Errorf("it is shown as %+v", view)
	}
	wantError(t, card.try(Approve("", false)), fault.Conflict, "it is landing")
	card.run(landed).wantAt(StageLand, Done).wantEvents(EventKind(Landed))
	if card.Task.Landing.Commit != "m1" || card.Task.Summary != "Did it" || !card.BaseUpdate.Moved {
		t.Errorf("got %+v", card.Task.State)
	}
}

func TestWorkThatIsNotOnItsBranchDoesNotSucceed(t *testing.T) {
	uncommitted := success
	uncommitted.Committed.Error = "the disk is read-only"
	lost := success
	lost.Committed.NoWorktree = true
	withMarkers := leaving("c1")
	withMarkers.Committed.Markers = []string{"cart.py"}
	for want, exit := range map[string]Exit{
		"its work could not be committed: the disk is read-only": uncommitted,
		"its work could not be committed: its worktree is gone":  lost,
		"the check failed: conflict markers remain in cart.py":   withMarkers,
	} {
		card := newCodingCard(t, Delivery{}).work(exit).wantAt(StageWork, Ready)
		if run := card.lastRun(); run.Error != want || card.Task.Failures != 1 {
			t.Errorf("the run %s with %q, want %q", run.Outcome, run.Error, want)
		}
	}
}

func TestWorkThatChangesAfterItsApprovalIsReviewedAgain(t *testing.T) {
	approvedAndSentBack := func() *testCard {
		card := newCodingCard(t, merged).start()
		card.do(ByWorker(RequestReview(Handoff{Summary: "Look"})), Close(leaving("c1")), Approve("", false))
		return card.run(failsWhenMerged).wantAt(StageWork, Ready)
	}
	card := approvedAndSentBack().work(leaving("c2")).wantAt(StageReview, Review)
	if r := card.Task.Review; r.Approved != "" || r.Seen != "c1" {
		t.Errorf("got %+v", r)
	}

	onlyMerged := leaving("c2")
	onlyMerged.Committed.AsApproved = true
	approvedAndSentBack().work(onlyMerged).wantAt(StageLand, Ready)
	// On another base, the same commit is another change.
	approvedAndSentBack().do(edit(func(s *Settings) { s.Base = "next" })).work(onlyMerged).wantAt(StageReview, Review)

	editedByHand := leaving("c3")
	editedByHand.Git = &GitResult{Outcome: ReviewRequested, Reason: "its branch has moved"}
	card.do(Approve("", false)).run(editedByHand).wantAt(StageReview, Review)
	if card.Task.Changes.Commit != "c3" || card.Task.WorkWarning() != "its branch has moved" {
		t.Errorf("got %+v", card.Task.State)
	}
	if warning := card.do(Approve("", false)).run(landed).Task.WorkWarning(); warning != "" {
		t.Errorf("it has landed, and still warns that %s", warning)
	}
}

func TestAReviewerGetsThreeRoundsAndThenAPersonDecides(t *testing.T) {
	card := newCodingCard(t, Delivery{Reviewer: "critic", Land: LandMerge})
	comment := LineComment{Line: LineRef{Path: "cart.py", Number: 3, Quote: "x = 1"}, Body: "Why?"}
	for range maxReviewRounds - 1 {
		card.work(leaving("c1")).start().do(ByWorker(ReportChanges("", comment)))
		if got := card.Comments; len(got) != 1 || got[0].Author != "critic" || got[0].Line != comment.Line {
			t.Fatalf("the comments are %+v", got)
		}
		card.do(Close(success)).wantAt(StageWork, Ready)
	}
	card.work(leaving("c2")).review(ReportChanges("Still wrong")).wantAt(StageReview, Review)

	card.do(RequestChanges("Do as it says")).work(leaving("c3")).review(ReportChanges("No")).wantAt(StageWork, Ready)
	card.work(leaving("c4")).review(ReportApproval("Good")).wantAt(StageLand, Ready)
}

func TestAReviewerCannotCancelAPersonsReview(t *testing.T) {
	card := newCodingCard(t, Delivery{Reviewer: "critic", Review: ReviewAlways})
	card.work(leaving("c1")).review(ReportApproval("Good")).wantAt(StageReview, Review)

	card = newCodingCard(t, Delivery{Reviewer: "critic"}).start()
	card.do(ByWorker(RequestReview(Handoff{Summary: "Risky"})), Close(leaving("c1"))).review(ReportChanges("No"))
	card.work(leaving("c2")).review(ReportApproval("Good")).wantAt(StageReview, Review)
}

func TestAReviewersFailuresAreItsOwn(t *testing.T) {
	card := newCodingCard(t, Delivery{Reviewer: "critic"}).run(crash)
	card.do(edit(func(s *Settings) { s.AtMostOnce = true })).work(leaving("c1"))
	card.run(crash).wantAt(StageReview, Ready)
	if run := card.lastRun(); run.Profile != "critic" || run.HasCheck {
		t.Errorf("got %+v", run)
	}
	card.run(success).wantAt(StageReview, Blocked)
	if got := card.Task.Headline(); got != "Could not be reviewed" || card.Task.Summary != "Did it" {
		t.Errorf("the headline is %q, and the summary %q", got, card.Task.Summary)
	}
	card.Policy.Profiles["agent"] = Profile{}
	card.do(Unblock("")).wantAt(StageReview, Review)
}

func TestEachStageHasItsOwnVerdicts(t *testing.T) {
	card := newCodingCard(t, Delivery{Reviewer: "critic", Land: LandMerge}).start()
	wantError(t, card.try(ByWorker(ReportApproval("Mine is good"))), fault.Forbidden, "only a reviewer")
	card.do(ByWorker(ReportComplete(Handoff{Summary: "Did it"})), Close(leaving("c1"))).start()
	wantError(t, card.try(ByWorker(ReportComplete(Handoff{Summary: "Done"}))), fault.Forbidden, "is a review")
	wantError(t, card.try(ByWorker(AuthorizeChild(&Draft{}, 0))), fault.Forbidden, "is a review")
	card.do(ByWorker(ReportApproval("Good")), Close(success)).start()
	wantError(t, card.try(ByWorker(ReportBlock("The check says so", ""))), fault.Unauthorized, "no longer works")
}

func TestCompleteSkipsALandingOnlyWhenToldTo(t *testing.T) {
	inReview := func() *testCard { return newCodingCard(t, reviewedAndMerged).work(leaving("c1")) }
	inReview().do(Complete(Handoff{}, false)).wantAt(StageLand, Ready)
	inReview().do(Complete(Handoff{}, true)).wantStatus(Done)
	for _, card := range []*testCard{newCodingCard(t, merged), inReview().do(Approve("", false))} {
		wantError(t, card.try(Complete(Handoff{}, false)), fault.Conflict, "--no-land")
		if card.do(Complete(Handoff{}, true)).wantStatus(Done).Task.Landing.Landed {
			t.Error("it counts as landed")
		}
	}
}

func TestReopeningClearsTheApprovalAndTheLanding(t *testing.T) {
	pushed := byGit(GitResult{Outcome: Pushed, PullRequest: PullRequest{Pushed: "c1", Number: 7}})
	card := newCodingCard(t, Delivery{Land: LandPR}).work(leaving("c1")).run(failsWhenMerged).work(leaving("c1"))
	card.run(pushed).do(PullRequestMerged(7, "main", "m1"), Reopen).wantAt(StageWork, Ready)
	onlyTheLease := Landing{PullRequest: PullRequest{Pushed: "c1"}}
	if card.Task.Review != (ReviewState{}) || card.Task.Landing != onlyTheLease || card.Task.Queue != "" {
		t.Errorf("got %+v", card.Task.State)
	}
}

func TestAWarningStaysUntilTheCardIsWorkedOnAgain(t *testing.T) {
	exit := leaving("c1")
	exit.Committed.LeftOut = ".env was not committed"
	card := newCodingCard(t, reviewedAndMerged).work(exit).do(Approve("", false)).run(landed)
	warnings := func() []string { return Card{Task: card.Task}.Warnings() }
	if !slices.Equal(warnings(), []string{exit.Committed.LeftOut}) {
		t.Errorf("got %q", warnings())
	}
	if card.do(Reopen); len(warnings()) != 0 {
		t.Errorf("got %q", warnings())
	}
}

func TestAReviewerDoesNotRepeatWorkThatMustRunAtMostOnce(t *testing.T) {
	card := newCodingCard(t, Delivery{Reviewer: "critic"}).do(edit(func(s *Settings) { s.AtMostOnce = true }))
	card.work(leaving("c1")).review(ReportChanges("No")).wantAt(StageReview, Review)
}

func TestACardThatIsReassignedLeavesItsOldReviewersQueue(t *testing.T) {
	card := newCodingCard(t, Delivery{Reviewer: "critic"}).work(leaving("c1"))
	card.do(Assign("shell")).wantAt(StageReview, Review)
}
