package e2e

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// selectOption sets the value of a form field and fires its change event.
func (b *browser) selectOption(selector, value string) {
	b.t.Helper()
	const script = `(e => { e.value = %q; e.dispatchEvent(new Event("change", {bubbles: true})) })(%s)`
	b.runScript(fmt.Sprintf(script, value, elementJS(selector)))
}

// goBack presses the browser's Back button. A script must not do that: the navigation may replace the page before
// the script's result has been sent, which the browser reports as an error.
func (b *browser) goBack() {
	b.t.Helper()
	history := must(chromedp.Call(b.ctx, page.GetNavigationHistory, cdp.Empty{}))(b.t)
	previous := page.NavigateToHistoryEntryParams{EntryID: history.Entries[history.CurrentIndex-1].ID}
	must(chromedp.Call(b.ctx, page.NavigateToHistoryEntry, previous))(b.t)
}

// runOnEveryPage runs JavaScript at the start of every page that the tab loads from now on.
func (b *browser) runOnEveryPage(script string) {
	b.t.Helper()
	params := page.AddScriptToEvaluateOnNewDocumentParams{Source: script}
	must(chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, params))(b.t)
}

// pressShortcuts presses each key in turn. Unlike typeKeys, it types no letter if the page handles the key itself.
func (b *browser) pressShortcuts(keys string) {
	b.t.Helper()
	for _, key := range strings.Split(keys, "") {
		event := input.DispatchKeyEventParams{Type: "keyDown", Key: key, Text: key}
		must(chromedp.Call(b.ctx, input.DispatchKeyEvent, event))(b.t)
	}
}

// dragCard takes a card by its edge, and drops it on a column.
func (b *browser) dragCard(id, column string) {
	b.t.Helper()
	var from, to struct{ x, y float64 }
	corner := func(selector string) string {
		return fmt.Sprintf(`(r => (r.x + 6) + " " + (r.y + 12))(%s.getBoundingClientRect())`, elementJS(selector))
	}
	coordinates := b.eval(corner("#card-"+id) + ` + " " + ` + corner("#column-"+column))
	must(fmt.Sscan(coordinates, &from.x, &from.y, &to.x, &to.y))(b.t)
	b.do(chromedp.DragAndDropXY(from.x, from.y, to.x, to.y))
}

// answerConfirms answers every later confirm dialog of this page, and stores the last question in window.asked.
func (b *browser) answerConfirms(yes bool) {
	b.t.Helper()
	b.runScript(fmt.Sprintf("window.confirm = (question) => (window.asked = question, %t)", yes))
}

// setColorScheme makes the browser prefer the "dark" or the "light" scheme.
func (b *browser) setColorScheme(name string) {
	b.t.Helper()
	must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: name}},
	}))(b.t)
	b.waitForExpr(`matchMedia("(prefers-color-scheme: `+name+`)").matches`, true)
}

// click waits until an element exists and nothing covers it, and then clicks its centre with the mouse.
func (b *browser) click(selector string) {
	b.t.Helper()
	b.clickAt(b.waitForCentre(elementJS(selector)))
}

// pointerPress is where and when the mouse was clicked.
type pointerPress struct {
	x, y float64
	at   time.Time
}

// isRepeatedBy reports whether a page would take a click at a point for the second half of a double click.
func (p pointerPress) isRepeatedBy(x, y float64) bool {
	return math.Hypot(x-p.x, y-p.y) < 20 && time.Since(p.at) < 550*time.Millisecond
}

func (b *browser) clickAt(x, y float64) {
	b.t.Helper()
	noError(b.t, b.driver.clickAt(x, y))
	b.lastPress = pointerPress{x: x, y: y, at: time.Now()}
}

// doubleClick clicks the element that a JavaScript expression gives. After a pause it clicks the same spot again,
// whatever has come to be there.
func (b *browser) doubleClick(element string, pause time.Duration) {
	b.t.Helper()
	x, y := b.waitForCentre(element)
	b.clickAt(x, y)
	time.Sleep(pause)
	b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	b.lastPress.at = time.Now()
}

// waitForCentre waits until a JavaScript expression gives an element that takes a click, and returns its centre.
func (b *browser) waitForCentre(element string) (x, y float64) {
	b.t.Helper()
	eventually(b.t, element+" can be clicked", func() bool {
		_, err := fmt.Sscan(b.eval(`(e => {
			e.scrollIntoView({block: "center"});
			const r = e.getClientRects()[0], x = r.x + r.width / 2, y = r.y + r.height / 2;
			return e.contains(document.elementFromPoint(x, y)) ? x + " " + y : "";
		})(`+element+`)`), &x, &y)
		return err == nil && !b.lastPress.isRepeatedBy(x, y)
	})
	return x, y
}

// typeKeys types into the element that has the focus. "\r" presses Enter.
func (b *browser) typeKeys(keys string) {
	b.t.Helper()
	noError(b.t, b.driver.typeKeys(keys))
}

// typeInto clicks an element and types into it.
func (b *browser) typeInto(selector, keys string) {
	b.t.Helper()
	b.click(selector)
	b.typeKeys(keys)
}
