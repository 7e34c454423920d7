package web

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"andon/internal/stream"
	"andon/internal/task"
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
	resume := f.shownForm("/subscriptions", "resume-omega")
	resume.press().want(303)
	resume.press().want(409, "was resumed since the page showed it")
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
	} {
		if got := save(c.field, c.value, "").Headers; !maps.Equal(got, c.want) {
			t.Errorf("after %s %q the headers are %v", c.field, c.value, got)
		}
	}
}

func TestMovingAWebhookAsksWhatHappensToItsHeaders(t *testing.T) {
	const moved = "http://127.0.0.1:8081/hook"
	f := newFixture(t).signIn()
	for _, c := range []struct {
		name, choice, typed, patch string
		want                       map[string]string
	}{
		{"kept", "keep", "", `"keep_headers": true`, map[string]string{"X-Key": "hunter2"}},
		{"replaced", "", "A: 1", `"headers": {"A": "1"}`, map[string]string{"A": "1"}},
		{"removed", "remove", "", `"headers": null`, nil},
	} {
		byForm, byAPI := c.name, c.name+"-api"
		for _, name := range []string{byForm, byAPI} {
			f.api("POST /subscriptions", subscriptionBody(name, `, "headers": {"X-Key": "hunter2"}`)).want(201)
		}
		form := formatSubscriptionSettings(f.subscription(byForm).Settings)
		form.Set("url", moved)
		form.Set("keep_headers", "")
		f.send("POST /subscriptions/"+byForm+"/edit", form.Encode()).
			want(422, "keep, replace or remove its headers (X-Key)", "Send them to the new address")
		form.Set("keep_headers", c.choice)
		form.Set("headers", c.typed)
		f.send("POST /subscriptions/"+byForm+"/edit", form.Encode()).want(303)

		f.api("PATCH /subscriptions/"+byAPI, `{"url": "`+moved+`"}`).want(422, "(X-Key)", "--keep-headers")
		f.api("PATCH /subscriptions/"+byAPI, `{"url": "`+moved+`", `+c.patch+`}`).want(200)

		for _, name := range []string{byForm, byAPI} {
			if got := f.subscription(name); got.URL != moved || !maps.Equal(got.Headers, c.want) {
				t.Errorf("%s has %s and %v", name, got.URL, got.Headers)
			}
		}
	}
}

func TestSavingTheFormKeepsErrorNamesWhole(t *testing.T) {
	f := newFixture(t).signIn()
	f.api("POST /subscriptions", subscriptionBody("billing", `, "unavailable_errors": ["Sorry, not yet"]`)).want(201)
	form := formatSubscriptionSettings(f.subscription("billing").Settings)
	for _, want := range [][]string{{"Sorry, not yet"}, {"Bad Gateway", "Warming"}} {
		form.Set("unavailable_errors", strings.Join(want, ", "))
		f.send("POST /subscriptions/billing/edit", form.Encode()).want(303)
		if got := f.subscription("billing").UnavailableErrors; !slices.Equal(got, want) {
			t.Errorf("the names are %q, want %q", got, want)
		}
	}
}

func TestTypingEveryPlaceholderGivesASubscriptionThatDelivers(t *testing.T) {
	f := newFixture(t).signIn()
	form := formatSubscriptionSettings(stream.DefaultSettings())
	form.Set("url", hookURL)
	var typed []string
	for _, input := range f.send("GET /new-subscription", "").findAll(`<input ([^>]*id="field-[^>]*)>`) {
		if match := regexp.MustCompile(`name="(.+?)".* placeholder="([^"]+)"`).FindStringSubmatch(input); match != nil {
			form.Set(match[1], match[2])
			typed = append(typed, match[1])
		}
	}
	if want := []string{"name", "streams", "kinds"}; !slices.Equal(typed, want) {
		t.Errorf("%v have placeholders, but only those of %v are known to work", typed, want)
	}
	f.send("POST /new-subscription", form.Encode()).want(200, "Created billing")
	f.createCard(task.Draft{})
	if got := f.subscription("billing"); got.Lag == 0 {
		t.Errorf("no event waits for %v", got.Filter)
	}
}

func TestTwoEditsOfTheHeadersDoNotOverwriteEachOtherSilently(t *testing.T) {
	const fingerprints = `name="shown" value="(.+?)"`
	for _, patch := range []string{`{"headers": {"X-Key": "theirs"}}`, `{"url": "` + hookURL + `/theirs"}`} {
		f := newFixture(t).signIn()
		f.api("POST /subscriptions", subscriptionBody("billing", `, "headers": {"X-Key": "old"}`)).want(201)
		form := formatSubscriptionSettings(f.subscription("billing").Settings)
		form.Set("shown", f.send("GET /subscriptions/billing/edit", "").findFirst(fingerprints))
		form.Set("headers", "X-Key: mine")
		f.api("PATCH /subscriptions/billing", patch).want(200)

		refused := f.send("POST /subscriptions/billing/edit", form.Encode()).want(409, "nothing was saved")
		form.Set("shown", refused.findFirst(fingerprints))
		f.send("POST /subscriptions/billing/edit", form.Encode()).want(303)
		if got := f.subscription("billing").Headers["X-Key"]; got != "mine" {
			t.Errorf("after %s and a second save, the header is %q", patch, got)
		}
	}
}
