package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

// keptDraft selects the box in which a page keeps typed text after the text's form has disappeared.
const keptDraft = "#notices textarea"

func TestLiveUpdatesKeepDraftsSelectionsAndScrollPositions(t *testing.T) {
	s := startServer(t, fastConfig)
	for n := range 20 {
		body := map[string]string{"title": fmt.Sprint("Filler ", n)}
		must(client.Post[wire.Task](t.Context(), s.api, "/tasks", body))(t)
	}
	last := s.createUnassigned("The last")
	b := s.openBrowser(t)

	b.subtest(s, "ticks, the bulk note and a column's scroll", func(*testing.T) {
		b.click("#pick-" + last)
		b.selectOption("#bulk select", "shell")
		b.typeInto("#bulk [name=note]", "half note"+strings.Repeat(kb.ArrowLeft, 4))
		const scrolled = `document.querySelector("#column-ready > div").scrollTop`
		b.runScript(scrolled + " = 300")
		// This moves the selected card to another column, and adds a banner above the board.
		s.andon("block", last, "first trouble")
		b.waitForText("#banner", "first trouble")
		b.waitForText("#column-blocked #card-" + last)
		b.waitForExpr(elementJS("#pick-"+last)+".checked", true)
		b.typeKeys("a ")
		b.waitForValue("#bulk [name=note]", "half a note")
		b.waitForValue("#bulk select", "shell")
		b.waitForText("#picked", "1 selected")
		b.waitForAbsent(keptDraft)
		b.waitForExpr(scrolled, 300)
	})
	b.subtest(s, "a selection, and a draft that joins an incident", func(*testing.T) {
		first := s.createBlockedByWorker("One of two", "the same trouble")
		b.open("/attention")
		b.typeInto(attentionItem(first)+" [name=reason]", "I have ")
		s.createBlockedByWorker("Its twin", "the same trouble")
		b.waitForText("main", "Retry one, then the rest")
		b.typeKeys("fixed it")
		b.waitForValue("[name=note]", "I have fixed it")
		b.waitForAbsent(keptDraft)

		b.runScript(`getSelection().selectAllChildren(document.querySelector("article .prose-text"))`)
		s.createCard("shell", "exit 1", "--max-retries", "1")
		b.waitForText("main", "Gave up")
		b.waitForExpr("getSelection()", "the same trouble")

		b.click(`[name=all]`)
		b.waitForText("#notice", "Unblocked 2 cards")
		b.waitForAbsent(keptDraft)
		wantContains(s.t, s.andon("show", first), "I have fixed it")
	})
	b.subtest(s, "a draft whose form goes is kept, and given to no other card", func(*testing.T) {
		mine := s.createUnassigned("Mine", "--triage")
		other := s.createUnassigned("Other", "--triage")
		b.waitForText(attentionItem(other), "Other")
		b.typeInto(attentionItem(mine)+" [name=note]", "only for ")
		s.andon("archive", mine)
		b.waitForFocus(keptDraft)
		b.typeKeys("mine")
		b.waitForValue(keptDraft, "only for mine")
		b.waitForValue(attentionItem(other)+" [name=note]", "")
	})
	b.subtest(s, "a draft does not stay under the next question", func(*testing.T) {
		id := s.createBlocked("Asks twice", "Red or blue?")
		b.open("/tasks/" + id)
		b.typeInto("#standing [name=reason]", "blue")
		// Updates are suspended, so that both changes reach the page in one update.
		b.runScript(`window.hold = (event) => event.preventDefault(); ` +
			`document.addEventListener("htmx:before:swap", hold)`)
		s.andon("unblock", id)
		s.andon("block", id, "Drop the table?")
		b.runScript(`document.removeEventListener("htmx:before:swap", hold)`)
		s.andon("comment", id, "well?")
		b.waitForText("#standing", "Drop the table?")
		b.waitForValue(keptDraft, "blue")
		b.waitForValue("#standing [name=reason]", "")
	})
	b.subtest(s, "an open menu, and a log that is scrolled back", func(*testing.T) {
		id := s.createCard("shell", "seq 200; "+shellWaitFor("more")+"echo the end")
		b.open("/tasks/" + id)
		b.waitForText(".log", "200")
		b.click("#more summary")
		b.typeInto("#menu-complete [name=summary]", "by ")
		b.runScript(elementJS(".log") + ".scrollTop = -500")
		b.waitForCount(".log > [hx-morph-skip]", 1)
		s.touch("more")
		s.waitForCard(id, task.Done, task.Completed)
		b.waitForText("#standing", "Done")
		b.waitForExpr(elementJS("#more")+".open", true)
		b.waitForExpr(elementJS(".log")+".scrollTop", -500)
		b.waitForValue(keptDraft, "by ")
		b.runScript(elementJS(".log") + ".scrollTop = 0")
		b.waitForText(".log", "200\nthe end")
	})
}

