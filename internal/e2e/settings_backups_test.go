package e2e

import (
	"path/filepath"
	"syscall"
	"testing"
)

func TestABackupIsWrittenDownloadedAndDeletedOnTheSettingsPage(t *testing.T) {
	s := startServer(t, fastConfig)
	kept := s.createUnassigned("Before the backup")
	b := s.openBrowser(t)
	b.click("#settings-link")
	b.click("#back-up-now button")
	b.waitForText("#backups tbody tr", "manual-", "1 card")
	b.wantNoAxeViolations(axeSource(t))
	b.wantFitsSmallScreens()

	const row = `[...document.querySelectorAll("#backups tr")].find((row) => row.innerText.includes("manual-"))`
	s.writeFile("download.db", s.getPage(b.eval(row+`.querySelector("a").getAttribute("href")`)))
	later := s.createUnassigned("After the backup")

	b.answerConfirms(true)
	b.click("#" + b.eval(row+".id") + " button")
	b.waitForText("#notices", "Deleted manual-")
	if left := must(filepath.Glob(filepath.Join(s.home.Backups(), "manual-*")))(t); len(left) > 0 {
		t.Errorf("%v is left", left)
	}

	noError(t, b.driver.navigate("about:blank"))
	s.stopWith(syscall.SIGTERM)
	s.andon("restore", s.path("download.db"))
	s.start()
	cards := s.andon("list")
	wantContains(t, cards, kept)
	wantNotContains(t, cards, later)
}
