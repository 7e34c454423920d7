package task

import (
	"testing"
	"time"

	"andon/internal/fault"
)

func TestConflictsAndFailedChecksSendACardBackThreeTimesAtNoCharge(t *testing.T) {
	card := newCodingCard(t, merged).do(edit(func(s *Settings) { s.AtMostOnce, s.MaxRetries = true, 1 }))
	for _, exit := range []Exit{markedConflict, failsWhenMerged, markedConflict} {
		card.work(leaving("c1")).run(exit).wantAt(StageWork, Ready)
		if card.Task.Failures != 0 || card.Guard.FuseCards != nil || card.Task.LastError == "" {
			t.Fatalf("got %+v and %+v", card.Task.State, card.Guard)
		}
	}
	card.work(leaving("c1"))
	if job, _ := card.Policy.GitJobFor(History{Card: Card{Task: card.Task}}); job.MarkConflicts {
		t.Error("a fourth conflict would be committed for the worker")
	}
	card.run(failsWhenMerged).wantAt(StageLand, Blocked)
	card.do(Unblock("")).wantAt(StageLand, Ready).run(failsWhenMerged).wantAt(StageWork, Ready)
}

func TestAScriptIsNotSentBack(t *testing.T) {
	card := newCodingCard(t, merged)
	card.Policy.Profiles["agent"] = Profile{Completion: CompleteByExit, Delivery: merged}
	card.run(leaving("c1")).run(failsWhenMerged).wantAt(StageLand, Blocked)
	card.do(RequestChanges("Try again")).wantAt(StageWork, Ready)
}

func TestAPersonChoosesASideWhereAWorkerCannot(t *testing.T) {
	conflicts := []Conflict{{Path: "logo.png", With: "main"}, textConflict}
	card := newCodingCard(t, merged).work(leaving("c1"))
	wantError(t, card.try(Resolve(nil)), fault.Conflict, "stopped on a conflict")
	card.run(byGit(GitResult{Outcome: Conflicted, Conflicts: conflicts})).wantAt(StageLand, Blocked)
	if got := card.Task.Block.Reason; got != "it conflicts with main in logo.png, cart.py" {
		t.Errorf("the reason is %q", got)
	}
	for want, choices := range map[string]map[string]Side{
		"at least one file":             nil,
		`"logo.png" needs a choice too`: {"cart.py": CardSide},
		`"menu.py" has no conflict`:     {"logo.png": CardSide, "menu.py": CardSide},
		"card or base":                  {"logo.png": "both"},
	} {
		wantError(t, card.try(Resolve(choices)), fault.Invalid, want)
	}
	card.do(Resolve(map[string]Side{"logo.png": BaseSide})).wantAt(StageLand, Ready).wantEvents(EventResolved)
	if got := card.Task.Conflicts; got[0].Keep != BaseSide || got[1].Keep != "" || conflicts[0].Keep != "" {
		t.Errorf("got %+v", got)
	}
}

func TestALandingsFailuresStopOnlyTheLanding(t *testing.T) {
	failed := byGit(GitResult{Outcome: LandFailed, Reason: "there is no branch main"})
	card := newCodingCard(t, merged).do(edit(func(s *Settings) { s.AtMostOnce = true })).work(leaving("c1"))
	card.run(Exit{Ending: KeeperLost}).run(failed).wantAt(StageLand, Ready).run(failed).wantAt(StageLand, Blocked)
	if card.Guard.FuseCards != nil || card.Task.Block.Reason != "could not land: there is no branch main" {
		t.Errorf("got %+v and %+v", card.Task.Block, card.Guard)
	}
}

func TestALandingWaitsForItsBaseAndForPeopleButNotForItsProfile(t *testing.T) {
	card := newCodingCard(t, merged).work(leaving("c1"))
	card.Policy.MaxPerProfile = 1
	base := BaseID(card.Task.Queue)
	guard := func(g Guard) Load { return Load{Guards: map[string]Guard{"agent": g}} }
	trouble := func(kind TroubleKind) Load {
		return Load{Bases: map[BaseID]Base{base: {Trouble: BaseTrouble{Kind: kind}}}}
	}
	for name, c := range map[string]struct {
		load Load
		want WaitReason
	}{
		"halted":                   {guard(Guard{Halt: HaltFuse}), ""},
		"held":                     {guard(Guard{HeldUntil: epoch.Add(time.Hour)}), ""},
		"busy":                     {busy("agent", 1), ""},
		"another base is landing":  {Load{Slots: []Slot{{Profile: "agent", Base: "b_other"}}}, ""},
		"the base is broken":       {trouble(BaseFailsCheck), ""},
		"paused":                   {guard(Guard{PausedBy: "admin"}), WaitProfilePaused},
		"the board is full":        {busy("other", 4), WaitLandingQueue},
		"its base is landing":      {Load{Slots: []Slot{{Profile: "other", Base: base}}}, WaitLandingQueue},
		"a checkout is in the way": {trouble(CheckoutInTheWay), WaitLandingQueue},
	} {
		var got WaitReason
		if waiting := card.Policy.WhyWaiting(card.Task, Ref{}, c.load, epoch); waiting != nil {
			got = waiting.Reason
		}
		if got != c.want {
			t.Errorf("%s: it waits for %q, want %q", name, got, c.want)
		}
	}
	landing := Load{Slots: []Slot{{Profile: "agent", Base: base}}}
	if waiting := card.Policy.WhyProfileWaits("agent", landing, epoch); waiting != nil {
		t.Errorf("a landing has taken the profile's slot: %s", waiting.Detail)
	}
}

