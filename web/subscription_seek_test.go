package web

import (
	"fmt"
	"strings"
	"testing"

	"andon/internal/stream"
	"andon/internal/wire"
)

func seekPagePath(after int) string {
	return fmt.Sprint(billingPage, "/seek?after=", after)
}

func (f *fixture) deliverBilling(n int) {
	f.t.Helper()
	for range n {
		f.failDelivery("billing", stream.ClassSuccess, "")
	}
}

func (f *fixture) wantBillingLag(want int) {
	f.t.Helper()
	if got := f.subscription("billing").Lag; got != want {
		f.t.Errorf("%d events wait, want %d", got, want)
	}
}

func TestASeekSaysWhatItWillDoAndDoesItOnce(t *testing.T) {
	f := billingWithBacklog(t)
	f.deliverBilling(3)
	f.send("GET "+seekPagePath(1), "").want(200, "<b>send 2 events again</b>")
	f.send("GET "+seekPagePath(3), "").want(200, "send no event again, and pass over none")
	f.send("GET "+seekPagePath(4), "").want(200, "<b>pass over 1 event</b>")
	f.send("GET "+seekPagePath(6), "").want(422, "from 0 to 5")
	f.send("POST "+billingPage+"/seek", "after=1").want(409, "out of date")
	f.wantBillingLag(2)

	back := f.shownForm(seekPagePath(1), "form")
	f.api("POST /streams/orders/events", `{"events": [{"kind": "paid"}]}`).want(200)
	back.press().want(303)
	f.send("GET "+billingPage, "").want(200, "which will send 2 events again")
	f.deliverBilling(1)
	back.repeat().want(303)
	back.press().want(409, "moved to another event")
	f.wantBillingLag(4)
}

func TestASeekWhoseCountHasChangedIsCountedAgain(t *testing.T) {
	f := billingWithBacklog(t)
	f.deliverBilling(1)
	back := f.shownForm(seekPagePath(0), "form")
	forward := f.shownForm(seekPagePath(4), "form")
	f.deliverBilling(1)

	forward.press().want(409, "Nothing was done", "<b>pass over 2 events</b>")
	back.press().want(409, "Nothing was done", "<b>send 2 events again</b>", "Pause and count again")
	back.with("pause", true).press().want(200, "<b>send 2 events again</b>", "It stays paused")
	f.wantBillingLag(3)
}

func TestASeekOffersAPauseBeforeItIsRefusedIfTheSubscriptionIsBusy(t *testing.T) {
	f := billingWithBacklog(t)
	const offer = "Pause and count again"
	if strings.Contains(f.send("GET "+seekPagePath(0), "").want(200).body, offer) {
		t.Error("a subscription that has delivered nothing is offered a pause")
	}
	f.deliverBilling(1)
	f.send("GET "+seekPagePath(0), "").want(200, offer)
}

func TestTheAPICountsTheEventsOfASeek(t *testing.T) {
	f := billingWithBacklog(t)
	f.api("POST /streams/other/events", `{"events": [{"kind": "paid"}]}`).want(200)
	f.deliverBilling(2)
	for _, c := range []struct {
		body                      string
		replayed, passedOver, lag int
	}{
		{`{"after": 0, "dry_run": true}`, 2, 0, 3},
		{`{"after": 6, "dry_run": true}`, 0, 3, 3},
		{`{"after": 6}`, 0, 3, 0},
		{`{"after": 1}`, 4, 0, 4},
	} {
		got := decode[wire.SeekResult](f.api("POST /subscriptions/billing/seek", c.body).want(200))
		if got.Replayed != c.replayed || got.PassedOver != c.passedOver || got.Lag != c.lag {
			t.Errorf("%s gives %+v", c.body, got)
		}
		f.wantBillingLag(c.lag)
	}
}
