package web

import (
	"bufio"
	"fmt"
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

// failingSubscriptions are the subscriptions that newFixtureWithProblems creates, each named for its state.
var failingSubscriptions = []string{"halted", "skipped", "retrying"}

const configWithProblems = `
profiles:
  shell: {command: [sh], completion: exit, shared_breaker: false}
  keyless: {command: [sh]}
schedules:
  nightly: {cron: "0 3 * * *", card: {title: Back up}}
`

// newFixtureWithProblems fills a board with everything that a page offers a control for, and returns the ids of its
// cards. Every value that a viewer must not see contains the word HUSH.
func newFixtureWithProblems(t *testing.T) (*fixture, []string) {
	f := newFixture(t)
	f.store.SetPolicy(must(config.Parse([]byte(configWithProblems), f.home))(t).Policy)

	blocked := f.runCard(task.Settings{}, 1, "no route")
	cards := []string{
		blocked,
		f.runCard(task.Settings{}, 1, "no route"),
		f.runCard(task.Settings{}, 0, ""),
		string(f.startRun(task.Settings{}).Task.ID),
		f.createCard(task.Draft{Status: task.Triage}),
		f.createCard(task.Draft{}),
		f.createCard(task.Draft{Parents: []task.ID{task.ID(blocked)}}),
	}
	file := store.File{Name: "a.txt", Content: strings.NewReader("a")}
	must(f.store.Attachments.Add(t.Context(), task.ID(blocked), "admin", file))(t)
	f.runCard(task.Settings{Assignee: "keyless"}, 78, "no key") // Exit code 78 halts the profile.
	f.api("POST /dispatcher/pause", "").want(200)

	for name, maxAttempts := range map[string]int{"halted": 1, "skipped": 1, "retrying": 9} {
		body := fmt.Sprintf(`{
			"name": %q,
			"streams": ["orders"],
			"max_attempts": %d,
			"headers": {"X-Key": "HUSH"},
			"url": "http://HUSH:HUSH@127.0.0.1:8080/HUSH?key=HUSH",
			"ready_url": "http://127.0.0.1:8080/ready/HUSH"
		}`, name, maxAttempts)
		f.api("POST /subscriptions", body).want(201)
	}
	watchdog := stream.Watchdog{
		Name:   "shipping",
		Stream: "orders",
		After:  "paid",
		Expect: []string{"sent"},
		Within: time.Hour,
	}
	must(f.store.Watchdogs.Create(t.Context(), watchdog))(t)
	f.api("POST /streams/orders/events", `{"events": [{"kind": "paid"}]}`).want(200)
	for _, name := range failingSubscriptions {
		f.failDelivery(name, stream.ClassUnavailable, "HTTP 503: malformed HUSH")
	}
	f.api("POST /subscriptions/skipped/resume", `{"skip": true}`).want(200)
	return f, cards
}

// readablePaths lists the path of every GET route except the streams, once for each card or subscription it can name.
func (f *fixture) readablePaths(cards []string) []string {
	paths := []string{"/events?stream=system", "/?archived=50", "/?search=nothing"}
	for _, route := range f.protectedRoutes() {
		if route.method != http.MethodGet || strings.HasSuffix(route.pattern, "/live") {
			continue
		}
		names := []string{"1"}
		switch {
		case strings.Contains(route.pattern, "/subscriptions/"):
			names = failingSubscriptions
		case strings.Contains(route.pattern, "/watchdogs/"):
			names = []string{"shipping"}
		case strings.Contains(route.pattern, "/tasks/"):
			names = cards
		case strings.Contains(route.pattern, "/schedules/"):
			names = []string{"nightly"}
		}
		for _, name := range names {
			paths = append(paths, strings.Replace(route.path, "/1", "/"+name, 1))
		}
	}
	return slices.Compact(paths)
}

func TestOnlyAnOperatorSeesAReceiversURLPathOrReply(t *testing.T) {
	for _, role := range []string{"viewer", "responder"} {
		t.Run(role, func(t *testing.T) { checkRedaction(t, role) })
	}
}

func checkRedaction(t *testing.T, role string) {
	f, cards := newFixtureWithProblems(t)
	token := f.createToken("vera", role)
	viewer := f.signedInAs(token)
	admin := f.signedInAs(adminToken)

	var pathsWithSecrets []string
	for _, path := range f.readablePaths(cards) {
		if strings.Contains(admin.send("GET "+path, "", bearer(adminToken)...).body, "HUSH") {
			pathsWithSecrets = append(pathsWithSecrets, path)
		}
		leaks := viewer.send("GET "+path, "", bearer(token)...).findAll(`(.{0,80}(?:HUSH|whsec_))`)
		if leaks != nil {
			t.Errorf("%s shows a viewer %q", path, leaks)
		}
	}
	for _, path := range []string{
		"/attention",
		"/subscriptions/halted",
		"/events?stream=system",
		"/api/v1/events",
		"/api/v1/attention",
		"/api/v1/diagnostics",
		"/api/v1/subscriptions",
		"/api/v1/subscriptions/halted/attempts",
		"/api/v1/subscriptions/skipped/dead-letters",
	} {
		if !slices.Contains(pathsWithSecrets, path) {
			t.Errorf("%s has nothing to hide, so it proves nothing", path)
		}
	}
	sub := decode[wire.Subscription](f.apiAs(token, "GET /subscriptions/halted", "").want(200))
	if *sub.URL != "http://127.0.0.1:8080" || *sub.LastError != "HTTP 503" {
		t.Errorf("a viewer is left with %q and %q", *sub.URL, *sub.LastError)
	}

	f.api("POST /streams/orders/events", `{"events": [{"kind": "the-end"}]}`).want(200)
	live := bufio.NewScanner(f.open("GET /api/v1/events/live?after=0", "", bearer(token)...).Body)
	var received string
	for !strings.Contains(received, "the-end") && live.Scan() {
		received += live.Text()
	}
	if strings.Contains(received, "HUSH") || !strings.Contains(received, "HTTP 503") {
		t.Errorf("the stream sent %s", received)
	}
}

// The board's banner shows only the most serious problem, which in the test above is a halted profile.
func TestAViewerSeesNoReplyInTheBoardsBanner(t *testing.T) {
	f, _ := newFixtureWithProblems(t)
	f.api("POST /profiles/keyless/resume", "").want(200)
	viewer := f.signedInAs(f.createToken("vera", "viewer"))

	f.signedInAs(adminToken).send("GET /", "").want(200, "HUSH")
	if leaks := viewer.send("GET /", "").want(200, "HTTP 503").findAll(`(.{0,80}HUSH)`); leaks != nil {
		t.Errorf("the board shows a viewer %q", leaks)
	}
}

// controlPattern matches the markup that lets a user change something: a tag that posts, drags, selects a card or
// links to a form; a text area; or the hint for a keyboard shortcut that acts.
var controlPattern = regexp.MustCompile(
	`<[^>]*(?:method="post"|hx-post|formaction|draggable="true"|name="card"|href="[^"]*/(?:new|edit)[^"]*")[^>]*>` +
		`|<textarea[^>]* name=` +
		`|<kbd>[xruc]<`)

// controls returns the controls on a page, except for the sign-out button, which everyone has.
func (f *fixture) controls(path string) []string {
	tags := controlPattern.FindAllString(f.send("GET "+path, "").body, -1)
	return slices.DeleteFunc(tags, func(tag string) bool { return strings.Contains(tag, `"/logout"`) })
}

func TestAViewerSeesNoControl(t *testing.T) {
	f, cards := newFixtureWithProblems(t)
	viewer := f.signedInAs(f.createToken("vera", "viewer"))
	admin := f.signedInAs(adminToken)
	adminControls := 0
	for _, path := range f.readablePaths(cards) {
		if strings.HasPrefix(path, wire.Prefix) {
			continue
		}
		adminControls += len(admin.controls(path))
		if found := viewer.controls(path); len(found) > 0 {
			t.Errorf("%s offers a viewer %q", path, found)
		}
	}
	if adminControls < 50 {
		t.Errorf("an operator has only %d controls, so the pattern misses some", adminControls)
	}
	viewer.send("GET /schedules/nightly", "").want(200, "At 03:00, every day", "0 3 * * *")
}