func TestAnOpenPageOutlivesARestartAndASignOut(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createBlocked("Stuck", "no disk")
	b := s.openBrowser(t)
	note := "#card-" + id + " [name=reason]"

	b.subtest(s, "a restart", func(*testing.T) {
		b.allowConsoleErrors("net::ERR_", "Failed to fetch", "network error")
		b.typeInto(note, "more disk")
		s.stopWith(syscall.SIGKILL)
		b.waitForText(".pulse", "Offline")
		b.typeKeys("\r")
		b.waitForText("#notice", "The server did not answer")
		b.waitForValue(note, "more disk")

		s.args = []string{"--addr", strings.TrimPrefix(b.url, "http://")}
		s.start()
		s.createUnassigned("Made meanwhile")
		b.waitForText(".pulse", "Live")
		b.waitForText("#notice", "The page is live again")
		b.waitForText("#column-ready", "Made meanwhile")
		b.waitForValue(note, "more disk")
		b.waitForFocus(note)
	})
	b.subtest(s, "a sign-in that ends", func(t *testing.T) {
		b.allowConsoleErrors("401")
		b.runScript(`fetch("/logout", {method: "POST"})`)
		b.waitForText("#notice", "Your sign-in has ended")
		b.waitForText(".pulse", "Signed out")
		b.click("#notice [data-dismiss]")
		b.click("#card-" + id + " button")
		b.waitForText("#notice", "Your sign-in has ended")
		b.waitForValue(note, "more disk")

		// Signing in from a second tab brings the first one back to life.
		ctx, closeTab := chromedp.NewContext(b.ctx)
		defer closeTab()
		noError(t, chromedp.Do(ctx, chromedp.Navigate(strings.TrimSpace(s.andon("open")))))
		secondTab := &browser{t: t, driver: chromium{ctx}, ctx: ctx}
		secondTab.waitForPage("/")
		closeTab()

		b.waitForText(".pulse", "Live")
		b.waitForAbsent("#notice .notice")
		b.click("#card-" + id + " button")
		b.waitForText("#notice", "Unblocked “Stuck”")
		wantContains(t, s.andon("show", id), "more disk")
	})
}

func TestAPageOpensItsEventStreamWhenAScriptArrivesLate(t *testing.T) {
	s := startServer(t, fastConfig)
	var delayed, streamOpened atomic.Bool
	proxyURL := s.startProxy(func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		switch {
		case strings.Contains(r.URL.Path, "hx-sse"):
			delayed.Store(true)
			time.Sleep(500 * time.Millisecond)
		case r.URL.Path == "/live":
			streamOpened.Store(true)
		}
		forward.ServeHTTP(w, r)
	})
	b := s.openBrowser(t)

	b.do(chromedp.Navigate(proxyURL))
	eventually(t, "the script is delayed", delayed.Load)
	eventually(t, "the page opens its event stream", streamOpened.Load)
	s.createUnassigned("Made afterwards")
	b.waitForText("#column-ready", "Made afterwards")
}
