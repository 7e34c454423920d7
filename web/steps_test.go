package web

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"testing"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/store"
)

func TestABlockedStepIsExplainedAndUnblockedOnItsCardsPage(t *testing.T) {
	f := newStepsFixture(t)
	page := f.createWithSteps("Orders", "extract", "prices extract", "load prices", "report load")
	f.runSteps("", "KeyError: currency")
	prices := f.stepID(page, "prices")

	f.send("GET "+page, "").wantRows("stopped", prices).want(200, "A step is blocked", "1 of 4 done",
		"gave up after 1 attempt. 2 steps wait for it.", "KeyError: currency", "waits for prices", "(after load)")

	unblock := "/tasks/" + prices + "/unblock"
	stale := f.hiddenFields(page, unblock)
	if next := f.press(page, unblock, "reason=Fixed").want(303).header.Get("Location"); next != page {
		t.Errorf("the press leads to %s", next)
	}
	f.send("GET "+page, "").wantRows("stopped")

	// The step fails again, and a press on the page that showed its first failure must not release it.
	f.runSteps("disk full")
	f.send("POST "+unblock, stale).want(409, "it has changed")
	if status := f.cardStatus(prices); status != task.Blocked {
		t.Errorf("the step is %s", status)
	}
}

func TestEachKindOfStoppedStepHasItsOwnButton(t *testing.T) {
	f := newStepsFixture(t)
	page := f.createWithSteps("Orders", "asks", "reviewed", "archived")
	f.endWith(task.ReportBlock("Which currency?", task.NeedsInput))
	f.endWith(task.RequestReview(task.Handoff{Summary: "Dropped 3 rows"}))
	f.apply(f.stepID(page, "archived"), task.Archive)

	f.send("GET "+page, "").want(200, "3 steps need you", "Which currency?", "Dropped 3 rows", "archived unfinished")
	viewer := f.signedInAs(f.createToken("vera", "viewer"))
	viewer.send("GET "+page, "").want(200, "Which currency?", "<svg")
	if found := viewer.controls(page); len(found) > 0 {
		t.Errorf("a viewer is offered %q", found)
	}

	for _, press := range []struct {
		step, action, fields string
		want                 task.Status
	}{
		{"asks", "unblock", "reason=Euros", task.Ready},
		{"reviewed", "review", "verb=approve", task.Done},
		{"archived", "reopen", "", task.Ready},
	} {
		id := f.stepID(page, press.step)
		next := f.press(page, "/tasks/"+id+"/"+press.action, press.fields).want(303).header.Get("Location")
		if status := f.cardStatus(id); status != press.want || next != page {
			t.Errorf("%s is %s, and the press leads to %s", press.step, status, next)
		}
	}
}

func TestAnArchivedCardsStepsNeedNobody(t *testing.T) {
	f := newStepsFixture(t)
	page := f.createWithSteps("Orders", "a", "b a")
	f.runSteps("boom")
	f.apply(idOf(page), task.Archive)
	f.send("GET "+page, "").wantRows("stopped").want(200, "archived unfinished").wantNone("step red")
}

func TestAStepsPageNamesItsCardAndOffersNothingThatIsRefused(t *testing.T) {
	f := newStepsFixture(t)
	page := f.createWithSteps("Orders", "a")
	step := "/tasks/" + f.stepID(page, "a")
	f.apply(idOf(page), task.Archive)

	shown := f.send("GET "+step, "").want(200, "a step of").wantNone(step + "/remove")
	if link := shown.linkURL("Orders"); link != page {
		t.Errorf("the step links to %s", link)
	}
	f.send("GET "+step+"/edit", "").want(200, "Edit the step a").
		wantNone(`name="plan"`, `name="base"`, `name="branch_name"`)
}

func TestMovingACardAsksBeforeItStopsItsSteps(t *testing.T) {
	f := newStepsFixture(t)
	page := f.createWithSteps("Orders", "a", "b a")
	f.send("GET "+page, "").want(200).wantNone("hx-confirm", page+"/complete")
	f.claimRun()
	f.send("GET "+page, "").want(200, "1 step running", "This stops 1 running step. Continue?")
}

func TestACardSaysWhyItsStepsDoNotStart(t *testing.T) {
	f := newStepsFixture(t)
	page := f.createWithSteps("Orders", "a", "b a")
	f.send("POST /profiles/shell/pause", "").want(303)
	f.send("GET "+page, "").want(200, "is next", "shell was paused by admin")
	f.send("GET /", "").wantRows("card", idOf(page)).want(200, "shell was paused by admin")
}

