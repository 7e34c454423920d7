package web

import (
	"crypto/rand"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"testing"
	"time"

	"andon/internal/stream"
	"andon/templates"
)

// shownForm is a form as a page showed it, which a test can submit after things have changed.
type shownForm struct {
	f      *fixture
	action string
	values url.Values
}

var hiddenInput = regexp.MustCompile(`<input type="hidden" name="([^"]+)" value="([^"]*)"`)

// shownForm loads a page, and returns its form that has this id.
func (f *fixture) shownForm(path, id string) shownForm {
	f.t.Helper()
	page := f.send("GET "+path, "").want(200)
	form := shownForm{f, page.findFirst(`<form id="` + id + `"[^>]* action="([^"]+)"`), url.Values{}}
	for _, input := range hiddenInput.FindAllStringSubmatch(page.findFirst(`(?s)<form id="`+id+`"(.+?)</form>`), -1) {
		form.values.Set(input[1], html.UnescapeString(input[2]))
	}
	return form
}

func (s shownForm) with(field string, value any) shownForm {
	s.values.Set(field, fmt.Sprint(value))
	return s
}

// press submits the form as a new press, which is not a repeat of an earlier one.
func (s shownForm) press() response {
	s.f.t.Helper()
	return s.with(templates.RequestIDField, rand.Text()).repeat()
}

// repeat submits the form again, as a browser does after a lost reply.
func (s shownForm) repeat() response {
	s.f.t.Helper()
	return s.f.send("POST "+s.action, s.values.Encode())
}

const billingPage = "/subscriptions/billing"

// billingWithBacklog returns a fixture whose subscription has the events 1 to 5 waiting, and halts at any failure.
func billingWithBacklog(t *testing.T) *fixture {
	t.Helper()
	f := newFixture(t).signIn()
	f.api("POST /subscriptions", subscriptionBody("billing", `, "max_attempts": 1`)).want(201)
	for range 5 {
		f.api("POST /streams/orders/events", `{"events": [{"kind": "paid"}]}`).want(200)
	}
	return f
}

func (f *fixture) haltBilling() {
	f.t.Helper()
	f.failDelivery("billing", stream.ClassFailingEvent, "HTTP 500")
}

func (f *fixture) seekBilling(after int) {
	f.t.Helper()
	f.api("POST /subscriptions/billing/seek", fmt.Sprintf(`{"after": %d}`, after)).want(200)
}

// skipBillingEvent turns one event into a dead letter.
func (f *fixture) skipBillingEvent(id int) {
	f.t.Helper()
	f.seekBilling(id - 1)
	f.haltBilling()
	f.api("POST /subscriptions/billing/resume", `{"skip": true}`).want(200)
}

func TestRedriveAndDiscardLeaveDeadLettersThatCameAfterThePage(t *testing.T) {
	f := billingWithBacklog(t)
	f.skipBillingEvent(2)
	f.skipBillingEvent(3)
	redrives := []shownForm{f.shownForm("/attention", "redrive-billing"), f.shownForm(billingPage, "redrive-all")}
	discardAll := f.shownForm(billingPage, "discard-all")
	discardOne := f.shownForm(billingPage, "discard-2")
	f.skipBillingEvent(4)
	f.skipBillingEvent(1)

	for _, redrive := range redrives {
		redrive.press().want(303)
		if got := f.subscription("billing").Redriving; got != 2 {
			t.Errorf("%d dead letters wait to be sent", got)
		}
	}
	discardAll.press().want(303)
	f.skipBillingEvent(2)
	discardAll.press().want(409, "delivered or discarded")
	discardOne.press().want(409, "delivered or discarded")
	f.send("POST /subscriptions/billing/discard", "").want(409, "out of date")
	f.send("GET "+billingPage, "").wantRows("letter", "1", "2", "4")
}

