package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"andon/internal/task"
)

// everyColour prints each of a terminal's colours on each of its backgrounds.
const everyColour = `for f in 30 31 32 33 34 35 36 37 90; do
	for b in 40 41 42 43 44 45 46 47 100; do printf '\033[%s;%sm text \033[0m' $f $b; done; echo
done`

func TestAFailedRunAndALineOfItsLogAreFound(t *testing.T) {
	s := startServer(t, fastConfig)
	axe := axeSource(t)
	s.runToDone("true")
	for _, script := range []string{
		"seq 30000; " + everyColour + "; echo 'error: no route to zanzibar'; exit 1", "echo 'error: no disk'; exit 1",
	} {
		s.waitForCard(s.createCard("shell", script, "--max-retries", "1"), task.Blocked, task.Crashed)
	}
	b := s.openBrowser(t)

	b.subtest(s, "by keys alone", func(*testing.T) {
		b.open("/runs")
		b.waitForExpr(`[...document.querySelectorAll("#chart svg a")].some((bar) => bar.tabIndex >= 0)`, false)
		b.runScript(elementJS("#bars summary") + ".focus()")
		b.typeKeys(kb.Enter)
		b.wantNoAxeViolations(axe)
		b.wantFitsSmallScreens()
		b.typeKeys(kb.Tab + kb.Enter)
		b.waitForText("#history-filters .chosen", " – ")

		b.open("/runs")
		b.pressShortcuts("/")
		b.typeKeys("zanzi" + kb.Enter)
		b.waitForCount("#runs tbody tr", 1)
		b.waitForText("#runs", "no route to zanzibar")
	})

	b.subtest(s, "on a phone", func(*testing.T) {
		b.do(chromedp.EmulateViewport(390, 800))
		b.open("/runs")
		b.click("#figure-failed")
		b.waitForCount("#runs tbody tr", 2)
		b.click("#chart svg a")
		b.waitForText("#history-filters .chosen", " – ")
		b.click("#history-filters .chosen")
		b.waitForAbsent("#history-filters .chosen")
		b.waitForValue("[name=outcome]", "failed")
		b.click("#run-2 .act a")
		b.waitForText(".log mark", "zanzibar")
		b.waitForCount(".log .ansi-cyan", 9)
		b.wantNoAxeViolations(axe)
	})

	b.subtest(s, "in its log", func(*testing.T) {
		b.open("/runs/2")
		b.pressShortcuts("/")
		b.typeKeys("1042" + kb.Enter)
		b.waitForText("#line-1042 mark", "1042")
		b.wantNoAxeViolations(axe)
		b.wantFitsSmallScreens()

		// An update of the page keeps the matches, although the server does not search again.
		s.createBlocked("Another", "to change the page")
		b.waitForText("nav", "3")
		b.click("#line-1042 a")
		b.waitForText("#log-result", "Lines 942 to 1,141 of 30,010")
		b.wantNoAxeViolations(axe)
	})
}

func TestASecretStaysMaskedInAColouredLogAndItsSearch(t *testing.T) {
	s := startServer(t, fastConfig)
	file := filepath.Join(t.TempDir(), "token")
	s.runToDone(`echo "token: $ANDON_RUN_TOKEN" | tee ` + file + ` | sed 's/_/\x1b[31m_\x1b[0m/g'`)
	token := strings.Fields(string(must(os.ReadFile(file))(t)))[1]
	end := token[strings.LastIndex(token, "_")+1:]
	for _, path := range []string{"/runs/1", "/runs/1?search=token", "/runs/1?line=1"} {
		wantContains(t, s.getPage(path), "token")
		wantNotContains(t, s.getPage(path), end)
	}
	wantContains(t, s.getPage("/runs/1?search="+end), "No line has")
}
