package web

import (
	"bufio"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"andon/internal/config"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// troubled fills a board with all that has a control. Whatever a viewer must not see has the word HUSH in it.
func troubled(t *testing.T) (f *fixture, cards []string) {
	f = newFixture(t)
	f.store.SetPolicy(must(config.Parse([]byte(`
profiles: {shell: {command: [sh], completion: exit, shared_breaker: false}, keyless: {command: [sh]}}
schedules: {nightly: {cron: "0 3 * * *", card: {title: Back up}}}`), f.home))(t).Policy)
	cards = []string{
		f.ended(task.Settings{}, 1, "no route"), f.ended(task.Settings{}, 1, "no route"), f.ended(task.Settings{}, 0, ""),
		string(f.running(task.Settings{}).Task.ID), f.create(task.Draft{Status: task.Triage}), f.create(task.Draft{}),
	}
	cards = append(cards, f.create(task.Draft{Parents: []task.ID{task.ID(cards[0])}}))
	must(f.store.Attachments.Add(t.Context(), task.ID(cards[0]), "admin", store.File{Name: "a.txt", Content: strings.NewReader("a")}))(t)
	f.ended(task.Settings{Assignee: "keyless"}, 78, "no key")
	f.api("POST /dispatcher/pause", "").want(200)

	for name, attempts := range map[string]string{"halted": "1", "skipped": "1", "retrying": "9"} {
		f.api("POST /subscriptions", `{"name": "`+name+`", "streams": ["orders"], "max_attempts": `+attempts+`, "headers": {"X-Key": "HUSH"},
			"url": "http://HUSH:HUSH@127.0.0.1:8080/HUSH?key=HUSH", "ready_url": "http://127.0.0.1:8080/ready/HUSH"}`).want(201)
	}
	must(f.store.Watchdogs.Create(t.Context(), stream.Watchdog{Name: "shipping", Stream: "orders", After: "paid", Expect: []string{"sent"}, Within: time.Hour}))(t)
	f.api("POST /streams/orders/events", `{"events": [{"kind": "paid"}]}`).want(200)
	for _, name := range []string{"halted", "skipped", "retrying"} {
		f.fail(name, stream.Unavailable, "HTTP 503: malformed HUSH")
	}
	f.api("POST /subscriptions/skipped/resume", `{"skip": true}`).want(200)
	return f, cards
}

// everyRead lists each address that can be read, for each thing that it can name.
func (f *fixture) everyRead(cards []string) []string {
	paths := []string{"/events?stream=system", "/?archived=50", "/?search=nothing"}
	f.walk(func(method, route, request string) {
		names := []string{"1"}
		if strings.Contains(route, "/subscriptions/") {
			names = []string{"halted", "skipped", "retrying"}
		} else if strings.Contains(route, "/tasks/") {
			names = cards
		}
		for _, name := range names {
			if method == http.MethodGet && !strings.HasSuffix(route, "/live") {
				paths = append(paths, strings.Replace(strings.TrimPrefix(request, "GET "), "/1", "/"+name, 1))
			}
		}
	})
	return slices.Compact(paths)
}

func TestAViewerGetsNoPathQueryOrReply(t *testing.T) {
	f, cards := troubled(t)
	token := f.token("vera", "viewer")
	viewer, admin := f.as(token), f.as(adminToken)
	var telling []string
	for _, path := range f.everyRead(cards) {
		if strings.Contains(admin.send("GET "+path, "", "Authorization", "Bearer "+adminToken).body, "HUSH") {
			telling = append(telling, path)
		}
		if found := viewer.send("GET "+path, "", "Authorization", "Bearer "+token).find(`(.{0,80}(?:HUSH|whsec_))`); found != nil {
			t.Errorf("%s shows a viewer %q", path, found)
		}
	}
	for _, path := range []string{"/attention", "/subscriptions/halted", "/events?stream=system", "/api/v1/events", "/api/v1/attention",
		"/api/v1/diagnostics", "/api/v1/subscriptions", "/api/v1/subscriptions/halted/attempts", "/api/v1/subscriptions/skipped/dead-letters"} {
		if !slices.Contains(telling, path) {
			t.Errorf("%s has nothing to hide, so it proves nothing", path)
		}
	}
	sub := decode[wire.Subscription](f.send("GET /api/v1/subscriptions/halted", "", "Authorization", "Bearer "+token).want(200))
	if *sub.URL != "http://127.0.0.1:8080" || *sub.LastError != "HTTP 503" {
		t.Errorf("a viewer is left with %q and %q", *sub.URL, *sub.LastError)
	}

	f.api("POST /streams/orders/events", `{"events": [{"kind": "the-end"}]}`).want(200)
	live := bufio.NewScanner(f.open("GET /api/v1/events/live?after=0", "", "Authorization", "Bearer "+token).Body)
	var said string
	for !strings.Contains(said, "the-end") && live.Scan() {
		said += live.Text()
	}
	if strings.Contains(said, "HUSH") || !strings.Contains(said, "HTTP 503") {
		t.Errorf("the stream says %s", said)
	}
}

func TestAViewerSeesNoControl(t *testing.T) {
	f, cards := troubled(t)
	viewer, admin := f.as(f.token("vera", "viewer")), f.as(adminToken)
	control := regexp.MustCompile(`<[^>]*(?:method="post"|hx-post|formaction|draggable="true"|name="card"|href="[^"]*/(?:new|edit)[^"]*")[^>]*>|<textarea[^>]* name=|<kbd>[xruc]<`)
	controls := func(from *fixture, path string) []string {
		return slices.DeleteFunc(control.FindAllString(from.send("GET "+path, "").body, -1), func(tag string) bool { return strings.Contains(tag, `"/logout"`) })
	}
	operated := 0
	for _, path := range f.everyRead(cards) {
		if strings.HasPrefix(path, wire.Prefix) {
			continue
		}
		operated += len(controls(admin, path))
		if found := controls(viewer, path); len(found) > 0 {
			t.Errorf("%s offers a viewer %q", path, found)
		}
	}
	if operated < 50 {
		t.Errorf("an operator has only %d controls, so the pattern misses some", operated)
	}
	viewer.send("GET /profiles", "").want(200, "nightly", "0 3 * * *")
}
