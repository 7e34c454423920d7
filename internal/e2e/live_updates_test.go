package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

const keptDraft = "#notices textarea"

func TestUpdatesDisturbNothing(t *testing.T) {
	s := startServer(t, fastConfig)
	for n := range 20 {
		must(client.Post[wire.Task](t.Context(), s.api, "/tasks", map[string]string{"title": fmt.Sprint("Filler ", n)}))(t)
	}
	last := s.createUnassigned("The last")
	b := s.openBrowser(t)

	b.subtest(s, "ticks, the bulk note and a column's scroll", func(*testing.T) {
		b.click("#pick-"+last).selectOption("#bulk select", "shell").typeInto("#bulk [name=note]", "half note"+strings.Repeat(kb.ArrowLeft, 4))
		const scrolled = `document.querySelector("#column-ready > div").scrollTop`
		b.runScript(scrolled + " = 300")
		s.andon("block", last, "first trouble") // the ticked card moves, and a banner comes in above all
		b.waitForText("#banner", "first trouble").waitForText("#column-blocked #card-"+last).waitForExpr(elementJS("#pick-"+last)+".checked", true)
		b.typeKeys("a ").waitForValue("#bulk [name=note]", "half a note").waitForValue("#bulk select", "shell").waitForText("#picked", "1 selected").waitForAbsent(keptDraft)
		b.waitForExpr(scrolled, 300)
	})
	b.subtest(s, "a selection, and a draft that joins an incident", func(*testing.T) {
		b.open("/attention").typeInto(attentionItem(last)+" [name=reason]", "I have ")
		s.createBlocked("Its twin", "first trouble")
		b.waitForText("main", "Retry one, then the rest").typeKeys("mended it").waitForValue("[name=note]", "I have mended it").waitForAbsent(keptDraft)

		b.runScript(`getSelection().selectAllChildren(document.querySelector(".prose-text"))`)
		s.createCard("shell", "exit 1", "--max-retries", "1")
		b.waitForText("main", "Gave up").waitForExpr("getSelection()", "first trouble")

		b.click(`[name=all]`).waitForText("#notice", "Unblocked 2 cards").waitForAbsent(attentionItem(last)).waitForAbsent(keptDraft)
		wantContains(s.t, s.andon("show", last), "I have mended it")
	})
	b.subtest(s, "a draft whose form goes is kept, and given to no other card", func(*testing.T) {
		mine, other := s.createUnassigned("Mine", "--triage"), s.createUnassigned("Other", "--triage")
		b.waitForText(attentionItem(other), "Other").typeInto(attentionItem(mine)+" [name=note]", "only for ")
		s.andon("archive", mine)
		b.waitForFocus(keptDraft).typeKeys("mine").waitForValue(keptDraft, "only for mine").waitForValue(attentionItem(other)+" [name=note]", "")
	})
	b.subtest(s, "a draft does not stay under the next question", func(*testing.T) {
		id := s.createBlocked("Asks twice", "Red or blue?")
		b.open("/tasks/"+id).typeInto("#standing [name=reason]", "blue")
		// Both changes reach the page in one update.
		b.runScript(`window.hold = (event) => event.preventDefault(); document.addEventListener("htmx:before:swap", hold)`)
		s.andon("unblock", id)
		s.andon("block", id, "Drop the table?")
		b.runScript(`document.removeEventListener("htmx:before:swap", hold)`)
		s.andon("comment", id, "well?")
		b.waitForText("#standing", "Drop the table?").waitForValue(keptDraft, "blue").waitForValue("#standing [name=reason]", "")
	})
	b.subtest(s, "an open menu, and a log that is scrolled back", func(*testing.T) {
		id := s.createCard("shell", "seq 200; "+shellWaitFor("more")+"echo the end")
		b.open("/tasks/"+id).waitForText(".log", "200").click("#more summary").typeInto("#menu-complete input", "by ")
		b.runScript(elementJS(".log")+".scrollTop = -500").waitForCount(".log > [hx-morph-skip]", 1)
		s.touch("more")
		s.waitForCard(id, task.Done, task.Completed)
		b.waitForText("#standing", "Done").waitForExpr(elementJS("#more")+".open", true).waitForExpr(elementJS(".log")+".scrollTop", -500).waitForValue(keptDraft, "by ")
		b.runScript(elementJS(".log")+".scrollTop = 0").waitForText(".log", "200\nthe end")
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
		b.waitForText(".pulse", "Offline").typeKeys("\r").waitForText("#notice", "The server did not answer").waitForValue(note, "more disk")

		s.args = []string{"--addr", strings.TrimPrefix(b.url, "http://")}
		s.start().createUnassigned("Made meanwhile")
		b.waitForText(".pulse", "Live").waitForText("#column-ready", "Made meanwhile").waitForValue(note, "more disk").waitForFocus(note)
	})
	b.subtest(s, "a sign-in that ends", func(t *testing.T) {
		b.allowConsoleErrors("401")
		b.runScript(`fetch("/logout", {method: "POST"})`).waitForText("#notice", "Your sign-in has ended").waitForText(".pulse", "Signed out")
		b.click("#notice [data-dismiss]").click("#card-"+id+" button").waitForText("#notice", "Your sign-in has ended").waitForValue(note, "more disk")

		ctx, closeTab := chromedp.NewContext(b.ctx)
		defer closeTab()
		noError(t, chromedp.Do(ctx, chromedp.Navigate(strings.TrimSpace(s.andon("open")))))
		(&browser{t: t, ctx: ctx}).waitForPage("/")
		closeTab()

		b.waitForText(".pulse", "Live").waitForAbsent("#notice .notice").click("#card-"+id+" button").waitForText("#notice", "Unblocked “Stuck”")
		wantContains(t, s.andon("show", id), "more disk")
	})
}
