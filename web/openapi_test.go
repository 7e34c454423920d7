package web

import (
	"strings"
	"testing"
)

// Scripts are written against these. A * marks an endpoint that needs a body.
const promisedEndpoints = `
GET /tasks, POST /tasks *, GET /tasks/{id}, PATCH /tasks/{id}, POST /tasks/{id}/comments *, POST /tasks/{id}/heartbeat,
POST /tasks/{id}/block *, POST /tasks/{id}/unblock, POST /tasks/{id}/promote, POST /tasks/{id}/complete,
POST /tasks/{id}/request-changes *, POST /tasks/{id}/reclaim, POST /tasks/{id}/archive, POST /tasks/{id}/reopen,
POST /links *, DELETE /links *, GET /tasks/{id}/attachments, POST /tasks/{id}/attachments *, GET /attachments/{id},
GET /runs, GET /runs/{id}, GET /runs/{id}/log, GET /tasks/{id}/runs,
GET /attention, GET /diagnostics, GET /stats, GET /profiles, POST /causes/{cause}/retry,
POST /profiles/{name}/pause, POST /profiles/{name}/resume, POST /dispatcher/pause, POST /dispatcher/resume, POST /dispatcher/reload,
POST /streams/{name}/events *, GET /events, GET /events/live,
GET /subscriptions, POST /subscriptions *, GET /subscriptions/{name}, PATCH /subscriptions/{name}, DELETE /subscriptions/{name},
POST /subscriptions/{name}/resume, POST /subscriptions/{name}/pause, POST /subscriptions/{name}/retry-now,
POST /subscriptions/{name}/seek *, POST /subscriptions/{name}/test, POST /subscriptions/{name}/rotate-secret,
GET /subscriptions/{name}/attempts, GET /subscriptions/{name}/dead-letters,
POST /subscriptions/{name}/dead-letters/redrive *, POST /subscriptions/{name}/dead-letters/discard *,
GET /watchdogs, POST /watchdogs *, DELETE /watchdogs/{name}, POST /watchdogs/{name}/dismiss,
POST /worker/show, POST /worker/heartbeat, POST /worker/comment *, POST /worker/block *, POST /worker/emit *,
GET /tokens, POST /tokens *, DELETE /tokens/{name}, POST /sign-in-links, POST /data/import *, POST /data/backup *, POST /data/gc`

func TestOpenAPIDescribesEveryPromisedEndpointAndWhetherItNeedsABody(t *testing.T) {
	doc := decode[struct {
		Paths map[string]map[string]struct{ RequestBody struct{ Required bool } }
	}](newFixture(t).send("GET /api/v1/openapi.json", "").want(200))
	for endpoint := range strings.SplitSeq(promisedEndpoints, ",") {
		words := strings.Fields(endpoint)
		op, described := doc.Paths[words[1]][strings.ToLower(words[0])]
		if needsBody := len(words) == 3; !described || op.RequestBody.Required != needsBody {
			t.Errorf("%s: described is %t, and a required body is %t", words, described, op.RequestBody.Required)
		}
	}
}
