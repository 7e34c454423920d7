package e2e

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// waitForExprContains waits until a JavaScript expression, converted to text, contains all of the parts.
func (b *browser) waitForExprContains(expression string, parts ...string) {
	b.t.Helper()
	var got string
	hasEveryPart := func() bool {
		got = b.eval(expression)
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(got, part) })
	}
	if poll(30*time.Millisecond, hasEveryPart) {
		return
	}
	b.t.Fatalf("%s is %q, want %q in it. The page says:\n%s", expression, got, parts, b.eval("document.body.innerText"))
}

// waitForText waits until an element shows all of the parts.
func (b *browser) waitForText(selector string, parts ...string) {
	b.t.Helper()
	b.waitForExprContains(elementJS(selector)+"?.innerText", parts...)
}

func (b *browser) waitForAbsent(selector string) {
	b.t.Helper()
	b.waitForExprContains(elementJS(selector)+" === null", "true")
}

// waitUntilSettled waits until every control takes a press again, after the latest change of the page.
func (b *browser) waitUntilSettled() {
	b.t.Helper()
	b.waitForAbsent("[data-settling]")
}

// waitForExpr waits until a JavaScript expression, converted to text, equals want.
func (b *browser) waitForExpr(expression string, want any) {
	b.t.Helper()
	// The marks at both ends turn the search for a substring into an exact comparison.
	b.waitForExprContains(`"«" + (`+expression+`) + "»"`, fmt.Sprint("«", want, "»"))
}

func (b *browser) waitForCount(selector string, want int) {
	b.t.Helper()
	b.waitForExpr(fmt.Sprintf("document.querySelectorAll(%q).length", selector), want)
}

// waitForValue waits until a form field has exactly the given value.
func (b *browser) waitForValue(selector, want string) {
	b.t.Helper()
	b.waitForExpr(elementJS(selector)+"?.value", want)
}

func (b *browser) waitForFocus(selector string) {
	b.t.Helper()
	b.waitForExpr(fmt.Sprintf("document.activeElement.matches(%q)", selector), true)
}

// waitForPage waits until the browser is at a path, query included, and the page receives live updates.
func (b *browser) waitForPage(path string) {
	b.t.Helper()
	b.waitForExpr("location.pathname + location.search", path)
	b.waitForText(".pulse", "Live")
}

// waitForRed waits for an element's background to be a shade of red.
func (b *browser) waitForRed(selector string) {
	b.t.Helper()
	b.waitForExpr(`(([r, g, b]) => r > g + 8 && r > b + 8)(`+backgroundRGBJS(selector)+`)`, true)
}

// backgroundRGBJS returns a JavaScript expression for an element's background colour, as an array of numbers.
func backgroundRGBJS(selector string) string {
	return `getComputedStyle(` + elementJS(selector) + `).backgroundColor.match(/\d+/g).map(Number)`
}
