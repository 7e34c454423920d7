package web

import (
	"maps"
	"strings"
	"testing"

	"andon/internal/stream"
)

func TestAHaltedSubscriptionIsFirstAndRed(t *testing.T) {
	f := newFixture(t).signIn()
	f.send("GET /subscriptions", "").want(200, "No subscriptions yet")
	f.api("POST /subscriptions", subscriptionBody("alpha", "")).want(201)
	f.api("POST /subscriptions", subscriptionBody("omega", `, "max_attempts": 1`)).want(201)
	f.api("POST /streams/orders/events", `{"events": [{"kind": "paid"}]}`).want(200)
	f.failDelivery("omega", stream.ClassUnavailable, "HTTP 503")

	page := f.send("GET /subscriptions", "").wantRows("subscription", "omega", "alpha")
	page.want(200, `id="subscription-omega" class="stopped"`, `action="/subscriptions/omega/resume"`)
	page.want(200, "The receiver was unavailable", "HTTP 503")
	f.send("POST /subscriptions/omega/resume", "").want(303)
	f.send("POST /subscriptions/omega/resume", "").want(409, "it is active")
}

func TestEditingASubscriptionChangesOnlyWhatWasEdited(t *testing.T) {
	f := newFixture(t).signIn()
	f.api("POST /subscriptions", subscriptionBody("billing", `, "headers": {"X-Key": "hunter2"}`)).want(201)
	// save edits one field in the form. It sends concurrentPatch, if there is one, while the form is open.
	save := func(field, value, concurrentPatch string) stream.Status {
		t.Helper()
		page := f.send("GET /subscriptions/billing/edit", "").want(200)
		if strings.Contains(page.body, "hunter2") {
			t.Fatal("the form shows a header's value")
		}
		form := formatSubscriptionSettings(f.subscription("billing").Settings)
		form.Set("shown", page.findFirst(`name="shown" value="(.+?)"`))
		form.Set(field, value)
		if concurrentPatch != "" {
			f.api("PATCH /subscriptions/billing", concurrentPatch).want(200)
		}
		f.send("POST /subscriptions/billing/edit", form.Encode()).want(303)
		return f.subscription("billing")
	}
	got := save("batch_size", "5", `{"max_attempts": 3}`)
	if got.BatchSize != 5 || got.MaxAttempts != 3 || got.Headers["X-Key"] != "hunter2" {
		t.Errorf("the settings are %+v", got.Settings)
	}
	for _, c := range []struct {
		field, value string
		want         map[string]string
	}{
		{"headers", "A: 1\r\nB: 2", map[string]string{"A": "1", "B": "2"}},
		{"headers", "none", nil},
		{"headers", "A: 3", map[string]string{"A": "3"}},
		{"url", hookURL + "/v2", map[string]string{"A": "3"}},
		{"url", "http://127.0.0.1:8081/hook", nil},
	} {
		if got := save(c.field, c.value, "").Headers; !maps.Equal(got, c.want) {
			t.Errorf("after %s %q the headers are %v", c.field, c.value, got)
		}
	}
}
