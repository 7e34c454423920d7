package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
)

func TestAnOperatorManagesAccessOnTheSettingsPage(t *testing.T) {
	s := startServer(t, fastConfig)
	axe := axeSource(t)
	b := s.openBrowser(t)
	b.open("/settings")
	b.answerConfirms(true)
	b.waitForText("#sign-ins", "admin", "This browser", "By a link")

	// An update of the page keeps what is typed and chosen.
	b.typeInto("#create-token-name", "ci")
	b.selectOption("#create-token-role", "emitter")
	b.selectOption("#create-token-expires", "30d")
	s.andon("token", "create", "old", "--role", "viewer", "--expires", "0.001")
	b.waitForText("#token-old", "Expired")
	b.click("#create-token button")
	b.waitForText("#notices", "Created the emitter token ci", "andon_")
	b.waitForText("#token-ci", "emitter", "expires")
	b.click("#notices [data-dismiss]")
	b.click("#token-old button")
	b.waitForAbsent("#token-old")

	b.allowConsoleErrors("409")
	b.typeInto("#invite-name", "ci")
	b.click("#invite button")
	b.waitForText("#invite output", "The name ci is taken")
	b.typeInto("#invite-name", "ndy")
	b.click("#invite button")
	b.waitForText("#invitations table", "cindy", "responder")
	b.wantNoAxeViolations(axe)
	b.wantFitsSmallScreens()

	b.do(chromedp.Navigate(b.eval(elementJS("#notices .secret") + ".textContent")))
	b.waitForText(".login", "admin has invited you to this board as cindy", "That sign-in will end")
	b.wantNoAxeViolations(axe)
	b.wantFitsSmallScreens()

	// The button takes no second press while the first is on its way. The listener keeps this page from leaving.
	b.runScript(`addEventListener("submit", (event) => event.preventDefault())`)
	b.runScript(elementJS(".login form") + ".requestSubmit()")
	b.waitForText(".login button:disabled", "Sign in as cindy")
	b.do(chromedp.Reload())
	b.click(".login button")
	b.waitForText(".pulse", "Live")
	list := s.andon("sign-in", "list")
	wantContains(t, list, "cindy", "invitation", "admin\n") // The last column says who invited her.
	wantNotContains(t, list, "operator")
}
