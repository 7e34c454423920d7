package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"andon/internal/wire"
)

func TestASubscriptionsHistoryIsFollowedAndReplayedInTheBrowser(t *testing.T) {
	s := startServer(t, fastConfig)
	var taken atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { taken.Add(1) }))
	t.Cleanup(receiver.Close)
	s.addRefusedSubscription("refused", "halt")
	s.andon("subscription", "add", "billing", "--streams", "sales", "--url", receiver.URL)
	s.andon("watchdog", "add", "shipping", "--stream", "sales", "--after", "paid", "--expect", "sent",
		"--key", "order", "--within-ms", "1")
	start := andonJSON[wire.Subscription](s, "subscription", "show", "billing").Cursor
	seekPage := fmt.Sprint("/subscriptions/billing/seek?after=", start)
	orders := 0
	sell := func(n int) {
		for range n {
			orders++
			s.andon("emit", "sales", "paid", fmt.Sprintf(`{"order": %d}`, orders))
		}
		s.waitForDeliveries()
	}
	wantTaken := func(t *testing.T, want int64) {
		t.Helper()
		s.waitForDeliveries()
		if got := taken.Load(); got != want {
			t.Errorf("the receiver took %d events, want %d", got, want)
		}
	}
	sell(3)
	b := s.openBrowser(t)

	b.subtest(s, "the chart follows a pause, and a call leads to its event", func(*testing.T) {
		b.open("/subscriptions/billing")
		b.waitForText("#chart", "3 events delivered", "0 failed calls")
		s.andon("subscription", "pause", "billing")
		sell(4)
		b.waitForText("#chart-backlog", "Backlog of up to 4 events")
		b.click("#call-1 a")
		b.waitForText("#delivery-billing", "Delivered", "The receiver accepted it")
		s.andon("subscription", "resume", "billing")
	})

	b.subtest(s, "a seek by keys alone is counted again after a delivery", func(t *testing.T) {
		b.allowConsoleErrors("409")
		wantTaken(t, 7)
		b.open("/subscriptions/billing")
		b.waitUntilSettled()
		b.eval(elementJS("#more summary") + ".focus()")
		b.typeKeys("\r")
		b.waitUntilSettled()
		b.typeKeys(fmt.Sprint("\t", start, "\r"))
		b.waitForText("#seek-effect", "send 7 events again")
		sell(1)
		b.typeInto("#form .primary", "\r")
		b.waitForText("#form", "Nothing was done", "send 8 events again")
		b.click("#form [name=pause]")
		b.waitForText("#form", "send 8 events again", "It stays paused")
		b.click("#form .primary")
		b.waitForText("#standing", "8 events are waiting")
		s.andon("subscription", "resume", "billing")
		wantTaken(t, 16)
	})

	b.subtest(s, "the pages fit and are accessible", func(t *testing.T) {
		axe := axeSource(t)
		for _, path := range []string{
			"/subscriptions/billing", "/subscriptions/refused", seekPage, "/watchdogs/shipping",
			fmt.Sprint("/events/", start+1), "/events/1",
		} {
			b.open(path)
			b.wantFitsSmallScreens()
			b.wantNoAxeViolations(axe)
		}
	})

	b.subtest(s, "a watchdog lists its misses, and is removed from its page", func(*testing.T) {
		b.allowConsoleErrors("404") // The page may be updated once more before it is left.
		b.open("/subscriptions")
		b.click("#watchdog-shipping .red a")
		b.waitForCount("#timers tbody tr", 8)
		b.answerConfirms(true)
		b.click("#remove-watchdog-shipping button")
		b.waitForPage("/subscriptions")
		b.waitForText("#notice", "Removed shipping")
	})

	b.subtest(s, "a seek works with scripts off", func(t *testing.T) {
		b.openWithoutScripts(seekPage)
		b.click("#form .primary")
		b.waitForText("#notice", "will send 8 events again")
		wantTaken(t, 24)
	})
}
