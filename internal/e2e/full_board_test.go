package e2e

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"andon/internal/task"
)

const visibleColumnsJS = `[...document.querySelectorAll(".column")]
	.filter((column) => column.checkVisibility()).map((column) => column.dataset.status)`

func TestAFullBoardIsUsableOnAWideScreenAndOnAPhone(t *testing.T) {
	s := startServer(t, fastConfig)
	var ready []string
	for n := range 52 {
		ready = append(ready, s.createUnassigned(fmt.Sprint("Crate ", n)))
	}
	blocked := s.createBlocked("Stopped", "by hand")
	old := s.createUnassigned("Old crate")
	s.andon("archive", old)
	b := s.openBrowser(t)

	b.subtest(s, "an empty column is a strip that takes a card", func(*testing.T) {
		b.waitForExpr(elementJS("#column-done")+".offsetWidth < 40", true)
		b.dragCard(ready[0], "done")
		b.waitForText(cardIn("done", ready[0]), "Crate 0")

		// A column that has just emptied stays open, so that the others hold still.
		s.andon("reopen", ready[0])
		b.waitForText(cardIn("ready", ready[0]), "Crate 0")
		b.waitForExpr(elementJS("#column-done.vacant")+".offsetWidth > 160", true)
	})
	b.subtest(s, "ticks survive Show more, and the bar is near", func(*testing.T) {
		b.open("/")
		b.click("#pick-" + ready[1])
		b.typeKeys("\t\r")
		b.waitForFocus("#bulk-note")
		b.typeKeys("too green")
		b.click("#more-ready")
		b.waitForCount("#column-ready .card", 52)
		b.waitForFocus("#card-" + ready[50])
		b.pressShortcuts("xb")
		b.waitForFocus("#bulk-note")
		b.typeKeys(kb.Escape)
		b.waitForFocus("#card-" + ready[50])
		b.waitForText("#picked", "2 selected")
		b.click("#bulk [value=block]")
		b.waitForText(cardIn("blocked", ready[1]), "too green")
		b.waitForText(cardIn("blocked", ready[50]), "too green")
		s.andon("unblock", ready[1], ready[50])
	})
	b.subtest(s, "archived cards are shown and hidden", func(*testing.T) {
		b.open("/")
		b.click("#archived-link")
		b.waitForText("#column-archived:target", "Old crate")
		b.click("#archived-link")
		b.waitForAbsent("#column-archived")
	})
	b.subtest(s, "a phone shows one column", func(t *testing.T) {
		b.do(chromedp.EmulateViewport(390, 800, chromedp.EmulateTouch))
		b.open("/")
		b.waitForExpr(visibleColumnsJS, "blocked")
		b.waitForExpr(elementJS("#card-"+blocked)+".getBoundingClientRect().bottom < innerHeight", true)

		// The column stays when its last card leaves.
		s.andon("unblock", blocked)
		b.waitForText("#column-blocked", "No card is here now")
		b.waitForExpr(visibleColumnsJS, "blocked")

		b.click("#tab-ready")
		s.createBlocked("Stopped crate", "by hand")
		b.waitForText("#tab-blocked", "1")
		b.waitForExpr(visibleColumnsJS, "ready")
		b.click("#pick-" + ready[2])
		b.click("#more-ready")
		b.waitForCount("#column-ready .card", 53)
		b.waitForText("#picked", "1 selected")
		b.wantNoAxeViolations(axeSource(t))

		// The bar says that it would act on a tick that the tab hides.
		b.click("#tab-blocked")
		b.waitForText("#picked", "1 selected, 1 in other columns")
		b.click("#tab-ready")
		b.waitForExpr(elementJS("#picked")+".textContent", "1 selected")

		b.typeInto("#search", "crate\r")
		b.waitForPage("/?search=crate&assignee=&column=ready")
		b.waitForExpr(visibleColumnsJS, "ready")
		b.pressShortcuts("jl")
		b.waitForFocus("#column-blocked .card")
		b.waitForExpr(visibleColumnsJS, "blocked")
		b.waitForText("#column-tabs [aria-current]", "Blocked")

		b.openWithoutScripts("/")
		b.click("#tab-ready")
		b.waitForExpr(visibleColumnsJS, "ready")
		b.click("#more-ready")
		b.waitForCount("#column-ready .card", 53)
		b.waitForExpr(visibleColumnsJS, "ready")
	})
}

