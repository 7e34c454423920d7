package e2e

import "testing"

func TestTheDemoCanBeClearedInFirefox(t *testing.T) {
	s := startDemo(t)
	b := s.openFirefox(t)
	b.waitForText("#banner", "deployer is halted")
	b.waitForRed("#banner")

	// A live update keeps what has been typed, and the focus.
	b.typeInto("#search", "half typed")
	id := s.createCard("shell", "true")
	b.waitForCount(cardIn("done", id), 1)
	b.waitForValue("#search", "half typed")
	b.waitForFocus("#search")

	b.click(`nav [href="/runs"]`)
	b.waitForPage("/runs")
	b.typeKeys("ga")
	b.waitForPage("/attention")
	clearDemoAttention(s, b)

	// Firefox breaks off a page's requests when a link is followed, even if the page stays for a download.
	b.open("/runs/1")
	b.click(`[href="/runs/1/log"]`)
	s.andon("create", "An idea", "--triage")
	b.waitForText("nav .badge", "1")
}