func TestALandingThatWasStoppedTooLateIsRecorded(t *testing.T) {
	card := newCodingCard(t, merged).work(leaving("c1")).start().do(Block("Wait", ""), Close(landed))
	if card.wantStatus(Blocked); card.lastRun().Outcome != Landed || card.Task.Landing.Commit != "m1" {
		t.Errorf("got %+v", card.Task.Landing)
	}
}

func TestLandTakesADoneCardWhateverItsProfileSays(t *testing.T) {
	wantError(t, cardIn(t, Done).try(Land), fault.Conflict, "done in a worktree")
	wantError(t, newCodingCard(t, Delivery{}).try(Land), fault.Conflict, "land takes a card that is done")

	card := newCodingCard(t, Delivery{}).work(leaving("c1")).do(Land).wantAt(StageLand, Ready)
	card.do(Land).wantEvents()
	wantError(t, card.try(edit(func(s *Settings) { s.Base = "next" })), fault.Conflict, "while it is landing")
	// The person asked for this work to land, and has not seen what the worker makes of the conflict.
	card.run(markedConflict).work(leaving("c2")).wantAt(StageReview, Review)
	card.do(Approve("", false)).run(landed).do(Land).wantAt(StageLand, Done).wantEvents()

	card = newCodingCard(t, Delivery{Review: ReviewAlways}).work(leaving("c1"))
	card.do(edit(func(s *Settings) { s.Base = "next" }))
	wantError(t, card.try(Approve("", true)), fault.Conflict, `its work was done on "main"`)
	card.do(edit(func(s *Settings) { s.Base = "" }), Approve("", true)).wantAt(StageLand, Ready)
}

func TestAParentLandsFirstOnlyAsItWasWhenItsChildWasApproved(t *testing.T) {
	child := newCodingCard(t, reviewedAndMerged).work(leaving("c2")).do(Approve("", false)).Task
	parent := newCodingCard(t, Delivery{}).work(leaving("c1"))
	if !parent.Policy.MustLandFirst(parent.Task, child) {
		t.Fatal("an unlanded parent need not land first")
	}
	parent.do(LandBefore(child)).wantAt(StageLand, Ready).run(landed)
	if parent.Policy.MustLandFirst(parent.Task, child) {
		t.Error("a landed parent must land again")
	}
	parent.Now = epoch.Add(time.Hour)
	parent.do(Reopen).work(leaving("c3")).do(LandBefore(child)).wantAt(StageReview, Review)
	parent.do(Approve("", false)).wantAt(StageLand, Ready)
}

func TestAnApprovalCoversOnlyTheWorkOfAParentThatTheChildWasBuiltOn(t *testing.T) {
	built := leaving("c2")
	built.Committed.Parents = map[ID]string{newCodingCard(t, Delivery{}).Task.ID: "taken"}
	for _, child := range []*testCard{
		newCodingCard(t, reviewedAndMerged).work(built).do(Approve("", false)),
		newCodingCard(t, merged).work(built),
	} {
		parentAt := func(commit string) *testCard {
			exit := leaving(commit)
			exit.Committed.Files = 1
			return newCodingCard(t, Delivery{}).work(exit)
		}
		parentAt("taken").do(LandBefore(child.Task)).wantAt(StageLand, Ready)
		parentAt("redone").do(LandBefore(child.Task)).wantAt(StageReview, Review)
	}
}

func TestACardFollowsOnlyItsOwnPullRequest(t *testing.T) {
	pushed := func(number int) Exit {
		return byGit(GitResult{Outcome: Pushed, PullRequest: PullRequest{Pushed: "c1", Number: number}})
	}
	card := newCodingCard(t, Delivery{Land: LandPR}).work(leaving("c1")).run(pushed(7)).wantAt(StageLand, Ready)
	wantError(t, card.try(Claim(Load{}, 9, "")), fault.Conflict, "waits for pull request #7")
	card.do(PullRequestClosed(7)).wantAt(StageLand, Blocked).do(PullRequestMerged(7, "main", "m0")).wantEvents()
	card.do(Unblock("")).run(pushed(8)).do(PullRequestClosed(7)).wantEvents()
	card.do(PullRequestMerged(8, "main", "m1")).wantAt(StageLand, Done)
	card.do(PullRequestMerged(8, "main", "m1")).wantEvents()
}

