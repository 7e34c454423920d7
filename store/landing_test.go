package store

import (
	"slices"
	"testing"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/task"
)

// newCodingBoard returns a board on which the profile "coder" lands by itself, and "drafter" does not land.
func newCodingBoard(t *testing.T) board {
	b := newBoard(t)
	policy := task.DefaultPolicy()
	policy.MaxInProgress = 10
	shop := task.Workspace{Kind: task.Worktree, Path: "/srv/shop"}
	policy.Profiles = map[string]task.Profile{
		"coder":   {Completion: task.CompleteByExit, Workspace: shop, Delivery: task.Delivery{Land: task.LandMerge}},
		"drafter": {Completion: task.CompleteByExit, Workspace: shop},
		"junior":  {Completion: task.CompleteByExit, Workspace: shop, Delivery: task.Delivery{Reviewer: "critic"}},
		"critic":  {Completion: task.CompleteByTools, MaxInProgress: 1},
	}
	b.SetPolicy(policy)
	return b
}

// wantClaimsAt claims what may run, checks which cards those are and at which stage, and returns their runs.
func (b board) wantClaimsAt(stage task.Stage, want ...task.ID) []task.Run {
	b.t.Helper()
	var runs []task.Run
	var got []task.ID
	for _, claim := range must(b.Runs.Claim(b.t.Context()))(b.t).Runs {
		if claim.Run.Stage != stage {
			b.t.Fatalf("%s is claimed at the stage %s, want %s", claim.Task.Title, claim.Run.Stage, stage)
		}
		runs = append(runs, claim.Run)
		got = append(got, claim.Task.ID)
	}
	if !slices.Equal(got, want) {
		b.t.Fatalf("claimed %v, want %v", got, want)
	}
	return runs
}

// finishWork runs the work of some cards, on a base.
func (b board) finishWork(base string, ids ...task.ID) {
	b.t.Helper()
	shop := task.Location{Repository: "/srv/shop/.git"}
	changes := task.WorktreeChanges{Commit: "c1", Location: shop, BaseBranch: base}
	exit := task.Exit{Ending: task.Exited, Code: new(0), Committed: task.Committed{WorktreeChanges: &changes}}
	for _, run := range b.wantClaimsAt(task.StageWork, ids...) {
		must(b.Runs.Apply(b.t.Context(), run, task.Close(exit)))(b.t)
	}
}

// land claims the landing of one card, and of no other, and closes it with a result.
func (b board) land(id task.ID, result task.GitResult) {
	b.t.Helper()
	run := b.wantClaimsAt(task.StageLand, id)[0]
	b.wantClaimsAt(task.StageLand)
	must(b.Runs.Apply(b.t.Context(), run, task.Close(task.Exit{Ending: task.Exited, Git: &result})))(b.t)
}

var landed = task.GitResult{Outcome: task.Landed, Commit: "m1"}

func deferredBy(kind task.TroubleKind) task.GitResult {
	return task.GitResult{Outcome: task.Deferred, Trouble: task.BaseTrouble{Kind: kind, Branch: "main"}}
}

func (b board) baseItems() []health.Item {
	b.t.Helper()
	items := must(b.Attention(b.t.Context(), AttentionLimits{Items: 10, Cards: 10}))(b.t)
	if got := must(b.Overview(b.t.Context()))(b.t).AttentionItems; got != len(items) {
		b.t.Errorf("the overview counts %d items, want %d", got, len(items))
	}
	return slices.DeleteFunc(items, func(item health.Item) bool { return item.Type != health.Base })
}

func TestUnlandedParentsLandFirstAndOneAtATime(t *testing.T) {
	b := newCodingBoard(t)
	root := b.create(draft("root", "drafter"))
	left := b.create(draft("left", "drafter", root))
	right := b.create(draft("right", "drafter", root))
	join := b.create(draft("join", "coder", left, right))
	b.finishWork("main", root)
	b.finishWork("main", left, right)
	b.finishWork("main", join)
	for _, id := range []task.ID{root, left, right, join} {
		b.land(id, landed)
	}
	b.wantClaimsAt(task.StageLand)
}

