package web

import (
	"fmt"
	"strings"
	"testing"

	"andon/internal/task"
)

func TestDraftsAreTheirAuthorsAloneAndGoOutOnceWithRequestChanges(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	page, run := f.createReview("Round", patchOf("totals.py", "exact = sum(prices)", "return exact"))
	other := f.signedInAs(f.createToken("otto", "operator"))
	viewer := f.signedInAs(f.createToken("vera", "viewer"))

	f.addDraft(run, "line=8&body=first&request_id=a").want(303)
	f.addDraft(run, "line=8&body=first&request_id=a").want(303)
	f.addDraft(run, "line=7&old=on&body=Keep+this").want(303)
	f.addDraft(run, "line=7&body=dropped").want(303)
	f.addDraft(run, "line=9&body=my+words").want(422, "does not show line 9", "my words")
	f.addDraft(run, "line=8&body=+").want(422, "must not be empty")
	f.send("POST "+page+"/drafts/1", "body=Round+it").want(303)
	f.send("POST "+page+"/drafts/3/remove", "").want(303)
	other.addDraft(run, "line=8&body=Otto+says").want(303)
	other.send("POST "+page+"/drafts/1", "body=taken").want(409)
	other.send("POST "+page+"/drafts/1/remove", "").want(409)

	f.send("GET "+page, "").want(200, "Request changes (2 comments)", "Round it").wantNone("Otto says", "dropped")
	viewer.send("GET "+page, "").want(200, "exact").wantNone("Round it", "Otto says", "data-comments")
	if controls := viewer.controls(page); len(controls) > 0 {
		t.Errorf("a viewer is offered %q", controls)
	}

	form := f.hiddenFields(page, page+"/review")
	f.send("POST "+page+"/review", form).want(303)
	f.send("POST "+page+"/review", form).want(303)
	card := f.details(page)
	var got []string
	for _, c := range card.Comments {
		got = append(got, fmt.Sprint(c.Line, " ", c.Line.Old, " ", c.Line.Quote, ": ", c.Body))
	}
	const want = "totals.py:8 false return exact: Round it|totals.py:7 true before: Keep this"
	if strings.Join(got, "|") != want || card.Status != task.Ready {
		t.Errorf("the card is %s, with the comments %q", card.Status, got)
	}
	f.send("GET "+page, "").want(200).wantNone("not sent yet")
	viewer.send("GET "+page, "").want(200, "totals.py:7, before the change", `class="line-comment`)
	other.send("GET "+page, "").want(200, "1 comment of yours not sent yet")
}

func TestRequestChangesSendsNoDraftThatItsPageDidNotShow(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	page, run := f.createReview("Round", patchOf("a.py", "x"))
	form := f.hiddenFields(page, page+"/review")
	f.addDraft(run, "line=7&body=from+another+tab").want(303)
	f.send("POST "+page+"/review", form+"&reason=my+reason").want(409, "your comments have changed", "my reason")
	f.send("GET "+page, "").want(200, "Request changes (1 comment)", "data-confirm")
}

func TestADraftOnEarlierWorkGoesOutWithItsQuoteAndLeavesWithItsCard(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	page, first := f.createReview("Round", patchOf("a.py", "old code"))
	f.addDraft(first, "line=7&body=Still+wrong").want(303)
	f.api("POST "+page+"/request-changes", `{"reason": "Again"}`).want(200)
	second := f.finishWork(patchOf("a.py", "new code"))

	f.send("GET "+page, "").want(200, "on an earlier version", "old code").wantNone(`<div class="line-comment`)
	f.press(page, page+"/review", "").want(303)
	if last := f.details(page).Comments[1]; last.Body != "On a.py:7 in an earlier version:\n> old code\nStill wrong" {
		t.Errorf("the worker gets %+v", last)
	}

	f.addDraft(second, "line=7&body=Left+behind").want(303)
	f.api("POST "+page+"/archive", "").want(200)
	f.send("POST "+page+"/remove", "").want(200)
	if left := must(f.store.Drafts.List(t.Context(), second.TaskID, "admin"))(t); len(left) > 0 {
		t.Errorf("a removed card has left %+v", left)
	}
}

func TestOnlyWhoeverReviewedLastStartsWithTheChangesSince(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	page, _ := f.createReview("Round", patchOf("read.py", "x"))
	f.press(page, page+"/review", "reason=More").want(303)
	second := f.finishWork(patchOf("fresh.py", "y") + patchOf("read.py", "x"))
	f.storePatch(f.home.RunDir(second).SinceReview(), patchOf("fresh.py", "y"))

	mine := f.send("GET "+page, "").want(200, "Since your last review", "1 file, +1 −1").wantNone("read.py")
	f.send("GET "+mine.linkURL("All changes"), "").want(200, "2 files, +2 −2", "read.py")
	f.signedInAs(f.createToken("otto", "operator")).send("GET "+page, "").want(200, "Since the last review", "read.py")
}

