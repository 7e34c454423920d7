package e2e

import "testing"

func TestAnAddressForNoticesIsAddedTestedAndRemovedInTheSettings(t *testing.T) {
	s := startServer(t, fastConfig)
	chat := newFakeChat(t)
	b := s.openBrowser(t)
	const row = "#notices-of-notify"

	b.subtest(s, "a refused address stays in the form", func(*testing.T) {
		b.allowConsoleErrors("422")
		b.open("/settings")
		b.typeInto("#notice-url", "ops@example.test\r")
		b.waitForText("#add-notices output", "server.smtp")
		b.waitForValue("#notice-url", "ops@example.test")
	})
	b.subtest(s, "it works once a notice has arrived", func(t *testing.T) {
		b.open("/settings")
		b.selectOption("#notice-format", "discord")
		b.typeInto("#notice-url", chat.URL+"/secret-token\r")
		b.waitForText(row, "Ready", "discord")
		b.waitForValue("#notice-url", "")
		b.click("#test-notify button")
		b.waitForText("#notice", "Sent a test event to notify")
		s.createBlocked("Deploy", "why not")
		b.waitForText(row, "Works")
		wantNotContains(t, b.eval("document.documentElement.outerHTML"), "secret-token")
	})
	b.subtest(s, "a failure shows in its row", func(t *testing.T) {
		chat.Close()
		s.createBlocked("Deploy again", "another reason")
		b.waitForText(row, "Retrying", "refused")
		b.wantFitsSmallScreens()
		axe := axeSource(t)
		for _, scheme := range []string{"light", "dark"} {
			b.setColorScheme(scheme)
			b.wantNoAxeViolations(axe)
		}
	})
	b.subtest(s, "it is removed", func(*testing.T) {
		b.answerConfirms(true)
		b.click("#remove-notices-notify button")
		b.waitForAbsent(row)
		b.waitForPage("/settings")
	})
}
