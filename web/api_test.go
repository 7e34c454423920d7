package web

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestBadRequestsExplainTheErrorAndChangeNothing(t *testing.T) {
	f := newFixture(t)
	id := f.createCard(task.Draft{})
	child := f.createCard(task.Draft{Parents: []task.ID{task.ID(id)}})
	before := f.lastEventID()
	for _, c := range []struct {
		request, body string
		status        int
		detail        string
	}{
		{"POST /tasks", `{"title": "x"`, 422, "the JSON is broken"},
		{"POST /tasks", ``, 422, "body is required"},
		{"POST /tasks", `[]`, 422, "expected object"},
		{"POST /tasks", `{}`, 422, "title must not be empty"},
		{"POST /tasks", `{"title": 7}`, 422, "title: expected string"},
		{"POST /tasks", "{\"title\": \"\xff\"}", 422, "not UTF-8"},
		{"POST /tasks", `{"title": "x", "asignee": "shell"}`, 422, "asignee: unexpected property"},
		{"POST /tasks", `{"title": "x", "max_retries": 0}`, 422, "max_retries must be at least 1"},
		{"POST /tasks", `{"title": "x", "max_retries": 3.0}`, 422, "max_retries must be a plain whole number"},
		{"POST /tasks", `{"title": "x", "max_runtime_seconds": "soon"}`, 422, "max_runtime_seconds: expected number"},
		{"POST /tasks", `{"title": "x", "max_runtime_seconds": -1}`, 422, "above zero"},
		{"POST /tasks", `{"title": "x", "scheduled_at": 1803873600000}`, 422, "Unix seconds"},
		{"POST /tasks", `{"title": "x", "initial_status": "done"}`, 422, "cannot start done"},
		{"POST /tasks", `{"title": "x", "parents": ["t_00000000"]}`, 404, `no card "t_00000000"`},
		{"POST /tasks", `{"title": "` + strings.Repeat("x", 501) + `"}`, 422, "limit is 500"},
		{"POST /tasks", `{"title": "x", "body": "` + strings.Repeat("x", 256<<10+1) + `"}`, 413, "256 KiB"},
		{"POST /tasks", `{"title": "x", "body": "` + strings.Repeat("x", 8<<20) + `"}`, 413, "8 MiB"},
		{"POST /tasks/" + id + "/complete", `{"metadata": ` + strings.Repeat("[", 70), 422, "64 levels"},
		{"POST /tasks/" + id + "/comments", ``, 422, "body must not be empty"},
		{"POST /tasks/" + id + "/block", `{"reason": "x", "kind": "odd"}`, 422, `kind "odd"`},
		{"POST /tasks/" + id + "/unblock", ``, 409, "it is ready"},
		{"POST /tasks/t_00000000/archive", ``, 404, "no card"},
		{"PATCH /tasks/" + id, `{"title": null}`, 422, "title must not be empty"},
		{"POST /links", fmt.Sprintf(`{"parent_id": %q, "child_id": %q}`, child, id), 409, "cycle"},
		{"GET /tasks?status=lost", ``, 422, `status "lost"`},
		{"GET /tasks?limit=501", ``, 422, "limit: expected number <= 500"},
		{"GET /tasks?asignee=x", ``, 422, "asignee: unknown query parameter"},
		{"GET /tasks/t_00000000/runs", ``, 404, "no card"},
		{"GET /runs/9/log", ``, 404, "no run 9"},
		{"GET /events/live?after=x", ``, 422, "event's id"},
		{"GET /nothing", ``, 404, "no such endpoint"},
		{"PUT /tasks", ``, 405, "method"},
	} {
		got := f.api(c.request, c.body)
		problem := decode[wire.Problem](got)
		if got.status != c.status || problem.Status != c.status || !strings.Contains(problem.Detail, c.detail) ||
			got.header.Get("Content-Type") != "application/problem+json" {
			t.Errorf("%s %.60s gives %d %.300s", c.request, c.body, got.status, got.body)
		}
	}
	if f.lastEventID() != before {
		t.Error("a refused request changed something")
	}
}