func TestABrokenBaseHoldsOnlyTheCardsThatFailOnIt(t *testing.T) {
	b := newCodingBoard(t)
	first, second := b.create(draft("first", "coder")), b.create(draft("second", "coder"))
	fix := b.create(draft("fix", "coder"))
	b.finishWork("main", first, second, fix)
	b.land(first, deferredBy(task.BaseFailsCheck))
	b.land(second, deferredBy(task.BaseFailsCheck))
	if items := b.baseItems(); len(items) != 1 || items[0].Count != 3 {
		t.Fatalf("got %+v", items)
	}
	b.land(fix, landed)
	if items := b.baseItems(); len(items) != 0 {
		t.Fatalf("the row stays after the base has moved: %+v", items)
	}
	b.land(first, landed)
	b.land(second, landed)
}

func TestACheckoutInTheWayHoldsItsQueueAndNoOther(t *testing.T) {
	b := newCodingBoard(t)
	first, second := b.create(draft("first", "coder")), b.create(draft("second", "coder"))
	b.finishWork("main", first, second)
	b.land(first, deferredBy(task.CheckoutInTheWay))
	other := b.create(draft("other", "coder"))
	b.finishWork("next", other)
	b.land(other, landed)

	item := b.baseItems()[0]
	id := task.BaseID(item.Key)
	if _, err := b.Bases.Retry(t.Context(), id, "admin", "1"); fault.CodeOf(err) != fault.Conflict {
		t.Fatalf("a press on an older row got %v", err)
	}
	b.wantClaimsAt(task.StageLand)
	must(b.Bases.Retry(t.Context(), id, "admin", item.Seen))(t)
	b.land(first, landed)
}

func TestAPausedProfilesCardDoesNotHoldUpTheQueue(t *testing.T) {
	b := newCodingBoard(t)
	paused, other := b.create(draft("paused", "coder")), b.create(draft("other", "drafter"))
	b.finishWork("main", paused, other)
	must(b.Profiles.Apply(t.Context(), "coder", "admin", task.Pause))(t)
	b.apply(other, task.Land)
	b.land(other, landed)
	b.wantClaimsAt(task.StageLand)
}

func TestAnUnassignedCardWaitsToLandAndHoldsUpNoOther(t *testing.T) {
	b := newCodingBoard(t)
	unassigned, other := b.create(draft("unassigned", "coder")), b.create(draft("other", "coder"))
	b.finishWork("main", unassigned, other)
	b.apply(unassigned, task.Assign(""))
	b.land(other, landed)
	b.wantClaimsAt(task.StageLand)
	b.apply(unassigned, task.Assign("coder"))
	b.land(unassigned, landed)
}

func TestAReviewTakesItsReviewersSlot(t *testing.T) {
	b := newCodingBoard(t)
	first, second := b.create(draft("first", "junior")), b.create(draft("second", "junior"))
	b.finishWork("main", first, second)
	b.wantClaimsAt(task.StageReview, first)
	for _, status := range must(b.Profiles.List(t.Context()))(t) {
		want := 0
		if status.Profile == "critic" {
			want = 1
		}
		if status.Running != want || status.Ready != want {
			t.Errorf("%s has %d running and %d ready, want %d of each",
				status.Profile, status.Running, status.Ready, want)
		}
	}
}

func TestCardsDoNotWaitForAReviewerThatWasRemoved(t *testing.T) {
	b := newCodingBoard(t)
	must(b.Profiles.Apply(t.Context(), "critic", "admin", task.Pause))(t)
	id := b.create(draft("first", "junior"))
	b.finishWork("main", id)
	b.wantClaimsAt(task.StageReview)

	policy := *b.Policy()
	junior := policy.Profiles["junior"]
	junior.Reviewer = "drafter"
	policy.Profiles = map[string]task.Profile{"junior": junior, "drafter": policy.Profiles["drafter"]}
	b.SetPolicy(&policy)
	if run := b.wantClaimsAt(task.StageReview, id)[0]; run.Profile != "drafter" {
		t.Errorf("its reviewer is %s", run.Profile)
	}
}