func TestAStalePressOnASubscriptionIsRefusedAndChangesNothing(t *testing.T) {
	deliver := func(f *fixture) { f.failDelivery("billing", stream.ClassSuccess, "") }
	haltOnNextEvent := func(f *fixture) {
		time.Sleep(2 * time.Millisecond) // A halt is known by its time.
		f.api("POST /subscriptions/billing/resume", "").want(200)
		deliver(f)
		f.haltBilling()
	}
	recreate := func(f *fixture) {
		f.api("DELETE /subscriptions/billing", "").want(204)
		f.api("POST /subscriptions", subscriptionBody("billing", "")).want(201)
	}
	for _, c := range []struct {
		page, form string
		meanwhile  func(*fixture)
		message    string
	}{
		{billingPage, "skip-billing", haltOnNextEvent, "has halted again"},
		{billingPage, "skip-billing", func(f *fixture) { f.seekBilling(3) }, "moved to another event"},
		{"/attention", "resume-subscription-billing", haltOnNextEvent, "has halted again"},
		{
			"/subscriptions", "resume-billing",
			func(f *fixture) { f.api("POST /subscriptions/billing/pause", "").want(200) }, "was paused by admin",
		},
		{seekPagePath(1), "form", func(f *fixture) { f.seekBilling(0) }, "moved to another event"},
		{seekPagePath(2), "form", func(f *fixture) {
			haltOnNextEvent(f)
			haltOnNextEvent(f)
		}, "has gone on to other events"},
		{billingPage, "menu-remove", func(f *fixture) {
			f.api("POST /subscriptions/billing/resume", `{"skip": true}`).want(200)
		}, "gained dead letters"},
		{billingPage, "menu-remove", recreate, "created again"},
		{billingPage, "menu-rotate", recreate, "created again"},
		{billingPage, "menu-pause", recreate, "created again"},
	} {
		t.Run(c.form+" "+c.message, func(t *testing.T) {
			f := billingWithBacklog(t)
			deliver(f)
			f.haltBilling()
			form := f.shownForm(c.page, c.form)
			c.meanwhile(f)
			before := fmt.Sprint(f.subscription("billing"), f.lastEventID())
			form.press().want(409, c.message)
			if after := fmt.Sprint(f.subscription("billing"), f.lastEventID()); after != before {
				t.Errorf("%s became %s", before, after)
			}
		})
	}
}

func TestSeekAndRemoveWorkWhileEventsArriveButLoseNoBacklogThatWasNotShown(t *testing.T) {
	f := billingWithBacklog(t)
	emit := func() { f.api("POST /streams/orders/events", `{"events": [{"kind": "paid"}]}`).want(200) }
	forward := f.shownForm(seekPagePath(5), "form")
	emit()
	forward.press().want(303)
	f.shownForm(seekPagePath(6), "form").press().want(303)

	removeIdle := f.shownForm(billingPage, "menu-remove")
	emit()
	removeIdle.press().want(409, "events that wait")
	removeWithBacklog := f.shownForm(billingPage, "menu-remove")
	emit()
	removeWithBacklog.press().want(303)
	f.api("GET /subscriptions/billing", "").want(404)
}

func TestAWatchdogsButtonsLeaveMissesThatCameAfterThePage(t *testing.T) {
	f := newFixture(t).signIn()
	create := func(expect string) {
		const body = `{"name": "w", "stream": "orders", "after": "paid", "expect": [%q], "key": "n", "within_ms": 1}`
		f.api("POST /watchdogs", fmt.Sprintf(body, expect)).want(201)
	}
	miss := func(n int) {
		f.api("POST /streams/orders/events", fmt.Sprintf(`{"events": [{"kind": "paid", "payload": {"n": %d}}]}`, n)).
			want(200)
		time.Sleep(3 * time.Millisecond)
		must(f.store.Watchdogs.Expire(t.Context()))(t)
	}
	create("shipped")
	removeOnTime := f.shownForm("/subscriptions", "remove-watchdog-w")
	miss(1)
	removeOnTime.press().want(409, "has missed a deadline")

	for n, page := range []string{"/attention", "/subscriptions"} {
		dismiss := f.shownForm(page, "dismiss-w")
		miss(n + 2)
		dismiss.press().want(303)
		dismiss.press().want(409, "dismissed or resolved")
		w := must(f.store.Watchdogs.List(t.Context()))(t)[0]
		if w.Missed != 1 || w.OldestMissed.Key != fmt.Sprint(n+2) {
			t.Errorf("a press on %s leaves %+v", page, w)
		}
	}

	remove := f.shownForm("/subscriptions", "remove-watchdog-w")
	f.api("DELETE /watchdogs/w", "").want(204)
	create("packed")
	remove.press().want(409, "created again")
	f.shownForm("/subscriptions", "remove-watchdog-w").press().want(303)
	f.send("GET /subscriptions", "").wantRows("watchdog")
}

func TestARotationThatIsSentAgainShowsTheSameSecret(t *testing.T) {
	f := billingWithBacklog(t)
	const secret = `(whsec_[^<]+)`
	rotate := f.shownForm(billingPage, "menu-rotate")
	first := rotate.press().want(200).findFirst(secret)

	// The page has been updated since, but its form still has the id of the request that got no reply.
	f.seekBilling(2)
	rotate.with(stream.SeenField, f.shownForm(billingPage, "menu-rotate").values.Get(stream.SeenField))
	if again := rotate.repeat().want(200).findFirst(secret); again != first {
		t.Errorf("the secret is %s, and was %s", again, first)
	}
	if next := rotate.press().want(200).findFirst(secret); next == first {
		t.Error("a new press kept the secret")
	}
}
