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
	s := serve(t, quick)
	for n := range 20 {
		must(client.Post[wire.Task](t.Context(), s.api, "/tasks", map[string]string{"title": fmt.Sprint("Filler ", n)}))(t)
	}
	last := s.unassigned("The last")
	b := s.browse(t)

	b.step(s, "ticks, the bulk note and a column's scroll", func(*testing.T) {
		b.click("#pick-"+last).choose("#bulk select", "shell").fill("#bulk [name=note]", "half note"+strings.Repeat(kb.ArrowLeft, 4))
		const scrolled = `document.querySelector("#column-ready > div").scrollTop`
		b.run(scrolled + " = 300")
		s.andon("block", last, "first trouble") // the ticked card moves, and a banner comes in above all
		b.see("#banner", "first trouble").see("#column-blocked #card-"+last).is(element("#pick-"+last)+".checked", true)
		b.press("a ").holds("#bulk [name=note]", "half a note").holds("#bulk select", "shell").see("#picked", "1 selected").gone(keptDraft)
		b.is(scrolled, 300)
	})
	b.step(s, "a selection, and a draft that joins an incident", func(*testing.T) {
		b.open("/attention").fill(itemOf(last)+" [name=reason]", "I have ")
		s.parked("Its twin", "first trouble")
		b.see("main", "Retry one, then the rest").press("mended it").holds("[name=note]", "I have mended it").gone(keptDraft)

		b.run(`getSelection().selectAllChildren(document.querySelector(".prose-text"))`)
		s.card("shell", "exit 1", "--max-retries", "1")
		b.see("main", "Gave up").is("getSelection()", "first trouble")

		b.click(`[name=all]`).see("#notice", "Unblocked 2 cards").gone(itemOf(last)).gone(keptDraft)
		wantIn(s.t, s.andon("show", last), "I have mended it")
	})
	b.step(s, "a draft whose form goes is kept, and given to no other card", func(*testing.T) {
		mine, other := s.unassigned("Mine", "--triage"), s.unassigned("Other", "--triage")
		b.see(itemOf(other), "Other").fill(itemOf(mine)+" [name=note]", "only for ")
		s.andon("archive", mine)
		b.focusIsOn(keptDraft).press("mine").holds(keptDraft, "only for mine").holds(itemOf(other)+" [name=note]", "")
	})
	b.step(s, "a draft does not stay under the next question", func(*testing.T) {
		id := s.parked("Asks twice", "Red or blue?")
		b.open("/tasks/"+id).fill("#standing [name=reason]", "blue")
		// Both changes reach the page in one update.
		b.run(`window.hold = (event) => event.preventDefault(); document.addEventListener("htmx:before:swap", hold)`)
		s.andon("unblock", id)
		s.andon("block", id, "Drop the table?")
		b.run(`document.removeEventListener("htmx:before:swap", hold)`)
		s.andon("comment", id, "well?")
		b.see("#standing", "Drop the table?").holds(keptDraft, "blue").holds("#standing [name=reason]", "")
	})
	b.step(s, "an open menu, and a log that is scrolled back", func(*testing.T) {
		id := s.card("shell", "seq 200; "+until("more")+"echo the end")
		b.open("/tasks/"+id).see(".log", "200").click("#more summary").fill("#menu-complete input", "by ")
		b.run(element(".log")+".scrollTop = -500").count(".log > [hx-morph-skip]", 1)
		s.touch("more")
		s.settled(id, task.Done, task.Completed)
		b.see("#standing", "Done").is(element("#more")+".open", true).is(element(".log")+".scrollTop", -500).holds(keptDraft, "by ")
		b.run(element(".log")+".scrollTop = 0").see(".log", "200\nthe end")
	})
}

func TestAnOpenPageOutlivesARestartAndASignOut(t *testing.T) {
	s := serve(t, quick)
	id := s.parked("Stuck", "no disk")
	b := s.browse(t)
	note := "#card-" + id + " [name=reason]"

	b.step(s, "a restart", func(*testing.T) {
		b.expect("net::ERR_", "Failed to fetch", "network error")
		b.fill(note, "more disk")
		s.signal(syscall.SIGKILL)
		b.see(".pulse", "Offline").press("\r").see("#notice", "The server did not answer").holds(note, "more disk")

		s.args = []string{"--addr", strings.TrimPrefix(b.url, "http://")}
		s.start().unassigned("Made meanwhile")
		b.see(".pulse", "Live").see("#column-ready", "Made meanwhile").holds(note, "more disk").focusIsOn(note)
	})
	b.step(s, "a sign-in that ends", func(t *testing.T) {
		b.expect("401")
		b.run(`fetch("/logout", {method: "POST"})`).see("#notice", "Your sign-in has ended").see(".pulse", "Signed out")
		b.click("#notice [data-dismiss]").click("#card-"+id+" button").see("#notice", "Your sign-in has ended").holds(note, "more disk")

		ctx, closeTab := chromedp.NewContext(b.ctx)
		defer closeTab()
		check(t, chromedp.Do(ctx, chromedp.Navigate(strings.TrimSpace(s.andon("open")))))
		(&browser{t: t, ctx: ctx}).at("/")
		closeTab()

		b.see(".pulse", "Live").gone("#notice .notice").click("#card-"+id+" button").see("#notice", "Unblocked “Stuck”")
		wantIn(t, s.andon("show", id), "more disk")
	})
}