func TestADecisionLeadsToTheNextReview(t *testing.T) {
	f := newReviewFixture(t, task.LandNone)
	var pages []string
	for _, title := range []string{"One", "Two", "Three"} {
		page, _ := f.createReview(title, patchOf("a.py", title))
		pages = append(pages, page)
	}
	f.send("GET "+pages[1], "").want(200, "Review 2 of 3", `href="`+pages[2]+`">Next`)
	for _, step := range [][2]int{{1, 2}, {2, 0}, {0, 0}} {
		page := pages[step[0]]
		next := f.press(page, page+"/review", "verb=approve").want(303).header.Get("Location")
		if next != pages[step[1]] || f.details(page).Status != task.Done {
			t.Errorf("approving card %d leads to %s, want card %d of %q", step[0], next, step[1], pages)
		}
	}
}

func TestACardLandsOnlyByAButtonThatSaysSo(t *testing.T) {
	f := newReviewFixture(t, task.LandNone)
	page, run := f.createReview("Round", patchOf("a.py", "x"))
	onlyApproves := f.hiddenFields(page, page+"/review") + "&verb=approve"
	f.setLand(task.LandMerge)
	f.send("POST "+page+"/review", onlyApproves).want(422, "now has land: merge")
	f.send("POST /tasks", "verb=complete&card="+string(run.TaskID)).want(422, "Its work should land")
	f.send("GET /attention", "").want(200, ">Review</a>").wantNone("Approve")
	f.send("GET /", "").want(200).wantNone("&#34;done&#34;:")

	f.conflicts = []string{"a.py"}
	f.send("GET "+page, "").want(200, "Approve and land", "conflicts with main in a.py").wantNone("Merges cleanly")
	f.press(page, page+"/review", "verb=approve").want(303)
	f.send("GET /", "").want(200, "Landing")
	f.finishLanding(task.GitResult{Outcome: task.Landed, Base: "main", Commit: "0123456789abcdef"})
	f.send("GET "+page, "").want(200, "Approved by admin", "Landed in main", "0123456789abcdef").
		wantNone("Land in main")
}

func TestACardThatWasCompletedWithoutLandingCanLandLater(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	page, _ := f.createReview("Round", patchOf("a.py", "x"))
	f.press(page, page+"/complete", "").want(303)
	f.send("GET "+page, "").want(200, "Not landed", ">Land in main</button>")
	f.press(page, page+"/land", "").want(303)
	if card := f.details(page); card.Label() != "Landing" {
		t.Errorf("the card is %s", card.Label())
	}
}

func TestACardNamesEveryAncestorThatWouldLandWithIt(t *testing.T) {
	f := newReviewFixture(t, task.LandNone)
	var parents []task.ID
	var page string
	for _, title := range []string{"Eldest", "Middle", "Youngest"} {
		settings := task.Settings{Title: title, Assignee: "coder"}
		page = "/tasks/" + f.createCard(task.Draft{Settings: settings, Parents: parents})
		parents = []task.ID{f.finishWork(patchOf("a.py", title)).TaskID}
		f.press(page, page+"/review", "verb=approve").want(303)
	}
	named := f.send("GET "+page, "").want(200).findFirst(`(?s)id="lands-first"(.*?)</p>`)
	if !strings.Contains(named, "Eldest") || !strings.Contains(named, "Middle") {
		t.Errorf("the page names %s", named)
	}
}

func TestAConflictIsResolvedFileByFile(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	page, _ := f.createReview("Round", patchOf("a.py", "x"))
	f.press(page, page+"/review", "verb=approve").want(303)
	conflicts := []task.Conflict{{Path: "<b>.png", With: "main"}, {Path: "two\nlines", With: "main"}}
	f.finishLanding(task.GitResult{Outcome: task.Conflicted, Conflicts: conflicts})

	f.send("GET /attention", "").want(200, "Conflict", `href="`+page+`" draggable="false">Resolve`)
	f.send("GET "+page, "").want(200, "&lt;b&gt;.png", "The version in main").wantNone("Let the worker")
	f.press(page, page+"/conflicts", "keep_0=card").want(422, "needs a choice too")
	form := f.hiddenFields(page, page+"/conflicts") + "&keep_0=card&keep_1=base"
	f.send("POST "+page+"/conflicts", form).want(303)
	f.send("POST "+page+"/conflicts", "keep_0=base&keep_1=base&"+form).want(409, "has changed")
	if got := f.details(page).Conflicts; got[0].Keep != task.CardSide || got[1].Keep != task.BaseSide {
		t.Errorf("the choices are %+v", got)
	}
}

func TestABaseIsRetriedFromItsRow(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	page, _ := f.createReview("Round", patchOf("a.py", "x"))
	f.press(page, page+"/review", "verb=approve").want(303)
	trouble := task.BaseTrouble{Kind: task.BaseFailsCheck, Branch: "main", Evidence: "FAIL: tax"}
	f.finishLanding(task.GitResult{Outcome: task.Deferred, Trouble: trouble})

	retry := f.send("GET /attention", "").want(200, "Cannot land", "FAIL: tax", "Round").
		findFirst(`action="(/bases/.+?)"`)
	f.send("GET /", "").want(200, `action="`+retry+`"`).wantNone("Resume")
	f.send("GET "+page, "").want(200, "the check fails on main itself", "See why")
	f.send("GET /metrics", "").want(200, `branch="main",trouble="check"} 1`)
	f.send("POST "+retry, "seen=1").want(409, "new trouble")
	f.press("/attention", retry, "").want(303)
	f.send("POST "+retry, "").want(409, "no longer has trouble")
	f.send("GET /attention", "").want(200, "Nothing needs you")
}
