package e2e

import (
	"testing"

	"andon/internal/wire"
)

func TestAWatchdogIsCreatedInTheBrowser(t *testing.T) {
	s := startServer(t, fastConfig)
	b := s.openBrowser(t)
	b.allowConsoleErrors("422")
	b.open("/subscriptions")
	b.waitForText("#watchdogs-section", "Press New watchdog")
	b.click("#watchdogs-section a.button")
	b.waitForPage("/new-watchdog")
	b.typeInto("#field-name", "nightly\tjobs\tbackup/done\tbackup/done\r")
	b.waitForText("#help-within", "must not be empty")
	b.waitForValue("#field-after", "backup/done")
	b.subtest(s, "the form fits and is accessible", func(t *testing.T) {
		b.wantFitsSmallScreens()
		b.wantNoAxeViolations(axeSource(t))
	})
	b.typeInto("#field-within", "25h")
	b.doubleClick(elementJS("#form .primary"), 0)
	b.waitForPage("/watchdogs/nightly")
	b.waitForText("main", "1 waiting")
	if watchdogs := andonJSON[[]wire.Watchdog](s, "watchdog", "list"); len(watchdogs) != 1 {
		t.Errorf("the watchdogs are %+v", watchdogs)
	}
}
