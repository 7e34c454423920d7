package web

import (
	"fmt"
	"html"
	"strings"
	"testing"
	"time"

	"andon/internal/stream"
	"andon/store"
)

func TestSkipIsOnThePageOnlyWhileAnEventIsAtFault(t *testing.T) {
	f := billingWithBacklog(t)
	wantSkip := func(when string, want bool) {
		t.Helper()
		if strings.Contains(f.send("GET "+billingPage, "").want(200, "Halted").body, "Skip and resume") != want {
			t.Errorf("%s, the button's presence is %t", when, !want)
		}
	}
	f.failDelivery("billing", stream.ClassUnavailable, "HTTP 401")
	wantSkip("after refused credentials", false)
	f.api("POST /subscriptions/billing/resume", "").want(200)
	f.haltBilling()
	wantSkip("after a refused event", true)
	f.seekBilling(2)
	wantSkip("after a seek", false)
}

func TestASubscriptionsPageChartsItsHistoryAndLinksItsEvents(t *testing.T) {
	f := billingWithBacklog(t)
	f.deliverBilling(2)
	f.skipBillingEvent(3)
	for _, query := range []string{"", "?within=1d", "?within=7d", "?within=30d"} {
		f.send("GET "+billingPage+query, "").want(200,
			"2 events delivered", "1 failed call", "Backlog of up to 2 events",
			`href="/events/1"`, `href="/events/3"`, `href="/events/4"`)
	}
	f.send("GET "+billingPage+"?after=3&before=2", "").want(200, "Earliest dead letters", "Latest calls")
	f.send("GET "+billingPage+"?within=2h", "").want(422, "1h, 1d, 7d or 30d")
}

func TestAnEventsPageSaysWhatASubscriptionDidAndHidesItsReplyFromAViewer(t *testing.T) {
	f := billingWithBacklog(t)
	f.deliverBilling(1)
	f.failDelivery("billing", stream.ClassFailingEvent, "HTTP 500: HUSH")
	f.api("POST /subscriptions/billing/resume", `{"skip": true}`).want(200)
	f.failDelivery("billing", stream.ClassUnavailable, "HTTP 503: HUSH")
	viewer := f.signedInAs(f.createToken("vera", "viewer"))

	f.send("GET /events/1", "").want(200, "The receiver accepted it")
	f.send("GET /events/4", "").want(200, "Waiting", "It is behind", `href="/events/3"`)
	for path, summary := range map[string]string{"/events/2": "HTTP 500", "/events/3": "HTTP 503"} {
		f.send("GET "+path, "").want(200, summary+": HUSH")
		if leaks := viewer.send("GET "+path, "").want(200, summary).findAll(`(.{0,80}HUSH)`); leaks != nil {
			t.Errorf("%s shows a viewer %q", path, leaks)
		}
	}
}

func TestAnEventsPageDoesNotCreditADeliveryToALaterReceiver(t *testing.T) {
	f := billingWithBacklog(t)
	f.deliverBilling(1)
	f.api("PATCH /subscriptions/billing", `{"url": "http://127.0.0.1:9/later", "headers": null}`).want(200)
	if strings.Contains(f.send("GET /events/1", "").want(200, "Delivered").body, "127.0.0.1:9") {
		t.Error("the page names a receiver that never got the event")
	}
	f.seekBilling(0)
	f.send("GET /events/1", "").want(200, "Waiting", "It was already accepted")
}

func TestTheCursorDoesNotLinkToAnEventThatHasBeenRemoved(t *testing.T) {
	f := billingWithBacklog(t)
	f.seekBilling(2)
	needs := must(f.store.Tasks.Needs(t.Context()))(t)
	defer needs.Close()
	must(f.store.Events.Prune(t.Context(), needs, store.Cleanup{Before: time.Now()}))(t)
	f.send("GET /events/2", "").want(404)
	if strings.Contains(f.send("GET "+billingPage, "").want(200, "after event 2").body, `href="/events/2"`) {
		t.Error("the page links to the event")
	}
}

func TestAWatchdogsPageListsEveryMissedKeyOnce(t *testing.T) {
	f := newFixture(t).signIn()
	const body = `{"name": "w", "stream": "orders", "after": "paid", "expect": ["sent"], "key": "n", "within_ms": 1}`
	f.api("POST /watchdogs", body).want(201)
	const missed = 2*rowsPerPage + 7
	var events []string
	for n := range missed {
		events = append(events, fmt.Sprintf(`{"kind": "paid", "payload": {"n": "<a&b>:%d"}}`, n))
	}
	// The events are stored together, so their deadlines are all the same.
	f.api("POST /streams/orders/events", `{"events": [`+strings.Join(events, ",")+`]}`).want(200)
	f.send("GET /watchdogs/w", "").want(200, "107 waiting", "n &lt;a&amp;b&gt;:0")
	time.Sleep(3 * time.Millisecond)
	must(f.store.Watchdogs.Expire(t.Context()))(t)

	listed := map[string]int{}
	for paths := []string{"/watchdogs/w"}; len(paths) > 0; {
		page := f.send("GET "+html.UnescapeString(paths[0]), "").want(200, "107 missed")
		for _, id := range page.findAll(`href="/events/(\d+)"`) {
			listed[id]++
		}
		paths = page.findAll(`href="([^"]+)">Later deadlines`)
	}
	for id := 1; id <= missed; id++ {
		if n := listed[fmt.Sprint(id)]; n != 1 {
			t.Errorf("event %d is listed %d times", id, n)
		}
	}

	f.send("GET /watchdogs/w?show=waiting", "").want(200, "Nothing is due")
	f.send("GET /watchdogs/w?show=all", "").want(422, "missed")
	f.send("GET /watchdogs/w?after=x", "").want(422, "whole number")
	f.send("GET /watchdogs/nobody", "").want(404, "no watchdog")
	f.shownForm("/watchdogs/w", "dismiss-w").press().want(303)
	f.send("GET /watchdogs/w?show=missed", "").want(200, "No deadline is missed")
}
