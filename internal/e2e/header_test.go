package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// hiddenTabsJS lists the links and counts of the navigation that a tap at their centre would miss.
const hiddenTabsJS = `[...document.querySelectorAll(".top nav a, .top .badge")].filter((e) => {
	const r = e.getBoundingClientRect();
	return r.right > innerWidth || !e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2));
}).map((e) => e.innerText)`

func TestTheHeaderShowsEverySectionAtEveryWidth(t *testing.T) {
	s := startServer(t, fastConfig)
	s.createCard("agent", "exit 78")
	const longName = "the-night-shift-of-the-warehouse-in-lisbon"
	token := strings.TrimSpace(s.andon("token", "create", longName, "--role", "operator"))
	b := s.openBrowser(t)
	b.click("#user summary")
	b.click(`[action="/logout"] button`)
	b.typeInto("[name=token]", token+"\r")
	b.waitForText("#user summary", longName)
	b.waitForCount(".top .badge", 2)
	for _, width := range []int64{320, 390, 761, 1041, 1241} {
		b.do(chromedp.EmulateViewport(width, 800))
		b.waitForExpr("innerWidth", width)
		b.waitForExpr(hiddenTabsJS, "")
		b.waitForExpr(elementJS(".top")+".offsetHeight < 90", true)
		b.waitForExpr(elementJS(".top")+".scrollWidth <= innerWidth", true)
		b.waitForExpr(elementJS(".user-name")+".offsetWidth >= 40", true)
	}

	b.do(chromedp.EmulateViewport(390, 800))
	b.open("/attention")
	b.wantNoAxeViolations(axeSource(t))
	b.typeKeys("\t")
	b.waitForFocus(".skip")
	b.typeKeys("\r")
	b.waitForFocus("#content")
	b.typeKeys("\t")
	b.waitForFocus("main *")
}
