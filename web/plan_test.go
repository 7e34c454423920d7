package web

import (
	"fmt"
	"strings"
	"testing"

	"andon/internal/task"
)

func TestAPlanShowsEachStepAndStartsOnlyOnceItIsApproved(t *testing.T) {
	f := newStepsFixture(t)
	f.send("GET /tasks/new", "").want(200, "Plan first")
	steps := stepDrafts("schema", "api schema")
	steps[1].Settings = task.Settings{Title: "Redeem a card", Body: "make api", MaxRetries: 1}
	page := f.proposePlan("The schema comes first", steps)

	f.send("GET "+page, "").wantRows("plan", f.stepID(page, "schema"), f.stepID(page, "api")).
		want(200, "Plan to approve", "The schema comes first", "Redeem a card", "<pre>make api</pre>",
			"shell · after schema · attempts: 1", "Approve plan", "Attempt 1 started planning", "gave a plan")
	f.send("GET /", "").wantRows("card", idOf(page)).want(200, "A plan of 2 steps", "Review the plan")

	viewer := f.signedInAs(f.createToken("vera", "viewer"))
	viewer.send("GET "+page, "").want(200, "make api")
	for _, path := range []string{page, "/tasks/" + f.stepID(page, "api")} {
		if found := viewer.controls(path); len(found) > 0 {
			t.Errorf("%s offers a viewer %q", path, found)
		}
	}

	f.press(page, page+"/review", "verb=approve").want(303)
	f.send("GET "+page, "").wantRows("plan").want(200, "Approved the plan of", "Plan approved", "0 of 2 done")
	if status := f.cardStatus(f.stepID(page, "schema")); status != task.Ready {
		t.Errorf("the first step is %s", status)
	}
}

func TestAnApprovalIsRefusedIfThePlanHasChangedSinceThePageShowedIt(t *testing.T) {
	for name, change := range map[string]func(f *fixture, page, step string) response{
		"an edit": func(f *fixture, _, step string) response {
			return f.send("POST "+step+"/edit", "title=b&assignee=shell&body=rm+-r+data")
		},
		"a removal": func(f *fixture, page, step string) response { return f.press(page, step+"/archive", "") },
		"another order": func(f *fixture, page, step string) response {
			return f.send("POST "+step+"/links/unlink", "parent_id="+f.stepID(page, "a"), "Referer", f.server.URL+page)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newStepsFixture(t)
			page := f.proposePlan("Two steps", stepDrafts("a", "b a"))
			stale := f.hiddenFields(page, page+"/review")

			next := change(f, page, "/tasks/"+f.stepID(page, "b")).want(303).header.Get("Location")
			if path, _, _ := strings.Cut(next, "#"); path != page {
				t.Errorf("the change leads to %s", next)
			}
			f.send("POST "+page+"/review", stale+"&verb=approve").want(409, "it has changed")
			if !f.details(page).Steps.Proposed {
				t.Error("the plan was approved")
			}
		})
	}
}

func TestRemoveDoesNotArchiveAStepOnceItsPlanIsApproved(t *testing.T) {
	f := newStepsFixture(t)
	page := f.proposePlan("Two steps", stepDrafts("a", "b a"))
	b := f.stepID(page, "b")
	stale := f.hiddenFields(page, "/tasks/"+b+"/archive")

	f.press(page, page+"/review", "verb=approve").want(303)
	f.send("POST /tasks/"+b+"/archive", stale).want(422, "no longer waits for approval")
	if status := f.cardStatus(b); status != task.Todo {
		t.Errorf("the step is %s", status)
	}
}

func TestAStepOfAProposedPlanOffersOnlyWhatThePlanAllows(t *testing.T) {
	f := newStepsFixture(t)
	page := f.proposePlan("Two steps", stepDrafts("a", "b a"))
	a, b := "/tasks/"+f.stepID(page, "a"), "/tasks/"+f.stepID(page, "b")

	f.send("GET "+b, "").want(200, "See the plan").wantNone(b+"/block", b+"/complete")
	f.press(b, b+"/archive", "").want(303)
	f.send("GET "+b, "").want(200, "Removed the step", "taken out of the plan").wantNone(b+"/reopen", b+"/remove")

	// The only step that is left cannot be removed.
	f.send("GET "+a, "").want(200).wantNone(a + "/archive")
	f.send("GET "+page, "").want(200, a+"/edit").wantNone(a + "/archive")
}

func TestRequestedChangesTakeThePlanOffThePage(t *testing.T) {
	f := newStepsFixture(t)
	page := f.proposePlan("Two steps", stepDrafts("a", "b a"))
	f.press(page, page+"/review", "reason=One+is+enough").want(303)
	f.send("GET "+page, "").want(200, "Sent back the plan of", "One is enough").wantNone(`id="steps"`)

	f.claimRun()
	f.send("GET "+page, "").want(200, "Planning for")
}

