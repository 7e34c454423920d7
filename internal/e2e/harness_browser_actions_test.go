package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// subtest is a subtest that shares the tab and its server. The steps of a test build on each other, so a failure ends them.
func (b *browser) subtest(s *server, name string, run func(t *testing.T)) {
	outer := b.t
	passed := outer.Run(name, func(t *testing.T) {
		b.t, s.t = t, t
		defer func() { b.t, s.t = outer, outer }()
		run(t)
	})
	if !passed {
		outer.FailNow()
	}
}

// waitForExpr waits for an expression to have exactly a value.
func (b *browser) waitForExpr(expression string, want any) *browser {
	b.t.Helper()
	return b.waitForExprContains(`"«" + (`+expression+`) + "»"`, fmt.Sprint("«", want, "»"))
}

func (b *browser) waitForCount(selector string, want int) *browser {
	b.t.Helper()
	return b.waitForExpr(fmt.Sprintf("document.querySelectorAll(%q).length", selector), want)
}

func (b *browser) waitForValue(selector, typed string) *browser {
	b.t.Helper()
	return b.waitForExpr(elementJS(selector)+"?.value", typed)
}

func (b *browser) waitForFocus(selector string) *browser {
	b.t.Helper()
	return b.waitForExpr(fmt.Sprintf("document.activeElement.matches(%q)", selector), true)
}

// waitForPage waits until the browser has arrived at a path, and the page is live.
func (b *browser) waitForPage(path string) *browser {
	b.t.Helper()
	return b.waitForExpr("location.pathname + location.search", path).waitForText(".pulse", "Live")
}

func (b *browser) runScript(script string) *browser {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, waitTimeout)
	defer cancel()
	must(chromedp.Run(ctx, chromedp.Evaluate[bool](script+"\n;true")))(b.t)
	return b
}

func (b *browser) selectOption(selector, value string) *browser {
	b.t.Helper()
	return b.runScript(fmt.Sprintf(`(e => { e.value = %q; e.dispatchEvent(new Event("change", {bubbles: true})) })(%s)`, value, elementJS(selector)))
}

// pressShortcuts presses shortcuts. Unlike press, it types no letter where the page prevents that.
func (b *browser) pressShortcuts(pressShortcuts string) *browser {
	b.t.Helper()
	for _, key := range strings.Split(pressShortcuts, "") {
		must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: key, Text: key}))(b.t)
	}
	return b
}

// dragCard takes a card by its edge, and drops it on a column.
func (b *browser) dragCard(id, column string) *browser {
	b.t.Helper()
	var from, to struct{ x, y float64 }
	corner := func(selector string) string {
		return fmt.Sprintf(`(r => (r.x + 6) + " " + (r.y + 12))(%s.getBoundingClientRect())`, elementJS(selector))
	}
	must(fmt.Sscan(b.eval(corner("#card-"+id)+` + " " + `+corner("#column-"+column)), &from.x, &from.y, &to.x, &to.y))(b.t)
	return b.do(chromedp.DragAndDropXY(from.x, from.y, to.x, to.y))
}

// answerConfirms replies to every question that the page asks from now on, and keeps the last one in `asked`.
func (b *browser) answerConfirms(yes bool) *browser {
	b.t.Helper()
	return b.runScript(fmt.Sprintf("window.confirm = (question) => (window.asked = question, %t)", yes))
}

func (b *browser) setColorScheme(name string) *browser {
	b.t.Helper()
	must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: name}},
	}))(b.t)
	return b.waitForExpr(`matchMedia("(prefers-color-scheme: `+name+`)").matches`, true)
}

func (b *browser) openWithoutScripts(path string) *browser {
	b.t.Helper()
	must(chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))(b.t)
	return b.do(chromedp.Navigate(b.url+path)).waitForExpr("typeof htmx", "undefined")
}

// waitForRed waits for an element's background to be a shade of red.
func (b *browser) waitForRed(selector string) *browser {
	b.t.Helper()
	return b.waitForExpr(`(([r, g, b]) => r > g + 8 && r > b + 8)(getComputedStyle(`+elementJS(selector)+`).backgroundColor.match(/\d+/g).map(Number))`, true)
}
