package web

import (
	"testing"

	"andon/internal/fault"
)

func TestAResponderLearnsNoSecretFromAnAnswer(t *testing.T) {
	f, _ := newFixtureWithProblems(t)
	f.reloadErr = fault.New(fault.Invalid, `line 2: server.public_url must not be "https://me:HUSH@example.com"`)
	token := f.createToken("on-call", "responder")

	f.api("POST /dispatcher/reload", "").want(422, "HUSH")
	f.signedInAs(adminToken).send("POST /reload", "").want(422, "HUSH")
	f.apiAs(token, "POST /dispatcher/reload", "").want(422, "only an operator").wantNone("HUSH")
	f.signedInAs(token).send("POST /reload", "").want(422, "only an operator").wantNone("HUSH")

	f.apiAs(token, "POST /subscriptions/halted/resume", "").want(200, `"http://127.0.0.1:8080"`).wantNone("HUSH")
	f.api("POST /subscriptions/halted/pause", "").want(200, "HUSH")
}
