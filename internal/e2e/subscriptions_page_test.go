package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"andon/internal/task"
)

func TestASubscriptionIsMadeHaltsAndIsResumedFromItsPages(t *testing.T) {
	s := serve(t, quick)
	var down atomic.Bool
	var taken atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case down.Load():
			http.Error(w, "<b>closed</b> for repairs", http.StatusServiceUnavailable)
		case r.Header.Get("X-Key") != "sesame":
			http.Error(w, "the key is missing", http.StatusUnauthorized)
		default:
			taken.Add(1)
		}
	}))
	t.Cleanup(receiver.Close)
	s.andon("subscription", "add", "alpha", "--streams", "other", "--url", receiver.URL)
	b := s.browse(t)
	const row, top = "#subscription-billing", "#subscriptions tbody tr"

	b.step(s, "the form shows its secret once", func(t *testing.T) {
		b.expect("422")
		b.open("/new-subscription").fill("#field-name", "billing").fill("#field-streams", "orders").click("#form summary")
		b.fill("#field-headers", "X-Key: sesame").fill("#field-url", "\r").see("#form output:not(:empty)", "url")
		b.holds("#field-name", "billing").holds("#field-headers", "X-Key: sesame").fill("#field-url", receiver.URL+"\r")
		secret := b.see(".secret", "whsec_").value(element(".secret") + ".innerText")

		s.parked("Causes an update", "why not")
		b.see(".badge", "1").see(".secret", "whsec_", secret).click("#form a").at("/subscriptions/billing").see("aside", "X-Key")
		page := b.value("document.documentElement.outerHTML")
		page += b.run("history.back()").at("/new-subscription").value("document.documentElement.outerHTML")
		if strings.Contains(page, secret) || strings.Contains(page, "sesame") {
			t.Error("a secret is shown again")
		}
	})
	b.step(s, "an edit keeps the headers and another's change", func(*testing.T) {
		b.open("/subscriptions/billing/edit").click("#form summary")
		s.andon("subscription", "edit", "billing", "--backoff-base-ms", "10")
		b.choose("#field-max_attempts", "").fill("#field-max_attempts", "2\r").at("/subscriptions/billing").see("aside", "2, with waits from 10 ms", "X-Key")
	})
	b.step(s, "the row turns red, and Resume drains it", func(t *testing.T) {
		b.open("/subscriptions").see(top, "alpha")
		down.Store(true)
		for range 3 {
			s.andon("emit", "orders", "paid")
		}
		b.see(top, "billing", "Halted", "The receiver was unavailable for 2 attempts", "<b>closed</b> for repairs").isRed(top).see(row+" [data-unit=waiting]", "3")
		down.Store(false)
		b.click(row+" [data-release]").see(row, "Active", "Delivered").see(row+" [data-unit=waiting]", "0").gone("tr.stopped")
		if n := taken.Load(); n != 3 {
			t.Errorf("the receiver took %d events", n)
		}
	})
	b.step(s, "Resume and Unblock with scripts off", func(t *testing.T) {
		down.Store(true)
		s.andon("emit", "orders", "paid")
		b.see(row, "Halted")
		down.Store(false)
		id, stale := s.card("shell", "true", "--initial-status", "blocked"), s.parked("Stale", "another matter")
		b.withoutScripts("/subscriptions").click(row+" [data-release]").see("#notice", "Resumed billing").is("location.pathname", "/subscriptions")
		eventually(t, "the event is delivered", func() bool { return taken.Load() == 4 })

		b.withoutScripts("/attention").fill(itemOf(id)+" [name=reason]", "go ahead\r").see("#notice", "Unblocked").is("location.pathname", "/attention")
		s.settled(id, task.Done, task.Completed)
		s.andon("archive", stale)
		b.expect("409")
		b.fill(itemOf(stale)+" [name=reason]", "my long note\r").see("main", "That has changed", "it is archived", "my long note")
	})
}
