package web

import (
	"strings"
	"testing"
)

// promisedEndpoints are the endpoints that users' scripts rely on. A * marks one that needs a request body.
const promisedEndpoints = `
GET /tasks
POST /tasks *
GET /tasks/{id}
PATCH /tasks/{id}
POST /tasks/{id}/comments *
POST /tasks/{id}/heartbeat
POST /tasks/{id}/block *
POST /tasks/{id}/unblock
POST /tasks/{id}/promote
POST /tasks/{id}/complete
POST /tasks/{id}/approve
POST /tasks/{id}/request-changes
POST /tasks/{id}/resolve
POST /tasks/{id}/land
POST /tasks/{id}/reclaim
POST /tasks/{id}/archive
POST /tasks/{id}/reopen
POST /links *
DELETE /links *
GET /tasks/{id}/attachments
POST /tasks/{id}/attachments *
GET /attachments/{id}
GET /runs
GET /runs/{id}
GET /runs/{id}/log
GET /tasks/{id}/runs
GET /attention
GET /diagnostics
GET /stats
GET /profiles
GET /bases
POST /bases/{id}/retry
POST /causes/{cause}/retry
POST /profiles/{name}/pause
POST /profiles/{name}/resume
POST /dispatcher/pause
POST /dispatcher/resume
POST /dispatcher/reload
POST /streams/{name}/events *
GET /events
GET /events/live
GET /subscriptions
POST /subscriptions *
GET /subscriptions/{name}
PATCH /subscriptions/{name}
DELETE /subscriptions/{name}
POST /subscriptions/{name}/resume
POST /subscriptions/{name}/pause
POST /subscriptions/{name}/retry-now
POST /subscriptions/{name}/seek *
POST /subscriptions/{name}/test
POST /subscriptions/{name}/rotate-secret
GET /subscriptions/{name}/attempts
GET /subscriptions/{name}/dead-letters
POST /subscriptions/{name}/dead-letters/redrive *
POST /subscriptions/{name}/dead-letters/discard *
GET /watchdogs
POST /watchdogs *
DELETE /watchdogs/{name}
POST /watchdogs/{name}/dismiss
POST /worker/show
POST /worker/heartbeat
POST /worker/comment *
POST /worker/block *
POST /worker/emit *
POST /worker/approve *
POST /worker/request-changes
GET /tokens
POST /tokens *
DELETE /tokens/{name}
POST /sign-in-links
POST /data/import *
POST /data/backup
POST /data/gc
`

func TestOpenAPIDescribesEveryPromisedEndpointAndWhetherItNeedsABody(t *testing.T) {
	type operation struct {
		RequestBody struct{ Required bool }
	}
	type document struct {
		Paths map[string]map[string]operation
	}
	f := newFixture(t)
	doc := decode[document](f.send("GET /api/v1/openapi.json", "").want(200))
	for line := range strings.SplitSeq(strings.TrimSpace(promisedEndpoints), "\n") {
		endpoint, needsBody := strings.CutSuffix(line, " *")
		method, path, _ := strings.Cut(endpoint, " ")
		op, described := doc.Paths[path][strings.ToLower(method)]
		if !described || op.RequestBody.Required != needsBody {
			t.Errorf("%s: described is %t, and a required body is %t", line, described, op.RequestBody.Required)
		}
	}
}
