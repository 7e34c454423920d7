package e2e

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"andon/internal/task"
)

const reviewPageConfig = fastConfig + `
  coder: {command: [sh, -e, "{body_file}"], completion: exit, land: merge, check: [test, "!", -e, broken]}
`

// totalsScript writes a small program and a lock file. A second attempt adds a line.
const totalsScript = `
if [ -e totals.py ]; then echo "EXPONENT = 2" >> totals.py; exit; fi
printf 'def total(lines):\n    return round(sum(lines), 2)  # "<b>"\n' > totals.py
seq 1200 > poetry.lock
sed -i.bak 1d prices.txt; rm prices.txt.bak
`

const (
	returnLine = `.line.added[data-new="2"]:has(.keyword)`
	openEditor = ".editor[data-line] textarea"
)

func TestAReviewWithCommentsOnLines(t *testing.T) {
	s := startServer(t, reviewPageConfig)
	id := s.createCard("coder", totalsScript, "--workspace", s.createRepository("shop"))
	s.waitForCard(id, task.Review, task.Completed)
	b := s.openBrowser(t)
	page, approve := "/tasks/"+id, ".decision button.primary"
	b.open(page)
	b.waitForText("#standing", "Check", "You", "Land in main", "Merges cleanly", "Approve and land")

	b.subtest(s, "a folded file is fetched part by part", func(*testing.T) {
		b.waitForAbsent(`.line[data-new="3"]`)
		b.click(`.file-list a[title="poetry.lock"]`)
		b.waitForText(`.line[data-new="499"]`, "499")
		b.waitForAbsent(`.line[data-new="1200"]`)
		b.runScript(elementJS(".diff .part:last-child") + ".scrollIntoView()")
		b.waitForText(`.line[data-new="1200"]`, "1200")
	})
	b.subtest(s, "half a comment survives an update and a reload, and holds back a decision", func(*testing.T) {
		b.open(page)
		b.typeInto(returnLine, "Yen has")
		s.andon("comment", id, "Meanwhile")
		b.waitForText(".timeline", "Meanwhile")
		b.typeKeys(" no cents")
		b.open(page)
		b.waitForValue(openEditor, "Yen has no cents")
		b.click(approve)
		b.waitForText("#notice", "a comment is not saved")
		b.waitForFocus(openEditor)
		b.click(".editor[data-line] .primary")
		b.waitForText("div.line-comment", "Not sent yet", "Yen has no cents")
	})
	b.subtest(s, "keys alone comment on a removed line", func(*testing.T) {
		b.open(page)
		b.pressShortcuts("nnj")
		b.waitForFocus(".line.removed")
		b.typeKeys(kb.ArrowDown + kb.ArrowUp + "\r")
		b.waitForFocus(openEditor)
		b.typeKeys("Keep the tea\t\t")
		b.typeKeys("\r")
		b.waitForText(".line.removed + div.line-comment", "Keep the tea")
		b.waitForFocus(".line.removed")
		b.waitForText(".decision", "Request changes (2 comments)")
	})
	b.subtest(s, "a draft is edited and removed", func(*testing.T) {
		b.click(returnLine + " + .line-comment summary")
		b.waitForFocus(".draft textarea")
		b.typeKeys(" at all")
		b.click(returnLine + " + .line-comment .primary")
		b.waitForText(returnLine+" + .line-comment", "Yen has no cents at all", "Edit")
		b.click(".line.removed + .line-comment button.link")
		b.waitForAbsent(".line.removed + div.line-comment")
		b.waitForText(".decision", "Request changes (1 comment)")
	})
	b.subtest(s, "it fits a phone and passes axe", func(t *testing.T) {
		b.click("[id^=drafts-] > summary")
		b.click(".line.removed")
		b.wantFitsSmallScreens()
		b.wantNoAxeViolations(axeSource(t))
	})
	b.subtest(s, "an approval asks about unsent comments, and Request changes sends them", func(t *testing.T) {
		b.answerConfirms(false)
		b.click(approve)
		b.waitForExprContains("window.asked", "1 comment that an approval does not send")
		b.click(".decision button")
		b.waitForText("#diff", "Since your last review", "1 file, +1 −0", "EXPONENT", "Yen has no cents at all")
		b.waitForText(".timeline", "totals.py:2", "return round(sum(lines), 2)")
		wantContains(t, s.andon("context", id, "--run", "2"), "totals.py", "return round", "Yen has no cents at all")
		b.click(".tabs a:not([aria-current])")
		b.waitForText("#diff", "3 files", "poetry.lock")
	})
	b.subtest(s, "half a comment is kept when the work changes under it", func(*testing.T) {
		b.waitForText(".pulse", "Live")
		b.typeInto(returnLine, "My only copy")
		s.andon("request-changes", id, "Once more")
		b.waitForText("#diff", "after attempt 3")
		b.waitForValue("#notices textarea", "My only copy")
		b.waitForText(`.line.added[data-new="4"]`, "EXPONENT")
	})
}

