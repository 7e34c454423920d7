package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"andon/internal/task"
)

// widenTimesJS makes every time in a table as wide as a real one can be, so that the result does not depend on how
// long a run took. It stops the page's updates, which would put the real times back.
const widenTimesJS = `(() => {
	document.addEventListener("htmx:before:swap", (event) => event.preventDefault());
	for (const time of document.querySelectorAll("td time")) time.replaceWith("999 ms · 59 min ago");
})()`

func TestTablesWithLongNamesFitEveryScreen(t *testing.T) {
	s := startServer(t, fastConfig)
	long := strings.Repeat("w", 60)
	id := s.createCard(long, "true", "--max-retries", "1")
	s.waitForCard(id, task.Blocked, task.SpawnFailed)
	id = s.createCard("agent", "true", "--max-retries", "1")
	s.waitForCard(id, task.Blocked, task.ProtocolViolation)
	s.andon("watchdog", "add", "backup", "--stream", "jobs", "--after", "start", "--expect", "end", "--within", "1h")
	token := andonJSON[struct{ Token string }](s, "token", "create", long, "--role", "emitter").Token
	emit := s.command("emit", long, long, "{}")
	emit.Env = append(emit.Env, "ANDON_TOKEN="+token)
	noError(t, emit.Run())
	b := s.openBrowser(t)

	for _, path := range []string{"/runs", "/events", "/subscriptions"} {
		b.open(path)
		b.runScript(widenTimesJS)
		// 761, 901 and 1041 are the narrowest screens that get each of the stylesheet's wider layouts.
		for _, width := range []int64{390, 761, 800, 901, 1041} {
			b.do(chromedp.EmulateViewport(width, 800))
			b.waitForExpr("innerWidth", width)
			b.waitForExpr("document.documentElement.scrollWidth <= innerWidth", true)
			b.waitForExpr(overflowingElementsJS, "")
		}
	}

	b.do(chromedp.EmulateViewport(390, 800))
	b.waitForExpr("innerWidth", 390)
	b.waitForNameAboveButton("#watchdog-backup")
	b.open("/runs")
	b.waitForExpr("innerWidth", 390)
	b.waitForNameAboveButton("#runs tr:has(button)")
}

// waitForNameAboveButton waits until a row shows what it is about before it shows its button.
func (b *browser) waitForNameAboveButton(row string) {
	b.t.Helper()
	name := elementJS(row + " b")
	button := elementJS(row + " button")
	above := fmt.Sprintf("%s.getBoundingClientRect().bottom <= %s.getBoundingClientRect().top", name, button)
	b.waitForExpr(above, true)
}