func TestAForgeThatIsDownIsRetriedForEverAndReportedOnceItLasts(t *testing.T) {
	down := BaseUpdate{ID: "b_1", Trouble: &BaseTrouble{Kind: ForgeIsDown}}
	var base Base
	now := epoch
	for holds := 1; holds <= forgeHoldsBeforeAlarm; holds++ {
		base, _ = base.Updated(down, now, 0.5)
		base, _ = base.Updated(down, now, 0.5)
		if base.Holds != holds || !base.Stopped(now) || base.NeedsPerson() != (holds == forgeHoldsBeforeAlarm) {
			t.Fatalf("after %d outages the base is %+v", holds, base)
		}
		now = base.HeldUntil
	}
	if !base.HoldIsOver(now) || base.Stopped(now) {
		t.Errorf("it is not tried again: %+v", base)
	}
	down.Trouble.RetryAt = now.Add(20 * time.Minute)
	if base, _ = base.Updated(down, now, 0.5); !base.HeldUntil.Equal(down.Trouble.RetryAt) {
		t.Errorf("it ignores the forge's own time: %+v", base)
	}
	if _, hasTrouble := base.Updated(BaseUpdate{ID: "b_1"}, now, 0.5); hasTrouble {
		t.Error("an answer does not end the outage")
	}
}

func TestALandingThatWasStoppedCannotWidenWhatWasApproved(t *testing.T) {
	carrying := leaving("c1")
	carrying.Committed.Carried = []string{"parent"}
	needsReview := leaving("c1")
	needsReview.Git = &GitResult{Outcome: ReviewRequested, Reason: "it would also land its parent's work"}
	card := newCodingCard(t, reviewedAndMerged).work(carrying).do(Approve("", false))
	card.start().do(Reclaim, Close(needsReview)).wantAt(StageLand, Ready)
	if job, _ := card.Policy.GitJobFor(History{Card: Card{Task: card.Task}}); len(job.Previous.Carried) == 0 {
		t.Error("the next landing would take the parent's work for approved")
	}
}

func TestACardKeepsItsChangesOnceItIsToLand(t *testing.T) {
	card := newCodingCard(t, Delivery{}).work(leaving("c1"))
	card.do(Reopen, edit(func(s *Settings) { s.Workspace = Workspace{Kind: Scratch} })).start()
	card.do(ByWorker(ReportComplete(Handoff{Summary: "Did it"})), Complete(Handoff{}, false), Land, Close(success))
	if card.wantAt(StageLand, Ready).Task.Changes == nil {
		t.Error("it is to land, and has nothing that could")
	}
}

func TestWorkLandsEvenIfItsWorkspaceIsEditedWhileItRuns(t *testing.T) {
	card := newCodingCard(t, merged).start().do(edit(func(s *Settings) { s.Workspace = Workspace{Kind: Scratch} }))
	card.do(ByWorker(ReportComplete(Handoff{Summary: "Did it"})), Close(leaving("c1"))).wantAt(StageLand, Ready)
}

func TestAnApprovalDoesNotCoverAParentThatIsLinkedAfterIt(t *testing.T) {
	parent := newCodingCard(t, Delivery{}).work(leaving("c1"))
	parent.Task.ID = "t_0000000a"
	child := newCodingCard(t, reviewedAndMerged).work(leaving("c2")).do(Approve("", false))
	wantError(t, child.try(Link(parent.Task, LinkState{})), fault.Conflict, "would land with it")
	child.do(Link(parent.do(Land).run(landed).Task, LinkState{}))
}

func TestAForgesTroubleDoesNotStopTheCardsThatAreMergedLocally(t *testing.T) {
	local := newCodingCard(t, merged).work(leaving("c1"))
	remote := newCodingCard(t, Delivery{Land: LandPR})
	refusal := BaseTrouble{Kind: ForgeRefuses, Repository: "/srv/shop/.git", Branch: "main"}
	troubled := remote.run(byGit(GitResult{Outcome: Deferred, Trouble: refusal})).BaseUpdate.ID
	remote.do(StopWaitingForBase).work(leaving("c2"))
	if BaseID(remote.Task.Queue) != troubled || BaseID(local.Task.Queue) == troubled {
		t.Errorf("%s has trouble, and the cards wait for %s and %s", troubled, remote.Task.Queue, local.Task.Queue)
	}
}

func TestACardStopsWaitingForAForgeThatItNoLongerNeeds(t *testing.T) {
	card := newCodingCard(t, Delivery{Land: LandPR})
	card.run(byGit(GitResult{Outcome: Deferred, Trouble: BaseTrouble{Kind: ForgeRefuses}}))
	card.do(Assign("shell")).run(leaving("c1")).wantAt(StageWork, Done)
}
