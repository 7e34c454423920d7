package web

import (
	"testing"

	"andon/internal/config"
	"andon/internal/task"
	"andon/templates"
)

func TestAResponderCannotLandNewWorkOnAnOperatorsRequest(t *testing.T) {
	f := newReviewFixture(t, task.LandNone)
	token := f.createToken("on-call", "responder")
	responder := f.signedInAs(token)
	page, _ := f.createReview("Add a menu", patchOf("menu.txt", "soup"))
	f.press(page, page+"/review", "verb=land").want(303)
	conflict := task.Conflict{Path: "menu.txt", With: "main", HasMarkers: true}
	f.finishLanding(task.GitResult{Outcome: task.Conflicted, Marked: true, Conflicts: []task.Conflict{conflict}})
	f.finishWork(patchOf("menu.txt", "soup", "bread"))

	f.send("GET "+page, "").want(200, "Approve and land").wantNone("Only an operator")
	responder.send("GET "+page, "").want(200, "Only an operator", "Request changes").wantNone(`value="approve"`)
	responder.press(page, page+"/review", "verb=approve").want(403, "land: none")
	f.apiAs(token, "POST "+page+"/approve", "").want(403, "land: none")
	responder.press(page, page+"/review", "reason=No+bread").want(303)
}

func TestAResponderCannotTakeBackAnApproval(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	token := f.createToken("on-call", "responder")
	page, _ := f.createReview("Add a menu", patchOf("menu.txt", "soup"))
	f.press(page, page+"/review", "verb=approve").want(303)

	form := f.hiddenFields(page, page+"/review") + "&reason=Wait"
	f.signedInAs(token).send("POST "+page+"/review", form).want(403, "not in review")
	f.apiAs(token, "POST "+page+"/request-changes", `{"reason": "Wait"}`).want(403, "not in review")
	f.send("POST "+page+"/review", form).want(303)
}

func TestAResponderCannotReorderAPlanAroundAnArchivedStep(t *testing.T) {
	f := newStepsFixture(t)
	responder := f.signedInAsResponder()
	page := f.proposePlan("Two steps", stepDrafts("schema", "checkout schema"))
	f.press(page, page+"/review", "verb=approve").want(303)
	schema, checkout := f.stepID(page, "schema"), f.stepID(page, "checkout")
	f.apply(schema, task.Archive)

	f.send("GET /tasks/"+schema, "").want(200, "links/unlink")
	responder.send("GET /tasks/"+schema, "").want(200).wantNone("links/unlink")
	responder.send("POST /tasks/"+checkout+"/links/unlink", "parent_id="+schema).want(403)
	responder.press(page, "/tasks/"+schema+"/reopen", "").want(303)
}

func TestAResponderRunsAFailingScheduleOnce(t *testing.T) {
	f := newFixture(t)
	const schedules = `schedules:
  nightly: {cron: "0 3 * * *", card: {title: Back up, assignee: shell, max_retries: 1}}`
	f.store.SetPolicy(must(config.Parse([]byte(schedules), f.home))(t).Policy)
	f.api("POST /schedules/nightly/run", "").want(201)
	f.endNextRun(1, "no route")
	// A schedule is failing once a card has taken the place of one that gave up.
	f.api("POST /schedules/nightly/run", "").want(201)
	f.apply(string(must(f.store.Schedules.Get(t.Context(), "nightly"))(t).LastCard.ID), task.Archive)

	responder := f.signedInAsResponder()
	run := responder.buttons("/attention")[0]
	run.fields.Del(templates.RequestIDField)
	responder.send("POST "+run.action, run.fields.Encode()).want(303)
	responder.send("POST "+run.action, run.fields.Encode()).want(409, "has changed")
	responder.send("POST /schedules/nightly/run", "").want(403)
}
