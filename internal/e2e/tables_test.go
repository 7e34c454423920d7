package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"andon/internal/task"
)

// widestTimes makes every time in a table as wide as a real one can be, so that the result does not depend on how
// long a run took. It stops the page's updates, which would put the real times back.
const widestTimes = `(() => {
	document.addEventListener("htmx:before:swap", (event) => event.preventDefault());
	for (const time of document.querySelectorAll("td time")) time.replaceWith("999 ms · 59 min ago");
})()`

func TestTablesWithLongNamesFitEveryScreen(t *testing.T) {
	s := serve(t, quick)
	long := strings.Repeat("w", 60)
	s.settled(s.card(long, "true", "--max-retries", "1"), task.Blocked, task.SpawnFailed)
	s.settled(s.card("agent", "true", "--max-retries", "1"), task.Blocked, task.ProtocolViolation)
	s.andon("watchdog", "add", "backup", "--stream", "jobs", "--after", "start", "--expect", "end", "--within", "1h")
	token := andonJSON[struct{ Token string }](s, "token", "create", long, "--role", "emitter").Token
	emit := s.command("emit", long, long, "{}")
	emit.Env = append(emit.Env, "ANDON_TOKEN="+token)
	check(t, emit.Run())
	b := s.browse(t)

	for _, path := range []string{"/runs", "/events", "/subscriptions"} {
		b.open(path).run(widestTimes)
		// 761, 901 and 1041 are the narrowest screens that get each of the stylesheet's wider layouts.
		for _, width := range []int64{390, 761, 800, 901, 1041} {
			b.do(chromedp.EmulateViewport(width, 800)).is("innerWidth", width)
			b.is("document.documentElement.scrollWidth <= innerWidth", true).is(misfits, "")
		}
	}

	b.do(chromedp.EmulateViewport(390, 800)).is("innerWidth", 390)
	name := element("#watchdog-backup b")
	button := element("#watchdog-backup button")
	b.is(fmt.Sprintf("%s.getBoundingClientRect().bottom <= %s.getBoundingClientRect().top", name, button), true)
}
