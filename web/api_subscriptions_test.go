package web

import (
	"fmt"
	"strings"
	"testing"

	"andon/internal/wire"
)

// hookURL is never called, because no sender runs in these tests.
const hookURL = "http://127.0.0.1:8080/hook"

// subscriptionBody returns a request to create a subscription. moreFields is "", or starts with a comma.
func subscriptionBody(name, moreFields string) string {
	return fmt.Sprintf(`{"name": %q, "streams": ["orders"], "url": %q%s}`, name, hookURL, moreFields)
}

func TestBadSubscriptionRequestsExplainTheErrorAndChangeNothing(t *testing.T) {
	f := newFixture(t)
	f.api("POST /subscriptions", subscriptionBody("billing", "")).want(201)
	f.api("POST /streams/orders/events", `{"events": [{"kind": "paid"}]}`).want(200)
	const watchdog = `{"name": "w", "stream": "orders", "after": "paid", "expect": ["shipped"], "within_ms": 1000}`
	f.api("POST /watchdogs", watchdog).want(201)
	state := func() string {
		return fmt.Sprint(f.api("GET /subscriptions", "").body, f.api("GET /watchdogs", "").body, f.lastEventID())
	}
	before := state()
	for _, c := range []struct {
		request, body string
		status        int
		detail        string
	}{
		{"POST /subscriptions", subscriptionBody("Billing", ""), 409, "already a subscription named billing"},
		{"POST /subscriptions", subscriptionBody("a/b", ""), 422, "is not a name"},
		{"POST /subscriptions", `{"name": "a", "streams": ["orders"]}`, 422, "needs a url"},
		{"POST /subscriptions", `{"name": "a", "url": "` + hookURL + `"}`, 422, "at least one stream"},
		{"POST /subscriptions", `{"name": "a", "streams": ["orders"], "url": "file:///hunter2"}`, 422, "http or https"},
		{"POST /subscriptions", `{"name": "a", "streams": ["orders"], "receiver": "sh"}`, 422, "config.yaml"},
		{"POST /subscriptions", subscriptionBody("a", `, "kinds": ["a b"]`), 422, "not a kind"},
		{"POST /subscriptions", subscriptionBody("a", `, "start": "yesterday"`), 422, "now or beginning"},
		{"POST /subscriptions", subscriptionBody("a", `, "batch_size": 0`), 422, "batch_size must be from 1"},
		{"POST /subscriptions", subscriptionBody("a", `, "batch_size": "5"`), 422, "batch_size: expected"},
		{"POST /subscriptions", subscriptionBody("a", `, "batch_size": 1.5`), 422, "batch_size"},
		{"POST /subscriptions", subscriptionBody("a", `, "batch_size": 1e999`), 422, "batch_size: expected"},
		{"POST /subscriptions", subscriptionBody("a", `, "kinds": 1e999`), 422, "kinds: expected"},
		{
			"POST /subscriptions", subscriptionBody("a", `, "timeout_ms": 9223372036854775807`),
			422, "timeout_ms must be from 1",
		},
		{"POST /subscriptions", subscriptionBody("a", `, "headers": {"Bearer hunter2": ""}`), 422, "name of a header"},
		{
			"POST /subscriptions", subscriptionBody("a", `, "headers": ["X-Key: hunter2"]`),
			422, "headers: expected object",
		},
		{"PATCH /subscriptions/billing", `{"url": null}`, 422, "needs a url"},
		{"PATCH /subscriptions/billing", `{"name": "other"}`, 422, "name: unexpected property"},
		{"PATCH /subscriptions/billing", `{"streams": ["*"]}`, 409, "while events wait"},
		{"POST /subscriptions/billing/resume", ``, 409, "it is active"},
		{"POST /subscriptions/billing/seek", `{}`, 422, "after"},
		{"POST /subscriptions/billing/seek", `{"after": 2}`, 422, "from 0 to 1"},
		{"POST /subscriptions/billing/dead-letters/redrive", `{}`, 422, "event_ids"},
		{"POST /subscriptions/billing/dead-letters/discard", `{"event_ids": [1]}`, 404, "not a dead letter"},
		{"POST /subscriptions/other/pause", ``, 404, "no subscription"},
		{"GET /subscriptions/other/attempts", ``, 404, "no subscription"},
		{"DELETE /subscriptions/other", ``, 404, "no subscription"},
		{"POST /watchdogs", watchdog, 409, "already a watchdog"},
		{"POST /watchdogs", strings.Replace(watchdog, "1000", "-1", 1), 422, "within_ms must be from 1"},
		{"POST /watchdogs/other/dismiss", ``, 404, "no watchdog"},
		{"GET /events?kind=a+b", ``, 422, "not a kind"},
	} {
		got := f.api(c.request, c.body)
		detail := decode[wire.Problem](got).Detail
		if got.status != c.status || !strings.Contains(detail, c.detail) || strings.Contains(got.body, "hunter2") {
			t.Errorf("%s %s gives %s, want %d with %q", c.request, c.body, got.body, c.status, c.detail)
		}
	}
	if after := state(); after != before {
		t.Errorf("%s became %s", before, after)
	}
}

func TestHeadersAreNeverShownAndASecretOnlyWhenItIsNew(t *testing.T) {
	f := newFixture(t)
	created := f.api("POST /subscriptions", subscriptionBody("billing", `, "headers": {"x-key": "hunter2"}`)).
		want(201, `"header_names":["X-Key"]`, `"secret":"whsec_`)
	rotated := f.api("POST /subscriptions/billing/rotate-secret", "").want(200, `"secret":"whsec_`)
	sameSecret := decode[wire.Subscription](created).Secret == decode[wire.Subscription](rotated).Secret
	if sameSecret || strings.Contains(created.body+rotated.body, "hunter2") {
		t.Errorf("the responses are %s and %s", created.body, rotated.body)
	}
	for _, request := range []string{
		"GET /subscriptions",
		"GET /subscriptions/billing",
		"PATCH /subscriptions/billing",
		"POST /subscriptions/billing/retry-now",
		"POST /subscriptions/billing/pause",
		"POST /subscriptions/billing/resume",
		"GET /events",
	} {
		body := f.api(request, "").want(200).body
		if strings.Contains(body, "hunter2") || strings.Contains(body, "whsec_") {
			t.Errorf("%s shows %s", request, body)
		}
	}
}

func TestAnEditKeepsWhatItLeavesOutAndNullRestoresADefault(t *testing.T) {
	f := newFixture(t)
	body := subscriptionBody("billing", `, "batch_size": 5, "timeout_ms": 7, "headers": {"X-Key": "a"}`)
	f.api("POST /subscriptions", body).want(201)
	f.api("PATCH /subscriptions/billing", `{"timeout_ms": null}`).
		want(200, `"batch_size":5,`, `"timeout_ms":20000,`, `"header_names":["X-Key"]`)
	f.api("PATCH /subscriptions/billing", `{"headers": null, "unavailable_errors": []}`).
		want(200, `"header_names":[]`, `"unavailable_errors":[]`)
}
