package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"andon/internal/task"
)

// stepBox returns the selector of a step in the graph of its card.
func stepBox(id task.ID) string {
	return "#step-" + string(id)
}

// tabTo presses Tab until an element has the focus.
func (b *browser) tabTo(selector string) {
	b.t.Helper()
	for range 60 {
		b.typeKeys("\t")
		if b.eval(fmt.Sprintf("document.activeElement.matches(%q)", selector)) == "true" {
			return
		}
	}
	b.t.Fatalf("Tab does not reach %s", selector)
}

// overflowingStepsJS lists the steps whose text is not cut to fit their box.
const overflowingStepsJS = `[...document.querySelectorAll(".step, .step > b")]
	.filter((e) => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight).map((e) => e.textContent)`

func TestAStepIsUnblockedFromItsCardsPage(t *testing.T) {
	s := startServer(t, fastConfig)
	b := s.openBrowser(t)
	wideStep := fmt.Sprintf("  %s: {body: echo %s}", strings.Repeat("w", 60), strings.Repeat("注文 طلب ", 20))
	card := s.createFromFile(etlFile + wideStep)
	steps := s.showCard(card).Steps
	prices, load := steps[2].ID, steps[3].ID

	b.waitForText(cardIn("todo", card), "A step is blocked", "3 of 5 steps done")
	b.waitForRed(cardIn("todo", card))
	b.waitForText(cardIn("blocked", string(prices)), "Step of Orders ETL")
	b.waitForCount(".card", 2)

	b.open("/tasks/" + card)
	b.waitForText("#standing", "prices gave up after 1 attempt. 1 step waits for it.", "KeyError: 'currency'")
	b.waitForRed(stepBox(prices))
	b.waitForText(stepBox(load), "waits for prices")
	b.waitForText(stepBox(steps[4].ID), "注文")
	b.waitForExpr(overflowingStepsJS, "")

	b.subtest(s, "it fits a phone and passes axe", func(t *testing.T) {
		b.wantFitsSmallScreens()
		b.wantNoAxeViolations(axeSource(t))
	})

	b.subtest(s, "on a phone the graph opens at the blocked step, and an update does not scroll it", func(*testing.T) {
		b.do(chromedp.EmulateViewport(390, 800))
		b.open("/tasks/" + card)
		bounds := elementJS(stepBox(prices)) + ".getBoundingClientRect()"
		b.waitForExpr(`(r => r.left > 0 && r.right < 390)(`+bounds+`)`, true)

		b.runScript(elementJS("#graph") + ".scrollLeft = 40")
		s.andon("comment", card, "Meanwhile")
		b.waitForText(".timeline", "Meanwhile")
		b.waitForExpr(elementJS("#graph")+".scrollLeft", 40)
	})

	b.subtest(s, "keys alone unblock it, and the graph follows", func(t *testing.T) {
		s.touch("fixed")
		b.pressShortcuts("jr")
		b.waitForFocus("#standing [name=reason]")
		b.typeKeys("Added the currency\r")

		b.waitForText(stepBox(load)+".green", "Loaded 3 3")
		b.waitForText(".heading", "Done", "5 of 5 done")
		b.waitForAbsent(".stopped")
		wantContains(t, s.andon("context", string(prices), "--run", "2"), "Added the currency")

		b.tabTo(stepBox(load))
		b.typeKeys("\r")
		b.waitForText("#origin", "a step of Orders ETL")
	})
}

func TestTheUnblockKeyDoesNotGuessAmongSeveralSteps(t *testing.T) {
	s := startServer(t, fastConfig)
	card := s.createFromFile(`{title: Shops, assignee: shell, max_retries: 1,
steps: {north: {body: cat ~/fixed}, south: {body: cat ~/fixed}}}`)
	steps := s.showCard(card).Steps
	b := s.openBrowser(t)
	b.open("/tasks/" + card)
	b.waitForText(".heading", "2 steps need you")
	b.waitUntilSettled()

	s.touch("fixed")
	b.pressShortcuts("ujju")
	s.waitForDispatch()
	b.waitForText(stepBox(steps[1].ID)+".green", "south")
	s.waitForCard(string(steps[0].ID), task.Blocked, task.Crashed)
}

const planScript = `andon worker plan --file - --summary "Write it, and then say so" <<END
write: {title: Write the file, body: echo draft > ~/written}
extra: {body: touch ~/extra, after: [write]}
say: {body: cat ~/written, after: [extra]}
END`