func TestACardLinksToItsScheduleAndIsListedUnderIt(t *testing.T) {
	f := newStepsFixture(t)
	f.runCard(task.Settings{Title: "By hand"}, 1, "boom")
	id := f.createCard(task.Draft{
		Settings: task.Settings{Title: "Orders", Assignee: "shell"},
		Origin:   task.Origin{Schedule: "nightly"},
		Steps:    stepDrafts("a", "b a"),
	})
	f.runSteps("")

	f.send("GET /tasks/"+id, "").want(200, `from <a href="/schedules/nightly">`)
	f.send("GET /?schedule=nightly", "").wantRows("card", id).want(200, "todo 1<", "ready 0<", "blocked 0<")
	f.send("GET /?schedule=weekly", "").wantRows("card").want(200, "No card matches")
	f.send("GET /runs?schedule=nightly", "").wantRows("run", "2").
		want(200, ">Orders</a>", `name="schedule"`).wantNone(`id="chart"`)
}

func TestTheTextOfStepsPlansAndEventsStaysText(t *testing.T) {
	const markup = `"></a></foreignObject></svg><script>alert(1)</script>`
	f := newStepsFixture(t)

	steps := stepDrafts("a", "b", "c a")
	for i := range steps {
		steps[i].Title, steps[i].Body = markup, markup
	}
	page := f.proposePlan(markup, steps)
	f.send("POST "+page+"/edit", url.Values{"title": {markup}, "assignee": {"shell"}}.Encode()).want(303)
	wantText := func(paths ...string) {
		t.Helper()
		for _, path := range paths {
			f.send("GET "+path, "").want(200, "&lt;script&gt;").wantNone("<script>alert")
		}
	}
	wantText(page, "/")

	f.press(page, page+"/review", "verb=approve").want(303)
	f.endWith(task.ReportComplete(task.Handoff{Summary: markup}))
	f.runSteps(markup)
	wantText(page, "/tasks/"+f.stepID(page, "b"), "/", "/runs", "/?part_of="+idOf(page),
		"/?schedule="+url.QueryEscape(markup), "/runs?schedule="+url.QueryEscape("<script>alert"))

	f.api("POST /streams/forge/events", fmt.Sprintf(`{"events": [{"kind": "opened", "payload": {"a": %q}}]}`, markup)).
		want(200)
	triggered := f.createCard(task.Draft{Origin: task.Origin{Trigger: "issues", EventID: f.lastEventID()}})
	f.send("GET /tasks/"+triggered, "").want(200, "From outside", `href="/subscriptions/issues"`, "alert(1)").
		wantNone("<script>alert")
}

func TestAViewerSeesNoReplyInTheEventOfATriggersCard(t *testing.T) {
	f, _ := newFixtureWithProblems(t)
	events := must(f.store.Events.List(t.Context(), store.EventFilter{}, 0, 1000))(t)
	i := slices.IndexFunc(events, func(e stream.Event) bool { return bytes.Contains(e.Payload, []byte("HUSH")) })
	page := "/tasks/" + f.createCard(task.Draft{Origin: task.Origin{Trigger: "halts", EventID: events[i].ID}})
	viewer := f.createToken("vera", "viewer")

	f.signedInAs(adminToken).send("GET "+page, "").want(200, "HUSH")
	f.signedInAs(viewer).send("GET "+page, "").want(200, "From outside").wantNone("HUSH")

	context := "GET " + page + "/context"
	f.apiAs(adminToken, context, "").want(200, "HUSH")
	f.apiAs(viewer, context, "").want(200, "from outside").wantNone("HUSH")
}

// thousandSteps names steps by their number. after returns the numbers of those that one comes after.
func thousandSteps(after func(i int) []int) []string {
	specs := make([]string, task.MaxSteps)
	for i := range specs {
		specs[i] = fmt.Sprint("s", i)
		for _, earlier := range after(i) {
			if earlier >= 0 && earlier < i {
				specs[i] += fmt.Sprint(" s", earlier)
			}
		}
	}
	return specs
}

