package web

import (
	"context"
	"sync"
	"testing"
	"time"

	"andon/internal/config"
	"andon/internal/health"
	"andon/internal/task"
)

// fakeCheckups stands in for the doctor, and counts how often it is asked to check.
type fakeCheckups struct {
	mu      sync.Mutex
	started int
	latest  health.LatestCheckup
}

const quotedSecret = "a-quoted-secret"

func (c *fakeCheckups) Checkup(_ context.Context, profile string) (health.Checkup, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.started++
	c.latest = health.LatestCheckup{Checkup: health.Checkup{At: time.Now(), Findings: []health.Finding{{
		Profile: profile, Subject: "program", Status: health.FoundProblem,
		Summary: "it <fails>", Fix: "run `make`", Detail: quotedSecret,
	}}}}
	return c.latest.Checkup, nil
}

func (c *fakeCheckups) StartCheckup(profile string) <-chan struct{} {
	_, _ = c.Checkup(context.Background(), profile)
	done := make(chan struct{})
	close(done)
	return done
}

func (c *fakeCheckups) LatestCheckup(string) health.LatestCheckup {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.latest
}

func TestOnlyAPersonWhoMayRespondStartsACheckup(t *testing.T) {
	f := newFixture(t).signIn()
	viewer := f.signedInAs(f.createToken("wall", "viewer"))
	responder := f.signedInAs(f.createToken("night", "responder"))
	viewer.send("GET /profiles/shell", "").want(200, "Not checked").wantNone("Check again")
	viewer.send("POST /profiles/shell/check", "").want(403)
	f.send("GET /profiles/shell", "", "HX-Request", "true").want(200, "Not checked")
	f.send("GET /profiles/nobody", "").want(404)
	f.send("POST /profiles/nobody/check", "").want(404)

	responder.send("GET /profiles/Shell", "").want(200, "1 problem", "it &lt;fails&gt;", "<code>make</code>")
	f.send("GET /profiles/shell", "").want(200, "1 problem")
	if f.started != 1 {
		t.Errorf("%d checkups have started", f.started)
	}
	responder.send("POST /profiles/shell/check", "", "HX-Request", "true").want(200, "Checked shell. 1 problem.")
}

func TestAProfilesPageKeepsSecretsFromEachRole(t *testing.T) {
	f := newFixture(t).signIn()
	f.store.SetPolicy(must(config.Parse([]byte(`
profiles:
  report:
    command: [curl, --user, "me:in-an-argument", --header, "Key: in-a-variable"]
    check: [KEY=in-an-argument]
    env: {REPORT_KEY: in-a-variable, PLACE: not-marked-secret}
`), f.home))(t).Policy)
	f.send("GET /profiles/report", "").
		want(200, "in-an-argument", "Key: [masked]", "PLACE, REPORT_KEY", quotedSecret).
		wantNone("in-a-variable", "not-marked-secret")
	for _, role := range []string{"viewer", "responder"} {
		f.signedInAs(f.createToken(role, role)).send("GET /profiles/report", "").
			want(200, "curl …", "1 problem").
			wantNone("in-an-argument", "in-a-variable", "not-marked-secret", quotedSecret, "New card", ">Pause<")
	}
	f.api("POST /doctor", "").want(200, quotedSecret)
	f.apiAs(f.createToken("wall", "viewer"), "POST /doctor", "").want(403)
	f.apiAs(f.createToken("night", "responder"), "POST /doctor", "").want(200, "program").wantNone(quotedSecret)
}

func TestAResponderHasTheButtonOfTheBoardsBanner(t *testing.T) {
	f := newFixture(t).signIn()
	f.store.SetPolicy(must(config.Parse([]byte("profiles: {keyless: {command: [report]}}"), f.home))(t).Policy)
	f.runCard(task.Settings{Assignee: "keyless"}, 78, "no key")
	f.signedInAsResponder().send("GET /", "").want(200, `action="/profiles/keyless/resume"`)
	f.signedInAs(f.createToken("wall", "viewer")).send("GET /", "").want(200, "no key").wantNone("keyless/resume")
}

func TestOnlyOperatorsGetTheGuideUntilItIsDismissed(t *testing.T) {
	f := newFixture(t).signIn()
	for _, role := range []string{"viewer", "responder"} {
		other := f.signedInAs(f.createToken(role, role))
		other.send("GET /", "").want(200, "No cards yet").wantNone("Getting started", "andon create")
		other.send("POST /guide/close", "").want(403)
	}
	f.send("GET /?search=tea", "").wantNone("Getting started")
	f.send("GET /", "").want(200, "Getting started", "0 of 3 done", `href="/settings#notify"`)
	f.send("GET /", "").want(200, "--agent claude --home ", string(f.home))
	f.send("GET /settings", "").want(200, `id="notify"`)
	f.send("POST /guide/close", "").want(303)
	f.send("GET /", "").want(200).wantNone("Getting started")
}