func TestAPlanIsEditedAndApprovedWithKeysAlone(t *testing.T) {
	s := startServer(t, fastConfig)
	b := s.openBrowser(t)
	b.open("/tasks/new")
	b.typeInto("#field-title", "Planned first")
	b.selectOption("#field-body", planScript)
	b.selectOption("#field-assignee", "shell")
	b.click("[name=plan]")
	b.click("#form button")
	b.waitForText("#column-review", "Planned first", "A plan of 3 steps")

	card := s.cardIDByTitle("Planned first")
	page, steps := "/tasks/"+card, s.waitForCard(card, task.Review, task.Planned).Steps
	write, extra, say := "#plan-"+string(steps[0].ID), "#plan-"+string(steps[1].ID), "#plan-"+string(steps[2].ID)
	b.open(page)
	b.waitForText("#standing", "Write it, and then say so")
	b.waitForText(write, "Write the file", "shell", "echo draft")

	b.subtest(s, "it fits a phone and passes axe", func(t *testing.T) {
		b.wantFitsSmallScreens()
		b.wantNoAxeViolations(axeSource(t))
	})

	b.subtest(s, "a step is edited", func(*testing.T) {
		b.tabTo(write + " a.button")
		b.typeKeys("\r")
		b.waitForPage("/tasks/" + string(steps[0].ID) + "/edit")
		b.tabTo("#field-body")
		b.runScript("document.activeElement.select()")
		b.typeKeys("echo final > ~/written")
		b.tabTo("#form .primary")
		b.typeKeys("\r")
		b.waitForPage(page)
		b.waitForText(write, "echo final")
	})

	b.subtest(s, "a step is removed, and the next takes its place", func(*testing.T) {
		b.answerConfirms(true)
		b.tabTo(extra + " button")
		b.typeKeys("\r")
		b.waitForAbsent(extra)
		b.waitForFocus(say)
		b.waitForExprContains("window.asked", "Remove extra from the plan?")
		b.waitForText(say, "after write")
		b.waitForCount(".step", 2)
		b.waitForText("#notice", "Removed the step")
	})

	b.subtest(s, "someone else's change is announced", func(*testing.T) {
		b.open(page)
		s.andon("edit", string(steps[2].ID), "--title", "Say it")
		b.waitForText("#notice", "The plan has changed")
	})

	b.subtest(s, "the approval starts what the page showed", func(*testing.T) {
		b.tabTo(".decision .primary")
		b.typeKeys("\r")
		b.waitForText(".heading", "Done", "2 of 2 done")
		b.waitForText(stepBox(steps[2].ID), "final")
		b.waitForAbsent("#plan")
	})
}

func TestACardInARepositoryIsReviewedOnItsPageAsOneChange(t *testing.T) {
	s := startStepsBoard(t)
	card := s.createFromFile(`title: Gift cards
assignee: coder
steps:
  schema: {body: echo 1 > schema.txt}
  api: {body: cp schema.txt api.txt, after: [schema]}`)
	s.waitForCard(card, task.Review, task.Prepared, task.Completed)

	b := s.openBrowser(t)
	b.open("/tasks/" + card)
	b.waitForText("#diff", "schema.txt", "api.txt")
	b.waitForText("main", "Branch prepared", "Attempt 2 started gathering the work of its steps")
	b.wantFitsSmallScreens()
	t.Run("axe", func(t *testing.T) { b.wantNoAxeViolations(axeSource(t)) })

	b.typeInto(".decision [name=reason]", "Say when they expire\r")
	b.waitForText("#graph", "fix-1")
	b.waitForText("#diff", "Since your last review", "fix-1.txt")
	b.click(".decision button.primary")
	b.waitForText("#standing", "Landed in main")
	if files := s.landedFiles(); files != "api.txt fix-1.txt schema.txt" {
		t.Errorf("the landing has %q", files)
	}
}

func TestTheBulkBarSaysWhichStepsItStops(t *testing.T) {
	s := startServer(t, fastConfig)
	card := s.createFromFile(toJSON(object{"title": "Two steps", "assignee": "shell", "steps": object{
		"first": object{"body": "true"},
		"slow":  object{"body": shellWaitFor("never"), "after": []string{"first"}},
	}}))
	steps := s.showCard(card).Steps
	first, slow := string(steps[0].ID), string(steps[1].ID)
	b := s.openBrowser(t)

	b.open("/?part_of=" + card)
	b.waitForText(cardIn("running", slow), "attempt 1")
	b.answerConfirms(false)
	b.click(cardIn("done", first) + " [type=checkbox]")
	b.click("#bulk [value=reopen]")
	b.waitForExprContains("window.asked", "This stops any later step that is running.")

	b.open("/")
	b.answerConfirms(true)
	b.click(cardIn("todo", card) + " [type=checkbox]")
	b.click(cardIn("running", slow) + " [type=checkbox]")
	b.click("#bulk [value=archive]")
	b.waitForExprContains("window.asked", "This stops 1 running worker.")
	b.waitForText("#notice", "Archived 2 of 2 cards")
}
