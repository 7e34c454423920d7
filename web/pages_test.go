package web

import (
	"net/url"
	"strings"
	"testing"

	"andon/internal/stream"
	"andon/internal/task"
)

func TestMarkupAndEscapesShowAsTextOnEveryPage(t *testing.T) {
	const hostile = "<script>alert(1)</script>\x1b[31m\"><img src=x>"
	f := newFixture(t).signIn()
	claim := f.startRun(task.Settings{
		Title:      hostile,
		Tenant:     hostile,
		Assignee:   "no-script",
		MaxRetries: 1,
		Body:       hostile + "\n\n*fine* [link](javascript:alert(1)) ![picture](http://example.com/a.png)",
	})
	id := claim.Task.ID
	must(f.home.RunDir(claim.Run).LogWriter().Write([]byte(hostile)))(t)
	must(f.store.Tasks.Apply(t.Context(), id, "admin", task.AddComment(hostile)))(t)
	f.closeRun(claim.Run, 1, hostile)
	f.createCard(task.Draft{Parents: []task.ID{id}})

	forbidden := []string{"<script>alert", "<img src=x", `<img src="http`, `href="javascript`, "\x1b"}
	for _, path := range []string{"/", "/tasks/" + string(id), "/runs", "/runs/1", "/runs/1/tail"} {
		page := f.send("GET "+path, "").want(200, "&lt;script&gt;alert(1)&lt;/script&gt;").body
		for _, unescaped := range forbidden {
			if strings.Contains(page, unescaped) {
				t.Errorf("%s has %q", path, unescaped)
			}
		}
	}
	f.send("GET /tasks/"+string(id), "").want(200, "<em>fine</em>")
	download := f.send("GET /runs/1/log", "").want(200, hostile)
	if got := download.header.Get("Content-Disposition"); !strings.HasPrefix(got, "attachment") {
		t.Errorf("the log is served as %q", got)
	}
}

func TestEmptyAndMissingPagesSayWhatToDo(t *testing.T) {
	f := newFixture(t).signIn()
	f.send("GET /", "").want(200, "No cards yet", "andon create")
	f.send("GET /runs", "").want(200, "No runs yet")
	f.send("GET /runs?outcome=crashed", "").want(200, "No run matches")
	f.send("GET /tasks/t_00000000", "").want(404, "no card")
	f.send("GET /runs/x", "").want(404, "no run")
	f.send("GET /nowhere", "").want(404, "no page")
}

func TestMarkupInErrorsAndFiltersShowsAsText(t *testing.T) {
	const (
		markup  = `"><img src=x>`
		escaped = "&lt;img src=x&gt;"
	)
	f := newFixture(t).signIn()
	wantEscaped := func(paths ...string) {
		t.Helper()
		for _, path := range paths {
			if strings.Contains(f.send("GET "+path, "").want(200, escaped).body, "<img src=x") {
				t.Errorf("%s has unescaped markup", path)
			}
		}
	}
	f.api("POST /subscriptions", subscriptionBody("billing", `, "max_attempts": 1`)).want(201)
	f.api("POST /streams/orders/events", `{"events": [{"kind": "paid", "payload": {"x": "\"><img src=x>"}}]}`).want(200)
	f.failDelivery("billing", stream.ClassFailingEvent, markup)
	wantEscaped("/", "/attention", "/subscriptions", "/subscriptions/billing", "/events?stream=system")

	f.shownForm("/subscriptions/billing", "skip-billing").press().want(303)
	f.send("GET /subscriptions/billing", "").want(200, "1 dead letter")
	wantEscaped("/subscriptions/billing", "/attention", "/events?stream=orders")
	f.shownForm("/subscriptions/billing", "discard-1").press().want(303)

	one := f.runCard(task.Settings{Title: markup}, 1, markup)
	two := f.runCard(task.Settings{Title: markup}, 1, markup)
	typed := url.QueryEscape(markup)
	f.createCard(task.Draft{Settings: task.Settings{Title: markup}}) // The diagnostics name an unassigned card.
	wantEscaped("/attention", "/profiles", "/events?stream=board", "/tasks/"+one+"/edit")
	wantEscaped("/?search="+typed, "/?assignee="+typed, "/runs?profile="+typed, "/events?kind="+typed)
	for _, got := range []response{
		f.send("POST /tasks", "verb=archive&card="+one+"&card="+two).want(200, escaped),
		f.send("POST /tasks/"+one+"/unblock", "reason="+typed, "HX-Request", "true").want(409, escaped),
		f.send("POST /new-subscription", "name="+typed+"&headers="+typed).want(422, escaped),
	} {
		if strings.Contains(got.body, "<img src=x") {
			t.Errorf("there is unescaped markup in %s", got.body)
		}
	}
}

func TestTheAddressOfAFormsActionSaysThatItIsNoPage(t *testing.T) {
	f := newFixture(t).signIn()
	f.send("GET /logout", "").want(405, "That is not a page")
	f.api("DELETE /events", "").want(405, `"status":405`)
}