func TestAThousandStepsMakeASmallPageThatShowsWhatHasStoppedAndWhatRuns(t *testing.T) {
	for name, after := range map[string]func(i int) []int{
		"two chains": func(i int) []int { return []int{i - 2} },
		"a fan":      func(int) []int { return []int{0} },
		"dense": func(i int) []int {
			layer := i - i%4
			return []int{layer - 1, layer - 2, layer - 3, layer - 4, layer - 7, layer - 21}
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newStepsFixture(t)
			page := f.createWithSteps("Large", thousandSteps(after)...)
			f.runSteps(make([]string, 40)...)
			failed := f.claimRun()
			f.closeRun(failed, 1, "boom")
			running := f.claimRun()

			shown := f.send("GET "+page, "").want(200, "40 of 1,000 done",
				fmt.Sprintf(`id="step-%s" class="step red"`, failed.TaskID),
				fmt.Sprintf(`id="step-%s" class="step blue"`, running.TaskID))
			if boxes := shown.findAll(`<(foreignObject)`); len(boxes) > 20 || len(shown.body) > 30_000 {
				t.Errorf("the page has %d boxes in %d bytes", len(boxes), len(shown.body))
			}
			f.send("GET "+shown.linkURL("See all 1,000 steps"), "").want(200, "done 40<", "blocked 1<", "Show more")
		})
	}
}

func TestManyStepsThatFailedAlikeDoNotHideAnother(t *testing.T) {
	f := newStepsFixture(t)
	page := f.createWithSteps("Shops", "a", "b", "c", "d", "e", "f", "g")
	f.runSteps("no route", "no route", "no route", "no route", "no route", "no route", "disk full")
	f.send("GET "+page, "").wantRows("stopped", f.stepID(page, "a"), f.stepID(page, "g")).
		want(200, "5 others stopped for the same cause", "5 more steps need you")
}

func TestTheBoardFoldsTheStepsThatNeitherRunNorNeedAPerson(t *testing.T) {
	f := newStepsFixture(t)
	page := f.createWithSteps("Orders", "fetched", "failed", "runs", "queued", "later runs")
	f.runSteps("", "boom")
	f.claimRun()
	card, runs, failed := idOf(page), f.stepID(page, "runs"), f.stepID(page, "failed")
	queued, later, fetched := f.stepID(page, "queued"), f.stepID(page, "later"), f.stepID(page, "fetched")

	f.send("GET /", "").wantRows("card", card, runs, failed).
		want(200, "todo 1<", "ready 0<", "done 0<", "1 of 5 steps done", "A step is blocked", `Step of <a href="`+page).
		want(200, `id="card-`+card+`" class="card box stack stopped"`)
	f.send("GET /?assignee=shell", "").wantRows("card", card, queued, runs, failed).want(200, "ready 1<", "done 0<")
	f.send("GET /?search=fetched", "").wantRows("card", fetched).want(200, "Step of")
	f.send("GET /?part_of="+card, "").wantRows("card", later, queued, runs, failed, fetched).want(200, "done 1<")
	f.send("GET /?part_of=t_00000000", "").want(404)

	f.apply(card, task.Archive)
	f.send("GET /", "").wantRows("card").want(200, "1 archived")
	f.send("GET /?archived=50", "").wantRows("card", card).want(200, "archived 1<")
}

func TestRemovingACardLeavesTheCountsOfTheOthersRight(t *testing.T) {
	f := newStepsFixture(t)
	kept := f.runCard(task.Settings{}, 0, "")
	page := f.createWithSteps("Orders", "a", "b a")
	f.runSteps("", "")
	f.apply(idOf(page), task.Archive)

	f.send("GET "+page+"/remove", "").want(200, "Its steps are removed with it")
	f.send("POST "+page+"/remove", "").want(200, "Removed")
	f.send("GET /", "").wantRows("card", kept).want(200, "done 1<")
}

func TestFoldedStepsTakeNoPlaceInAColumn(t *testing.T) {
	f := newStepsFixture(t)
	done := f.runCard(task.Settings{Tenant: "north"}, 0, "")
	settings := task.Settings{Assignee: "shell", Tenant: "north"}
	card := f.createCard(task.Draft{Settings: settings, Steps: stepDrafts("a", "b a")})
	f.runSteps("")
	f.cloneCard(f.stepID("/tasks/"+card, "a"), 5000)

	for _, query := range []string{"", "tenant=north"} {
		f.send("GET /?"+query, "").wantRows("card", card, done).want(200, "done 1<").wantNone("Show more")
	}
}
