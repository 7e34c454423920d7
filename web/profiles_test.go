package web

import (
	"strings"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestTheProfilesPageSaysOnceWhyTheSandboxCannotRun(t *testing.T) {
	f := newAgentFixture(t, "")
	f.send("GET /profiles", "").want(200, "Sandboxed (auto)", "Sandbox off").wantNone("cannot run the sandbox")

	policy := f.agentPolicy("")
	policy.Profiles["other"] = policy.Profiles["coder"]
	policy.SandboxProblem = "bwrap is missing: install bubblewrap"
	f.store.SetPolicy(policy)
	page := f.send("GET /profiles", "").want(200, "run without it: coder, other.", "Not sandboxed (auto)")
	page.wantNone("Nothing is wrong")
	if n := strings.Count(page.body, "install bubblewrap"); n != 1 {
		t.Errorf("the page says %d times how to enable it", n)
	}
}

func TestPausingAHeldProfileKeepsItsError(t *testing.T) {
	f := newAgentFixture(t, "")
	f.runCard(task.Settings{}, 75, "over the quota")
	f.send("POST /profiles/shell/pause", "").want(303)
	f.send("GET /profiles", "").want(200,
		"Paused by admin, and also held, as it hit a rate limit or an outage", "the hold ends", "over the quota")
	profile := decode[wire.Profile](f.api("POST /profiles/shell/pause", "").want(200))
	if profile.State != task.Paused || profile.Error == nil || profile.Until == nil {
		t.Errorf("the API gives %+v", profile)
	}

	f.send("POST /profiles/shell/resume", "").want(303)
	f.send("POST /profiles/shell/pause", "").want(303)
	f.send("GET /profiles", "").want(200, "Paused by admin").wantNone("also held", "over the quota")
}

func TestTheProfilesPageSaysWhoPausedTheBoard(t *testing.T) {
	f := newStepsFixture(t)
	f.send("GET /profiles", "").want(200).wantNone("was paused")
	f.send("POST /board/pause", "").want(303)
	f.send("GET /profiles", "").want(200, "The board was paused by admin")
}

func TestAProfileCountsOnlyTheRunsThatFailed(t *testing.T) {
	f := newStepsFixture(t)
	f.send("GET /profiles", "").want(200, "No run has ended yet").wantNone("/runs?profile=")
	f.blockCards(1, "no access")
	f.send("GET /profiles", "").want(200, "1 run · none failed")
	f.failCards(2, "error: no such table")
	failed := f.send("GET /profiles", "").want(200, "3 runs").linkURL("2 failed")
	f.send("GET "+failed, "").wantRows("run", "3", "2")
}

func TestTheDiagnosticsLinkToTheFirstFewUnassignedCards(t *testing.T) {
	f := newStepsFixture(t)
	var ids []string
	for range 6 {
		f.send("GET /profiles", "").want(200, ids...).wantNone("More cards")
		ids = append(ids, f.createCard(task.Draft{}))
	}
	page := f.send("GET /profiles", "").want(200, "More cards have no assignee")
	if linked := page.findAll(`href="/tasks/(t_\w+)"`); len(linked) != 5 {
		t.Errorf("it links to %v", linked)
	}
	f.send("GET "+page.linkURL("See them on the board"), "").want(200, ids...)
}
