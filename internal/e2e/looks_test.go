package e2e

import (
	"context"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
)

// view is a page, with something opened on it if it names what to click.
type view struct{ path, click string }

func (b *browser) visit(v view) *browser {
	b.t.Helper()
	if b.open(v.path); v.click != "" {
		b.click(v.click)
	}
	return b
}

// misfits lists what sticks out of the screen's sides. The board's columns may scroll, and the rest must not.
const misfits = `[...document.querySelectorAll("#page *, .notice")]
	.filter((e) => e.checkVisibility() && !e.closest(".columns, .unseen, .clamp, svg, select"))
	.filter((e) => (r => r.left < -1 || r.right > document.documentElement.clientWidth + 1)(e.getBoundingClientRect()))
	.slice(0, 3).map((e) => e.outerHTML.slice(0, 120))`

// fitsAPhone also tries a tablet, and leaves the browser wide.
func (b *browser) fitsAPhone() {
	b.t.Helper()
	for _, width := range []int64{390, 800} {
		b.do(chromedp.EmulateViewport(width, 800, chromedp.EmulateTouch)).is("innerWidth", width)
		b.is("document.documentElement.scrollWidth <= innerWidth", true).is(misfits, "")
	}
	b.do(chromedp.EmulateViewport(1400, 900))
}

func axeSource(t *testing.T) string {
	t.Helper()
	path := os.Getenv("ANDON_TEST_AXE")
	if path == "" {
		unavailable(t, "this test needs axe-core: run `npm install axe-core` somewhere, and set ANDON_TEST_AXE to its axe.min.js")
	}
	return string(must(os.ReadFile(path))(t))
}

// A page that is updated during a check would be measured half before and half after.
const violations = `(async () => {
	const hold = (event) => event.preventDefault();
	document.addEventListener("htmx:before:swap", hold);
	const found = await axe.run({runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], resultTypes: ["violations"], preload: false});
	document.removeEventListener("htmx:before:swap", hold);
	if (!found.passes.length) return "nothing was checked";
	return found.violations.flatMap((v) => v.nodes.map((n) => v.id + ": " + n.html + "\n" + n.failureSummary)).join("\n");
})()`

func (b *browser) passesAxe(source string) {
	b.t.Helper()
	b.run(source)
	for _, theme := range []string{"dark", "light"} {
		b.theme(theme)
		ctx, cancel := context.WithTimeout(b.ctx, patience)
		found, err := chromedp.Run(ctx, chromedp.Evaluate[string](violations, chromedp.EvalAwaitPromise))
		cancel()
		if found != "" || err != nil {
			b.t.Errorf("%s in %s: %v\n%s", b.value("location.pathname"), theme, err, found)
		}
	}
}
