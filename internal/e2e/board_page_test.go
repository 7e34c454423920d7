package e2e

import (
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestAFailingCardTurnsRedOnTheOpenBoardAndOneClickRetriesIt(t *testing.T) {
	s := startServer(t, fastConfig)
	b := s.openBrowser(t)
	b.waitForText("main", "No cards yet")

	id := s.createCard("shell", "cat ~/schema.json", "--max-retries", "3")
	child := s.createCard("shell", "echo published", "--parent", id)
	card := "#column-blocked #card-" + id
	b.waitForText(card, "Gave up after 3 attempts", "schema.json: No such file")
	b.waitForExprContains("document.title", "(1) Board")
	b.waitForExprContains(`(([r, g, b]) => r > g && r > b)(`+backgroundRGBJS(card)+`)`, "true")

	// What is typed survives an update of the page around it.
	b.typeInto(card+" [name=reason]", "I put the ")
	meanwhile := s.createCard("shell", "echo meanwhile")
	b.waitForText("#column-done #card-"+meanwhile, "meanwhile")
	b.typeKeys("schema back")
	s.writeFile("schema.json", "version 2\n")
	b.click(card + " button")
	b.waitForText("#notice", "Unblocked")
	b.waitForText("#column-done #card-"+id, "version 2")
	b.waitForText("#column-done #card-"+child, "published")
	b.waitForAbsent(".card.stopped")

	s.waitForCard(id, task.Done, task.Crashed, task.Crashed, task.Crashed, task.Completed)
	wantContains(t, s.andon("context", id, "--run", "4"),
		"I put the schema back", "Attempt 1: crashed", "Attempt 2: crashed", "Attempt 3: crashed")

	b.click("#card-" + id + " h3 a")
	b.waitForText("main", "Same error as attempt 2", "version 2", "I put the schema back")
	b.open("/runs")
	b.waitForExprContains(`document.querySelectorAll("tr.stopped").length`, "3")
}

func TestAScriptTypedIntoTheFormRuns(t *testing.T) {
	s := startServer(t, fastConfig)
	b := s.openBrowser(t)
	b.allowConsoleErrors("422")
	b.click(`a[href="/tasks/new"]`)
	b.waitForText("h1", "New card")
	b.waitForText(".pulse", "Live")
	b.typeInto("#field-title", "Typed here")
	b.typeInto("#field-body", "x=1\rif [ $x = 1 ]; then\recho it ran\rfi\r")
	b.waitForExprContains(elementJS("#field-assignee")+`.value = "shell"`, "shell")
	b.typeInto("#field-max_runtime", "soon\r")
	b.waitForText("output#help-max_runtime", "is not a duration")

	b.waitForExprContains(elementJS("#field-max_runtime")+`.value = "1m"`, "1m")
	b.click("#form button")
	b.waitForText("#column-done", "Typed here", "it ran")
	if body := *andonJSON[[]wire.Task](s, "list")[0].Body; body != "x=1\nif [ $x = 1 ]; then\necho it ran\nfi\n" {
		t.Errorf("the body is %q", body)
	}
}

func TestACardsPageFollowsItsLogAndTakesActions(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "echo first; "+shellWaitFor("go")+"echo second; "+shellWaitFor("fail")+"exit 1",
		"--max-retries", "1")
	b := s.openBrowser(t)
	b.open("/tasks/" + id)
	b.waitForText(".log", "first")
	s.touch("go")
	b.waitForText(".log", "first\nsecond")
	s.touch("fail")
	b.waitForText("#standing", "Gave up after 1 attempt")

	b.typeInto("#comment [name=body]", "looking into it\r")
	b.waitForText(".timeline", "looking into it")
	b.waitForExprContains(elementJS("#comment [name=body]")+".value === ''", "true")
	b.click("#more summary")
	b.typeInto("#menu-complete [name=summary]", "done by hand\r")
	b.waitForText("#standing", "Done", "done by hand")
}
