package web

import (
	"strings"
	"testing"

	"andon/internal/task"
)

func TestACardLandsOnlyByAButtonThatSaysSo(t *testing.T) {
	f := newReviewFixture(t, task.LandNone)
	page, run := f.createReview("Round", patchOf("a.py", "x"))
	f.send("GET "+page, "").want(200, "Merges cleanly into main")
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

func TestACardThatWaitsInAPullRequestLinksToItAndCanBeSentBack(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	page, run := f.createReview("Round", patchOf("a.py", "x"))
	f.press(page, page+"/review", "verb=approve").want(303)
	pr := task.PullRequest{Pushed: "abc", Number: 12, URL: "http://127.0.0.1:1/shop/pulls/12"}
	f.finishLanding(task.GitResult{Outcome: task.Pushed, PullRequest: pr})
	for _, path := range []string{"/", page} {
		f.send("GET "+path, "").want(200, "Landing", `href="`+pr.URL+`"`, "request #12")
	}
	f.api("GET "+page, "").want(200, `"pull_request":{"number":12,"url":"`+pr.URL+`"}`, `"reason":"pull_request"`)

	f.addDraft(run, "line=7&body=One+more").want(303)
	f.press(page, page+"/review", "").want(303)
	if card := f.details(page); card.Stage != task.StageWork || len(card.Comments) != 1 {
		t.Errorf("the card is at the stage %s, with %+v", card.Stage, card.Comments)
	}
}

func TestAPullRequestLinksOnlyToAWebPage(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	for _, address := range []string{"", "javascript:alert(1)"} {
		page, _ := f.createReview("Round", patchOf("a.py", "x"))
		f.press(page, page+"/review", "verb=approve").want(303)
		pr := task.PullRequest{Pushed: "abc", Number: 12, URL: address}
		f.finishLanding(task.GitResult{Outcome: task.Pushed, PullRequest: pr})
		f.send("GET "+page, "").want(200, "request #12").wantNone(`href="` + address + `" rel`)
	}
}