func TestCardsAreApprovedOneAfterAnotherOnAPhoneAndAConflictIsResolved(t *testing.T) {
	s := startServer(t, reviewPageConfig)
	workspace := s.createRepository("shop")
	var ids []string
	for _, script := range []string{"echo 'tea 5' > prices.txt", "echo 'tea 6' > prices.txt"} {
		ids = append(ids, s.createCard("coder", script, "--workspace", workspace))
		s.waitForCard(ids[len(ids)-1], task.Review, task.Completed)
	}
	b := s.openBrowser(t)
	b.do(chromedp.EmulateViewport(390, 800))
	b.open("/attention")
	b.click(attentionItem(ids[0]) + " a.button")
	b.waitForText("#review-queue", "Review 1 of 2")
	b.waitForText(".pulse", "Live")

	// The second half of a double tap lands on the next card's button, and must not approve it unseen.
	b.doubleClick(elementJS(".decision button.primary"), 150*time.Millisecond)
	b.waitForPage("/tasks/" + ids[1])
	s.waitForCard(ids[0], task.Done, task.Completed, task.Landed)
	s.waitForCard(ids[1], task.Review, task.Completed)
	b.waitForText("#standing", "conflicts with main in prices.txt")
	b.click(".decision button.primary")
	b.waitForText("#standing", "Has a conflict")
	s.waitForCard(ids[1], task.Blocked, task.Completed, task.Conflicted)

	b.open("/attention")
	b.click(attentionItem(ids[1]) + " a.button")
	b.waitForText("#conflicts", "prices.txt", "The lines in main")
	b.wantFitsSmallScreens()
	t.Run("axe", func(t *testing.T) { b.wantNoAxeViolations(axeSource(t)) })
	b.click("#conflicts input[value=card]")
	b.click("#conflicts button")
	b.waitForText("#standing", "Landed in main")
	if got := s.readFile("shop/prices.txt"); got != "tea 6\n" {
		t.Errorf("main has %q", got)
	}
}

// earlySecondClickJS repeats the last click on Approve, as soon as the next page has that button.
const earlySecondClickJS = `
	addEventListener("click", ({ x, y }) => (sessionStorage.spot ??= JSON.stringify({ clientX: x, clientY: y })), true);
	if (sessionStorage.spot && !sessionStorage.outcome) {
		new MutationObserver((_, observer) => {
			const button = document.querySelector(".decision button.primary");
			if (!button) return;
			observer.disconnect();
			const options = { ...JSON.parse(sessionStorage.spot), detail: 2, bubbles: true, cancelable: true };
			sessionStorage.outcome = button.dispatchEvent(new MouseEvent("click", options)) ? "pressed" : "refused";
		}).observe(document, { childList: true, subtree: true });
	}`

func TestADoubleClickApprovesNoCardWhosePageIsStillLoading(t *testing.T) {
	s := startServer(t, reviewPageConfig)
	workspace := s.createRepository("shop")
	var ids []string
	for _, script := range []string{"echo 1 > tea.txt", "echo 2 > jam.txt"} {
		ids = append(ids, s.createCard("coder", script, "--workspace", workspace))
		s.waitForCard(ids[len(ids)-1], task.Review, task.Completed)
	}
	b := s.openBrowser(t)
	b.runOnEveryPage(earlySecondClickJS)
	b.open("/tasks/" + ids[0])
	b.click(".decision button.primary")
	b.waitForExpr("sessionStorage.outcome", "refused")
	b.waitForPage("/tasks/" + ids[1])
	s.waitForCard(ids[0], task.Done, task.Completed, task.Landed)
	s.waitForCard(ids[1], task.Review, task.Completed)
}

func TestACommentOnALineWorksWithoutScripts(t *testing.T) {
	s := startServer(t, reviewPageConfig)
	id := s.createCard("coder", "echo 'jam 2' >> prices.txt", "--workspace", s.createRepository("shop"))
	s.waitForCard(id, task.Review, task.Completed)
	b := s.openBrowser(t)
	b.openWithoutScripts("/tasks/" + id)
	b.typeInto(".editor.new input[type=number]", "3")
	b.typeInto(".editor.new textarea", "Too cheap")
	b.click(".editor.new .primary")
	b.waitForText(".line.added + .line-comment", "Not sent yet", "Too cheap")
}
