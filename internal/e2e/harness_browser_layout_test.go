package e2e

import (
	"context"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
)

// view is a page, with something opened on it if it names what to click.
type view struct{ path, click string }

func (b *browser) openView(v view) *browser {
	b.t.Helper()
	if b.open(v.path); v.click != "" {
		b.click(v.click)
	}
	return b
}

// overflowingElementsJS lists what sticks out of the screen's sides. The board's columns may scroll, and the rest must not.
const overflowingElementsJS = `[...document.querySelectorAll("#page *, .notice")]
	.filter((e) => e.checkVisibility() && !e.closest(".columns, .unseen, .clamp, svg, select"))
	.filter((e) => (r => r.left < -1 || r.right > document.documentElement.clientWidth + 1)(e.getBoundingClientRect()))
	.slice(0, 3).map((e) => e.outerHTML.slice(0, 120))`

// wantFitsSmallScreens also tries a tablet, and leaves the browser wide.
func (b *browser) wantFitsSmallScreens() {
	b.t.Helper()
	for _, width := range []int64{390, 800} {
		b.do(chromedp.EmulateViewport(width, 800, chromedp.EmulateTouch)).waitForExpr("innerWidth", width)
		b.waitForExpr("document.documentElement.scrollWidth <= innerWidth", true).waitForExpr(overflowingElementsJS, "")
	}
	b.do(chromedp.EmulateViewport(1400, 900))
}

func axeSource(t *testing.T) string {
	t.Helper()
	path := os.Getenv("ANDON_TEST_AXE")
	if path == "" {
		skipUnlessCI(t, "this test needs axe-core: run `npm install axe-core` somewhere, and set ANDON_TEST_AXE to its axe.min.js")
	}
	return string(must(os.ReadFile(path))(t))
}

// A page that is updated during a check would be measured half before and half after.
const axeViolationsJS = `(async () => {
	const hold = (event) => event.preventDefault();
	document.addEventListener("htmx:before:swap", hold);
	const found = await axe.run({runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], resultTypes: ["violations"], preload: false});
	document.removeEventListener("htmx:before:swap", hold);
	if (!found.passes.length) return "nothing was checked";
	return found.violations.flatMap((v) => v.nodes.map((n) => v.id + ": " + n.html + "\n" + n.failureSummary)).join("\n");
})()`

func (b *browser) wantNoAxeViolations(source string) {
	b.t.Helper()
	b.runScript(source)
	for _, theme := range []string{"dark", "light"} {
		b.setColorScheme(theme)
		ctx, cancel := context.WithTimeout(b.ctx, waitTimeout)
		found, err := chromedp.Run(ctx, chromedp.Evaluate[string](axeViolationsJS, chromedp.EvalAwaitPromise))
		cancel()
		if found != "" || err != nil {
			b.t.Errorf("%s in %s: %v\n%s", b.eval("location.pathname"), theme, err, found)
		}
	}
}
