package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// privateWord is in everything of a recording that a viewer must not see: addresses, headers and receivers' replies.
const privateWord = "confidential"

func TestUpgradeKeepsWhatAnOperatorReads(t *testing.T) {
	forEachFormat(t, func(_ *testing.T, b *releasedBoard) {
		b.upgrade()
		b.wantAnswers("operator.jsonl")
	})
}

func TestUpgradeKeepsWhatAViewerReads(t *testing.T) {
	forEachFormat(t, func(t *testing.T, b *releasedBoard) {
		b.upgrade()
		// viewer.jsonl has only the answers that differ from the operator's.
		differing := map[string]recordedCall{}
		for _, call := range b.recordedCalls("viewer.jsonl") {
			differing[call.Path] = call
		}
		for _, call := range b.recordedCalls("operator.jsonl") {
			if own, differs := differing[call.Path]; differs {
				call = own
			}
			call.Token = b.names.Tokens["viewer"]
			// A new key passes the comparison, so the whole answer is searched as well.
			wantNotContains(t, b.wantAnswer(call), privateWord)
		}
	})
}

func TestUpgradeGivesAScheduleTheHistoryOfItsCards(t *testing.T) {
	forEachFormat(t, func(t *testing.T, b *releasedBoard) {
		b.upgrade()
		history := b.scheduleHistory("export")
		if len(history) != 1 || history[0].TaskID == nil || history[0].Result != "ready" {
			t.Fatalf("the history is %+v", history)
		}
		wantContains(t, b.getPage("/schedules/export"), "/tasks/"+string(*history[0].TaskID))
	})
}

func TestUpgradeKeepsReceipts(t *testing.T) {
	forEachFormat(t, func(t *testing.T, b *releasedBoard) {
		b.createDatabase(".andon/hermes.db", b.recorded("hermes.sql"))
		b.upgrade()
		// A search waits for its index, which the server would otherwise fill in between the two readings.
		b.andon("events", "--search", "nothing")
		b.andon("runs", "--search", "nothing")
		before := b.storedValues()
		b.wantAnswers("repeats.jsonl")
		for column, values := range b.storedValues() {
			// A repeat is still a use of its token.
			if column != "tokens.last_used_at" && !slices.Equal(values, before[column]) {
				t.Errorf("the repeated requests changed %s", column)
			}
		}
	})
}

func TestUpgradeKeepsTokensAndSignIns(t *testing.T) {
	forEachFormat(t, func(t *testing.T, b *releasedBoard) {
		b.upgrade()
		for name, want := range map[string]int{"emitter": http.StatusForbidden, "revoked": http.StatusUnauthorized} {
			token := b.names.Tokens[name]
			b.wantAnswer(recordedCall{Method: http.MethodGet, Path: "/tasks", Token: token, Status: want})
		}

		pages := selectTexts(t, b.db, `SELECT '/tasks/' || id FROM tasks UNION ALL SELECT '/runs/' || id FROM runs
			UNION ALL SELECT '/subscriptions/' || name FROM subscriptions`)
		pages = append(pages, "/", "/attention", "/profiles", "/runs", "/subscriptions", "/events?stream=system")
		wantContains(t, b.pagesFor("ops", pages), privateWord)
		wantNotContains(t, b.pagesFor("viewer", pages), privateWord)

		form := map[string]string{"Content-Type": "application/x-www-form-urlencoded"}
		status, page := b.fetch(http.MethodPost, "/login", "link="+b.names.Link, form)
		if status != http.StatusSeeOther {
			t.Errorf("the unused sign-in link gives %d: %s", status, page)
		}
	})
}

// pagesFor reads pages with the cookie of a browser that signed in to the release, and joins them.
func (b *releasedBoard) pagesFor(name string, paths []string) string {
	b.t.Helper()
	var pages strings.Builder
	for _, path := range paths {
		status, page := b.fetch(http.MethodGet, path, "", map[string]string{"Cookie": b.names.Cookies[name]})
		if status != http.StatusOK {
			b.t.Fatalf("%s gives %s %d: %s", path, name, status, page)
		}
		pages.WriteString(page)
	}
	return pages.String()
}

func TestUpgradeLetsCardsGoOn(t *testing.T) {
	forEachFormat(t, func(t *testing.T, b *releasedBoard) {
		b.upgrade()
		b.touch("fixed")
		b.andon("resume")
		b.wantAnswers("resumed.jsonl")

		// The trial that was under way releases the rest of its incident.
		for _, title := range []string{"Print labels 1", "Print labels 2", "Print labels 3"} {
			id := b.id(title)
			eventually(t, title+" is done", func() bool { return b.showCard(id).Task.Status == "done" })
			b.waitForCard(id, "done", "crashed", "completed")
		}

		// A child starts once its last two parents are done.
		b.andon("unblock", b.id("Made blocked"))
		b.waitForCard(b.id("Made blocked"), "done", "completed")
		b.waitForCard(b.id("Waits for parents"), "todo")
		b.andon("promote", b.id("Made in triage"))
		b.waitForCard(b.id("Waits for parents"), "done", "completed")

		// A new failure joins the old incident, as its cause is the same.
		old := b.showCard(b.id("Load invoices 1")).Task
		again := b.createCard("shell", "echo 'error: no such table: invoices'; exit 3", "--max-retries", "1")
		b.waitForCard(again, "blocked", "crashed")
		b.wantRows(fmt.Sprintf("SELECT n FROM incidents WHERE cause = '%s'", *old.Cause), "3")
		wantContains(t, b.andon("list", "--search", "invoices"), again, string(old.ID))

		// An old block counts towards the loop breaker.
		asks := b.id("Asks a question")
		b.andon("unblock", asks, "--reason", "Yes")
		b.waitForCard(asks, "blocked", "blocked", "blocked")
		b.andon("unblock", asks, "--reason", "Yes")
		b.waitForCard(asks, "triage", "blocked", "blocked", "blocked")

		repeated := b.createUnassigned("A repeat", "--idempotency-key", "export-1")
		if repeated != b.id("Export the café's orders ✓") {
			t.Errorf("an old idempotency key created the card %s", repeated)
		}
		b.wantCountsRight()
	})
}

func TestUpgradeLetsDeliveriesGoOn(t *testing.T) {
	forEachFormat(t, func(t *testing.T, b *releasedBoard) {
		b.upgrade()
		// The first event is a repeat of one that the release delivered, so only the second is sent.
		b.andon("emit", "payments", "payment/taken", `{"order":1,"note":"<\u00e9>"}`,
			"--idempotency-key", "payment/taken-1")
		b.andon("emit", "payments", "payment/taken", `{"order":4}`)

		var call webhookCall
		select {
		case call = <-b.deliveries:
		case <-time.After(waitTimeout):
			t.Fatal("the active subscription delivered nothing")
		}
		wantContains(t, string(call.body), `"subscription":"billing"`, `{"order":4}`)
		wantNotContains(t, string(call.body), `"note"`)
		wantContains(t, call.header.Get("X-Shop-Key"), "confidential-header")
		for _, secret := range b.names.SigningSecrets {
			verifier := must(webhooks.NewWebhook(secret))(t)
			noError(t, verifier.Verify(call.body, call.header))
		}
		eventually(t, "the call is stored after the release's two", func() bool {
			var calls struct{ Items []struct{} }
			b.getJSON("/subscriptions/billing/attempts", &calls)
			return len(calls.Items) == 3
		})
	})
}
