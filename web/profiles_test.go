package web

import (
	"strings"
	"testing"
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
