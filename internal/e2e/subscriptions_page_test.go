package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"andon/internal/task"
)

func TestASubscriptionIsCreatedEditedAndResumedInTheBrowser(t *testing.T) {
	s := startServer(t, fastConfig)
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
	b := s.openBrowser(t)
	const row = "#subscription-billing"
	const top = "#subscriptions tbody tr"

	b.subtest(s, "the form shows its secret once", func(t *testing.T) {
		b.allowConsoleErrors("422")
		b.open("/new-subscription")
		b.typeInto("#field-name", "billing")
		b.typeInto("#field-streams", "orders")
		b.click("#form summary")
		b.typeInto("#field-headers", "X-Key: sesame")
		b.typeInto("#field-url", "\r")
		b.waitForText("#form output:not(:empty)", "url")
		b.waitForValue("#field-name", "billing")
		b.waitForValue("#field-headers", "X-Key: sesame")
		b.typeInto("#field-url", receiver.URL+"\r")
		b.waitForText(".secret", "whsec_")
		secret := b.eval(elementJS(".secret") + ".innerText")

		s.createBlocked("Causes an update", "why not")
		b.waitForText(".badge", "1")
		b.waitForText(".secret", "whsec_", secret)
		b.click("#form a")
		b.waitForPage("/subscriptions/billing")
		b.waitForText("aside", "X-Key")
		b.waitForText("#notices", secret)
		b.click("#notices [data-dismiss]")
		b.waitForAbsent(".secret")
		page := b.eval("document.documentElement.outerHTML")
		b.goBack()
		b.waitForPage("/new-subscription")
		page += b.eval("document.documentElement.outerHTML")
		if strings.Contains(page, secret) || strings.Contains(page, "sesame") {
			t.Error("a secret is shown again")
		}
	})
	b.subtest(s, "an edit keeps the headers and another's change", func(*testing.T) {
		b.open("/subscriptions/billing/edit")
		b.click("#form summary")
		s.andon("subscription", "edit", "billing", "--backoff-base-ms", "10")
		b.selectOption("#field-max_attempts", "")
		b.typeInto("#field-max_attempts", "2\r")
		b.waitForPage("/subscriptions/billing")
		b.waitForText("aside", "2, with waits from 10 ms", "X-Key")
	})
	b.subtest(s, "the row turns red, and Resume drains it", func(t *testing.T) {
		b.open("/subscriptions")
		b.waitForText(top, "alpha")
		down.Store(true)
		for range 3 {
			s.andon("emit", "orders", "paid")
		}
		b.waitForText(top, "billing", "Halted", "The receiver was unavailable for 2 attempts",
			"<b>closed</b> for repairs")
		b.waitForRed(top)
		b.waitForText(row+" [data-unit=waiting]", "3")
		down.Store(false)
		b.click(row + " [data-release]")
		b.waitForText(row, "Active", "Delivered")
		b.waitForText(row+" [data-unit=waiting]", "0")
		b.waitForAbsent("tr.stopped")
		if n := taken.Load(); n != 3 {
			t.Errorf("the receiver took %d events", n)
		}
	})
	b.subtest(s, "Resume and Unblock with scripts off", func(t *testing.T) {
		down.Store(true)
		s.andon("emit", "orders", "paid")
		b.waitForText(row, "Halted")
		down.Store(false)
		id := s.createCard("shell", "true", "--initial-status", "blocked")
		stale := s.createBlocked("Stale", "another matter")
		b.openWithoutScripts("/subscriptions")
		b.click(row + " [data-release]")
		b.waitForText("#notice", "Resumed billing")
		b.waitForExpr("location.pathname", "/subscriptions")
		eventually(t, "the event is delivered", func() bool { return taken.Load() == 4 })

		b.openWithoutScripts("/attention")
		b.typeInto(attentionItem(id)+" [name=reason]", "go ahead")
		b.click(attentionItem(id) + " [data-release]")
		b.waitForText("#notice", "Unblocked")
		b.waitForExpr("location.pathname", "/attention")
		s.waitForCard(id, task.Done, task.Completed)
		s.andon("archive", stale)
		b.allowConsoleErrors("409")
		b.typeInto(attentionItem(stale)+" [name=reason]", "my long note")
		b.click(attentionItem(stale) + " [data-release]")
		b.waitForText("main", "That has changed", "it is archived", "my long note")
	})
}
