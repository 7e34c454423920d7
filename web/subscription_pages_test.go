package web

import (
	"encoding/json"
	"maps"
	"net/url"
	"strings"
	"testing"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
)

func (f *fixture) subscription(name string) stream.Status {
	f.t.Helper()
	return must(f.store.Subscriptions.Get(f.t.Context(), name))(f.t)
}

// fail records a failed call of a subscription's next batch, as a sender would.
func (f *fixture) fail(name string, class stream.Class, reply string) {
	f.t.Helper()
	batch := must(f.store.Subscriptions.Next(f.t.Context(), f.subscription(name).ID))(f.t)
	id := batch.Events[0].ID
	call := stream.Call{At: time.Now(), FirstID: id, LastID: id, Events: 1, Class: class, Error: reply, Excerpt: reply}
	call.ErrorSummary, _, _ = strings.Cut(reply, ": ")
	if _, err := f.store.Subscriptions.Record(f.t.Context(), batch, call); err != nil {
		f.t.Fatal(err)
	}
}

func TestMarkupShowsAsTextWhereThingsNeedAPerson(t *testing.T) {
	const markup, shown = `"><img src=x>`, "&lt;img src=x&gt;"
	f := newFixture(t).signIn()
	pages := func(paths ...string) {
		t.Helper()
		for _, path := range paths {
			if strings.Contains(f.send("GET "+path, "").want(200, shown).body, "<img src=x") {
				t.Errorf("%s has live markup", path)
			}
		}
	}
	f.api("POST /subscriptions", subscriptionBody("billing", `, "max_attempts": 1`)).want(201)
	f.api("POST /streams/orders/events", `{"events": [{"kind": "paid", "payload": {"x": "\"><img src=x>"}}]}`).want(200)
	f.fail("billing", stream.Unavailable, markup)
	pages("/", "/attention", "/subscriptions", "/subscriptions/billing", "/profiles", "/events?stream=system")

	f.send("POST /subscriptions/billing/resume", "skip=true").want(303)
	f.send("GET /subscriptions/billing", "").want(200, "1 dead letter")
	pages("/subscriptions/billing", "/attention", "/events?stream=orders")
	f.send("POST /subscriptions/billing/discard", "").want(303)

	one, two := f.ended(task.Settings{Title: markup}, 1, markup), f.ended(task.Settings{Title: markup}, 1, markup)
	typed := url.QueryEscape(markup)
	pages("/attention", "/profiles", "/events?stream=board", "/tasks/"+one+"/edit", "/?search="+typed, "/?assignee="+typed, "/runs?profile="+typed, "/events?kind="+typed)
	for _, a := range []answer{
		f.send("POST /tasks", "verb=archive&card="+one+"&card="+two).want(200, shown),
		f.send("POST /tasks/"+one+"/unblock", "reason="+typed, "HX-Request", "true").want(409, shown),
		f.send("POST /new-subscription", "name="+typed+"&headers="+typed).want(422, shown),
	} {
		if strings.Contains(a.body, "<img src=x") {
			t.Errorf("there is live markup in %s", a.body)
		}
	}
}

func TestAHaltedSubscriptionIsFirstAndRed(t *testing.T) {
	f := newFixture(t).signIn()
	f.send("GET /subscriptions", "").want(200, "No subscriptions yet")
	f.api("POST /subscriptions", subscriptionBody("alpha", "")).want(201)
	f.api("POST /subscriptions", subscriptionBody("omega", `, "max_attempts": 1`)).want(201)
	f.api("POST /streams/orders/events", `{"events": [{"kind": "paid"}]}`).want(200)
	f.fail("omega", stream.Unavailable, "HTTP 503")

	f.send("GET /subscriptions", "").rows("subscription", "omega", "alpha").
		want(200, `id="subscription-omega" class="stopped"`, "The receiver was unavailable", "HTTP 503", `action="/subscriptions/omega/resume"`)
	f.send("POST /subscriptions/omega/resume", "").want(303)
	f.send("POST /subscriptions/omega/resume", "").want(409, "it is active")
}

func TestEditingASubscriptionChangesOnlyWhatWasEdited(t *testing.T) {
	f := newFixture(t).signIn()
	f.api("POST /subscriptions", subscriptionBody("billing", `, "headers": {"X-Key": "hunter2"}`)).want(201)
	save := func(field, value string, meanwhile map[string]any) stream.Status {
		t.Helper()
		page := f.send("GET /subscriptions/billing/edit", "").want(200)
		if strings.Contains(page.body, "hunter2") {
			t.Fatal("the form shows a header's value")
		}
		form := writeDelivery(f.subscription("billing").Settings)
		form.Set("shown", page.first(`name="shown" value="(.+?)"`))
		form.Set(field, value)
		if meanwhile != nil {
			f.api("PATCH /subscriptions/billing", string(must(json.Marshal(meanwhile))(t))).want(200)
		}
		f.send("POST /subscriptions/billing/edit", form.Encode()).want(303)
		return f.subscription("billing")
	}
	if got := save("batch_size", "5", map[string]any{"max_attempts": 3}); got.BatchSize != 5 || got.MaxAttempts != 3 || got.Headers["X-Key"] != "hunter2" {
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
		if got := save(c.field, c.value, nil).Headers; !maps.Equal(got, c.want) {
			t.Errorf("after %s %q the headers are %v", c.field, c.value, got)
		}
	}
}
