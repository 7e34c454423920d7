package web

import (
	"fmt"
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

			if next := change(f, page, "/tasks/"+f.stepID(page, "b")).want(303).header.Get("Location"); next != page {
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