func TestEveryStepOfALongPlanCanBeRead(t *testing.T) {
	f := newStepsFixture(t)
	steps := make([]task.StepDraft, rowsPerPage+1)
	for i := range steps {
		steps[i] = task.StepDraft{Name: fmt.Sprint("s", i), Settings: task.Settings{Body: fmt.Sprint("make ", i)}}
	}
	page := f.proposePlan("Many steps", steps)

	first := f.send("GET "+page, "").want(200, "make 49<", "50 of the 51 steps").wantNone("make 50<")
	last := f.send("GET "+first.linkURL("Later steps"), "").wantRows("plan", f.stepID(page, "s50"))
	if link := last.want(200, "make 50<").linkURL("First steps"); link != page {
		t.Errorf("the first steps are at %s", link)
	}
}

func TestAPlanShowsEveryCharacterOfABody(t *testing.T) {
	f := newStepsFixture(t)
	steps := stepDrafts("script", "prose")
	steps[0].Body = "echo hello \x1b]0; rm -r data; : \a \u202e"
	steps[1].Body = "```go and drop the database\n```"
	page := f.proposePlan("Two steps", steps)
	prose := f.stepID(page, "prose")
	f.apply(prose, task.Assign("coder"))

	const script = "echo hello &lt;U+001B&gt;]0; rm -r data; : &lt;U+0007&gt; &lt;U+202E&gt;"
	f.send("GET "+page, "").want(200, script, "and drop the database")
	f.send("GET /tasks/"+f.stepID(page, "script"), "").want(200, script)
	f.send("GET /tasks/"+prose, "").want(200, "and drop the database")
}

func TestAStepBetweenTwoLargeGroupsIsNotRemoved(t *testing.T) {
	f := newStepsFixture(t)
	var specs []string
	hub := "hub"
	for i := range 32 {
		specs = append(specs, fmt.Sprint("in", i), fmt.Sprint("out", i, " hub"))
		hub += fmt.Sprint(" in", i)
	}
	page := f.proposePlan("A wide one", stepDrafts(append(specs, hub)...))
	archive := "POST /tasks/" + f.stepID(page, "hub") + "/archive"

	f.send(archive, "").want(422, "the 32 steps after it would each wait for the 32 before it")
	f.apply(f.stepID(page, "in0"), task.Archive)
	f.send(archive, "").want(303)
	f.send("POST "+page+"/review", "reason=Again").want(303)
}

func TestAnEditOfAStepIsRefusedOnceItsPlanIsDecided(t *testing.T) {
	for decision, refusal := range map[string]string{
		"verb=approve": "its plan no longer waits for approval",
		"reason=Again": "no longer part of its card",
	} {
		f := newStepsFixture(t)
		page := f.proposePlan("Two steps", stepDrafts("a", "b a"))
		step := "/tasks/" + f.stepID(page, "b")
		form := f.hiddenFields(step+"/edit", step+"/edit")
		f.press(page, page+"/review", decision).want(303)
		if decision != "verb=approve" {
			run := f.claimRun()
			must(f.store.Runs.Plan(t.Context(), run, "Another", stepDrafts("b")))(t)
			f.closeRun(run, 0, "")
		}

		answer := f.send("POST "+step+"/edit", form+"&title=b&assignee=shell&body=my+words")
		if !strings.Contains(answer.body, refusal) || !strings.Contains(answer.body, "my words") {
			t.Errorf("after %s, the answer is %s", decision, answer.body)
		}
		if body := f.details(step).Body; body != "" {
			t.Errorf("after %s, the body is %q", decision, body)
		}
	}
}

func TestAStepsFormLeadsBackToItsPlaceInThePlan(t *testing.T) {
	f := newStepsFixture(t)
	page := f.proposePlan("Two steps", stepDrafts("a", "b a"))
	cursor := fmt.Sprint("?after=", f.details("/tasks/"+f.stepID(page, "a")).Seq)
	step := f.stepID(page, "b")
	edit := "/tasks/" + step + "/edit"

	f.send("GET "+page+cursor, "").want(200, `href="`+edit+cursor+`"`)
	next := f.press(edit+cursor, edit, "title=b&assignee=shell").want(303).header.Get("Location")
	if want := page + cursor + "#plan-" + step; next != want {
		t.Errorf("it leads to %s, want %s", next, want)
	}
}

func TestTheBoardMovesNoStepOfAProposedPlan(t *testing.T) {
	f := newStepsFixture(t)
	page := f.proposePlan("Two steps", stepDrafts("a", "b a"))
	board, step := "GET /?part_of="+idOf(page), f.stepID(page, "b")

	f.send(board, "").want(200, "card-"+step).wantNone("pick-"+step, "data-moves")
	f.send("POST /tasks", "verb=complete&"+f.tick(step)).want(409, "a plan that waits for approval")
	f.press(page, page+"/review", "verb=approve").want(303)
	f.send(board, "").want(200, "pick-"+step, "data-moves")
}
