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
	f.api("GET "+page+"/context", "").
		want(200, "On line 7 of a.py, in an earlier version of the work:\\n\\n```\\nold code\\n```\\n\\nStill wrong")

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

func TestACommentOnARenamedFilesOldLineHasItsOldName(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	const patch = "diff --git a/cart.py b/basket.py\nrename from cart.py\nrename to basket.py\n@@ -7 +7 @@\n-a\n+b\n"
	page, run := f.createReview("Rename", patch)
	f.addDraft(run, "line=7&old=on&body=Keep+this").want(303)
	f.press(page, page+"/review", "").want(303)
	if line := f.details(page).Comments[0].Line; line.Path != "cart.py" {
		t.Errorf("the worker is sent to %+v", line)
	}
	sent := f.send("GET "+page, "").want(200, `<div class="line-comment`)
	f.send("GET "+sent.linkURL("cart.py:7, before the change"), "").want(200, "Keep this").wantNone("No file matches")
}

func TestLongDraftsOnEarlierWorkCanAllBeSent(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	page, first := f.createReview("Round", patchOf("a.py", "old code"))
	for _, letter := range []string{"a", "b"} {
		f.addDraft(first, "line=7&body="+strings.Repeat(letter, 40_000)).want(303)
	}
	f.api("POST "+page+"/request-changes", `{"reason": "Again"}`).want(200)
	f.finishWork(patchOf("a.py", "new code"))
	f.press(page, page+"/review", "").want(303)
}

func TestAReviewListsTheCommentsOnItsCommitWhereverTheirLinesAre(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	page, run := f.createReview("Round", patchOf("a.py", "x"))
	commit := f.details(page).Changes.Commit
	comment := func(c *task.Change) error {
		for body, at := range map[string]string{"Still open": commit, "Dealt with": "earlier"} {
			line := task.LineRef{Path: "untouched.py", Number: 1, Commit: at}
			if err := task.AddComment(body)(c); err != nil {
				return err
			}
			c.Comments[len(c.Comments)-1].Line = line
		}
		return nil
	}
	must(f.store.Tasks.Apply(t.Context(), run.TaskID, "critic", comment))(t)

	panel := f.send("GET "+page, "").want(200)
	panel.body = panel.findFirst(`(?s)id="standing"(.*?)id="diff"`)
	panel.want(200, "1 comment on this version", "untouched.py:1", "Still open").wantNone("Dealt with")
}

func TestApprovingAChildIsNoReviewOfItsParent(t *testing.T) {
	f := newReviewFixture(t, task.LandNone)
	page, _ := f.createReview("Round", patchOf("read.py", "x"))
	f.signedInAs(f.createToken("otto", "operator")).press(page, page+"/review", "reason=More").want(303)
	second := f.finishWork(patchOf("fresh.py", "y") + patchOf("read.py", "x"))
	f.storePatch(f.home.RunDir(second).SinceReview(), patchOf("fresh.py", "y"))

	child := task.Task{State: task.State{Review: task.ReviewState{ApprovedBy: "admin"}}}
	child.Changes = &task.WorktreeChanges{}
	finishAndLand := func(c *task.Change) error {
		c.Task.CompletedAt = c.Now
		return task.LandBefore(child)(c)
	}
	must(f.store.Tasks.Apply(t.Context(), second.TaskID, "admin", finishAndLand))(t)
	f.send("GET "+page, "").want(200, "Approve and land", "read.py").wantNone("Since your last review")
}

func TestAReviewSaysIfNothingHasChangedSinceTheLastOne(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	page, _ := f.createReview("Round", patchOf("a.py", "x"))
	f.send("GET "+page, "").want(200).wantNone("Nothing has changed")
	f.press(page, page+"/review", "reason=More").want(303)
	second := f.finishWork(patchOf("a.py", "x"))
	f.storePatch(f.home.RunDir(second).SinceReview(), "")
	f.send("GET "+page, "").want(200, "Nothing has changed since its last review", "a.py")
}