func TestAParentIsPickedByItsTitle(t *testing.T) {
	s := startServer(t, fastConfig)
	parent := s.createUnassigned("Pick the apples")
	child := s.createUnassigned("Bottle the juice")
	id := s.createUnassigned("Press the apples")
	b := s.openBrowser(t)

	b.open("/tasks/" + id)
	b.click("#more summary")
	b.click(`#more a[href$="/add/parents"]`)
	b.waitForPage("/tasks/" + id + "/add/parents")
	b.waitForCount("#choices > .row", 2)
	b.waitForFocus("#link-words")
	b.typeKeys("appl")
	b.waitForCount("#choices > .row", 1)
	b.waitForText("#choices", "Pick the apples", "Ready", parent)
	b.wantNoAxeViolations(axeSource(t))
	b.wantFitsSmallScreens()
	b.waitUntilSettled()
	b.tabTo("#link-" + parent + " button")
	b.typeKeys("\r")
	b.waitForPage("/tasks/" + id)
	b.waitForText("#parent_ids", "Pick the apples")

	b.openWithoutScripts("/tasks/" + id + "/add/children")
	b.typeInto("#link-words", child+"\r")
	b.waitForExprContains("location.search", child)
	b.click("#link-" + child + " button")
	b.waitForText("#child_ids", "Bottle the juice")
}

func TestAnUpdateDoesNotGoBackToAPagesFirstField(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createUnassigned("Press the apples")
	b := s.openBrowser(t)
	b.do(chromedp.EmulateViewport(390, 300))

	for _, path := range []string{"/tasks/new", "/tasks/" + id + "/add/parents"} {
		b.open(path)
		b.waitForFocus("main input")
		b.runScript(`document.querySelector("main a.button").focus();
			document.addEventListener("htmx:after:swap", () => (window.isUpdated = true));
			document.addEventListener("focusin", ({ target }) => (window.wentBack ||= target.matches("input")))`)
		s.createUnassigned("Bottle the juice")
		b.runScript(`document.body.dispatchEvent(new Event("changed-state"))`)
		b.waitForExpr("window.isUpdated && !window.wentBack && scrollY > 0", true)
	}
}

func TestASlowAnswerLeavesThePickersWordsAlone(t *testing.T) {
	s := startServer(t, fastConfig)
	s.createUnassigned("Pick the apples")
	s.createUnassigned("Bottle the juice")
	b := s.openBrowser(t)
	b.open("/tasks/" + s.createUnassigned("Press the apples") + "/add/parents")

	// The person types on, and leaves the field, before the answer for the first letters arrives.
	b.runScript(`document.addEventListener("htmx:before:swap", () => {
		const field = document.getElementById("link-words");
		if (!location.search.endsWith("appl")) return;
		field.value = "apples";
		field.blur();
	})`)
	b.typeInto("#link-words", "appl")
	b.waitForCount("#choices > .row", 1)
	b.waitForValue("#link-words", "apples")
}

func TestANoteKeepsItsLines(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createBlocked("Stopped", "by hand")
	b := s.openBrowser(t)
	b.open("/tasks/" + id)
	const field = "#standing [name=reason]"
	oneLine := b.eval(elementJS(field) + ".offsetHeight")

	b.typeInto(field, "First")
	b.do(chromedp.KeyEvent("\r", chromedp.KeyModifiers(kb.ModifierShift)))
	b.runScript(`document.execCommand("insertText", false, "second\nthird")`)
	b.waitForExpr(elementJS(field)+".offsetHeight > 2 * "+oneLine, true)

	// The Enter that confirms a composition sends nothing, and an update keeps the lines.
	b.runScript(elementJS(field) +
		`.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", isComposing: true, bubbles: true}))`)
	s.andon("edit", id, "--title", "Still stopped")
	b.waitForText("h1", "Still stopped")
	b.waitForValue(field, "First\nsecond\nthird")
	s.waitForCard(id, task.Blocked)

	b.waitUntilSettled()
	b.typeKeys("\r")
	b.waitForText(".timeline", "First\nsecond\nthird")
	s.waitForCard(id, task.Ready)

	// A touch keyboard has no Shift-Enter.
	b.do(chromedp.EmulateViewport(390, 800, chromedp.EmulateTouch))
	b.waitForExpr(`matchMedia("(pointer: coarse)").matches`, true)
	b.typeInto("#comment-body", "one\rtwo")
	b.click("#send-comment")
	b.waitForText(".timeline", "one\ntwo")
}

func TestANoteKeepsItsLinesInFirefox(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createBlocked("Stopped", "by hand")
	b := s.openFirefox(t)
	field := "#card-" + id + " [name=reason]"
	b.click(field)
	oneLine := b.eval(elementJS(field) + ".offsetHeight")

	b.runScript(`document.execCommand("insertText", false, "one\ntwo\nthree")`)
	b.waitForExpr(elementJS(field)+".offsetHeight > 2 * "+oneLine, true)
	b.typeKeys("\r")
	b.waitForText(cardIn("ready", id), "Stopped")
	b.open("/tasks/" + id)
	b.waitForText(".timeline", "one\ntwo\nthree")
}