func TestResponsesHaveEveryKeyWithNullsAndEmptyLists(t *testing.T) {
	f := newFixture(t)
	claim := f.startRun(task.Settings{})
	show := decode[map[string]json.RawMessage](f.api("GET /tasks/"+string(claim.Task.ID), "").want(200))
	run := f.api("GET /runs/1", "").want(200, `"status":"running"`, `"outcome":null`, `"metadata":null`)
	wantKeys := func(object, keys string) {
		t.Helper()
		for key := range strings.FieldsSeq(keys) {
			if !strings.Contains(object, `"`+key+`":`) {
				t.Errorf("%s is not in %s", key, object)
			}
		}
	}
	wantKeys(string(show["task"]), `id title body assignee status priority tenant workspace_kind workspace_path
		branch_name created_by created_at started_at completed_at result max_retries max_runtime_seconds
		consecutive_failures effective_limit last_failure_error block_reason cause waiting`)
	wantKeys(run.body, `id task_id attempt profile status outcome gave_up started_at ended_at duration_ms
		last_heartbeat_at exit_code summary error cause metadata worker_pid cost_usd`)
	wantKeys(f.api("GET /stats", "").body, "by_status by_assignee oldest_ready_age_seconds now")
	wantKeys(f.api("GET /diagnostics", "").want(200, `"problems":[]`).body, "healthy dispatcher counts problems")
	wantKeys(f.api("GET /profiles", "").body, "items next_cursor name state reason until running")

	for key, want := range map[string]string{
		"parents":        "[]",
		"children":       "[]",
		"comments":       "[]",
		"latest_summary": "null",
	} {
		if string(show[key]) != want {
			t.Errorf("%s is %s, want %s", key, show[key], want)
		}
	}
}

func TestAPatchChangesWhatItNamesAndNullClears(t *testing.T) {
	f := newFixture(t)
	const body = `{"title":"x","assignee":"Shell","max_retries":5,"max_runtime_seconds":90,"tenant":null}`
	created := decode[wire.Task](f.api("POST /tasks", body).want(201))
	f.api("PATCH /tasks/"+strings.ToUpper(string(created.ID)), `{"max_retries":null,"priority":2}`).
		want(200, `"assignee":"shell"`, `"max_retries":null`, `"effective_limit":2`,
			`"max_runtime_seconds":90`, `"priority":2`)
}

func TestARepeatedCreateReturnsTheSameCard(t *testing.T) {
	f := newFixture(t)
	first := decode[wire.Task](f.api("POST /tasks", `{"title":"x","idempotency_key":"k"}`).want(201))
	f.api("POST /tasks", `{"title":"y","idempotency_key":"k"}`).want(200, string(first.ID))

	second := decode[wire.Task](f.api("POST /tasks", `{"title":"z"}`, wire.RequestIDHeader, "r1").want(201))
	f.api("POST /tasks", `{"title":"z"}`, wire.RequestIDHeader, "r1").want(201, string(second.ID))
	f.api("GET /stats", "").want(200, `"ready":2`)
}

func TestListsArePaged(t *testing.T) {
	f := newFixture(t)
	for i := range 5 {
		f.createCard(task.Draft{Settings: task.Settings{Title: fmt.Sprint(i)}})
	}
	var pages []string
	for cursor := new(""); cursor != nil; {
		page := decode[wire.Page[wire.Task]](f.api("GET /tasks?limit=2&cursor="+*cursor, "").want(200))
		titles := wire.ConvertAll(page.Items, func(card wire.Task) string { return card.Title })
		pages = append(pages, strings.Join(titles, ""))
		cursor = page.NextCursor
	}
	if got := strings.Join(pages, " "); got != "01 23 4" {
		t.Errorf("the pages are %q", got)
	}
}

func TestWhatAWorkerReportsIsMasked(t *testing.T) {
	f := newFixture(t)
	claim := f.startRun(task.Settings{})
	for tool, body := range map[string]string{
		"heartbeat": `{"note": "TOKEN"}`,
		"comment":   `{"body": "TOKEN"}`,
		"complete":  `{"summary": "TOKEN", "metadata": {"t": "TOKEN"}}`,
	} {
		f.apiAs(claim.Token, "POST /worker/"+tool, strings.ReplaceAll(body, "TOKEN", claim.Token)).want(200)
	}
	show := f.apiAs(claim.Token, "POST /worker/show", "")
	show.want(200, `"worker_context":"# A card`, `{"t":"[masked]"}`)
	if strings.Contains(show.body, claim.Token) {
		t.Errorf("the token shows in %s", show.body)
	}
}

func TestAnAttentionItemHasEveryFieldAndItsKeyRetriesIt(t *testing.T) {
	f := newFixture(t)
	f.api("GET /attention", "").want(200, `"items":[]`, `"next_cursor":null`)
	id := f.runCard(task.Settings{}, 1, "no disk")
	f.api("GET /diagnostics", "").
		want(200, `"healthy":false`, `"kind":`, `"severity":`, `"subject":`, `"detail":`, `"fix":"andon `)
	items := f.api("GET /attention", "").
		want(200, `"type":"cause"`, `"title":`, `"detail":`, `"since":`, `"task_ids":["`+id+`"]`)
	cause := decode[wire.Page[wire.Item]](items).Items[0].Key
	f.api("POST /causes/"+cause+"/retry", "").want(200)
	if got := f.cardStatus(id); got != task.Ready {
		t.Errorf("the retried card is %s", got)
	}
}
