package e2e

import (
	"context"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
)

// view is the path of a page and, optionally, the selector of an element to click on it, such as a menu.
type view struct{ path, click string }

func (b *browser) openView(v view) {
	b.t.Helper()
	b.open(v.path)
	if v.click != "" {
		b.click(v.click)
	}
}

// overflowingElementsJS lists the first elements that stick out of the screen's sides. It leaves out the board's
// columns, which may scroll.
const overflowingElementsJS = `[...document.querySelectorAll("#page *, .notice")]
	.filter((e) => e.checkVisibility() && !e.closest(".columns, .unseen, .clamp, svg, select"))
	.filter((e) => (r => r.left < -1 || r.right > document.documentElement.clientWidth + 1)(e.getBoundingClientRect()))
	.slice(0, 3).map((e) => e.outerHTML.slice(0, 120))`

// wantFitsSmallScreens checks that the page fits a phone and a tablet, and then restores the desktop size.
func (b *browser) wantFitsSmallScreens() {
	b.t.Helper()
	for _, width := range []int64{390, 800} {
		b.do(chromedp.EmulateViewport(width, 800, chromedp.EmulateTouch))
		b.waitForExpr("innerWidth", width)
		b.waitForExpr("document.documentElement.scrollWidth <= innerWidth", true)
		b.waitForExpr(overflowingElementsJS, "")
	}
	b.do(chromedp.EmulateViewport(1400, 900))
}

// axeSource returns the JavaScript of axe-core, the accessibility checker.
func axeSource(t *testing.T) string {
	t.Helper()
	path := os.Getenv("ANDON_TEST_AXE")
	if path == "" {
		skipUnlessCI(t, "this test needs axe-core: run `npm install axe-core` somewhere, "+
			"and set ANDON_TEST_AXE to its axe.min.js")
	}
	return string(must(os.ReadFile(path))(t))
}

// axeViolationsJS lists the page's accessibility violations. It suspends live updates while it runs, because axe-core
// would otherwise measure parts of two different pages.
const axeViolationsJS = `(async () => {
	const hold = (event) => event.preventDefault();
	document.addEventListener("htmx:before:swap", hold);
	const found = await axe.run({
		runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
		resultTypes: ["violations"],
		preload: false
	});
	document.removeEventListener("htmx:before:swap", hold);
	if (!found.passes.length) return "nothing was checked";
	return found.violations
		.flatMap((v) => v.nodes.map((n) => v.id + ": " + n.html + "\n" + n.failureSummary))
		.join("\n");
})()`

// wantNoAxeViolations checks the page's accessibility in both colour schemes. source comes from [axeSource].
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
