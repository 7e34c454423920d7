package e2e

import (
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestAFailingCardTurnsRedOnTheOpenBoardAndOneClickMendsIt(t *testing.T) {
	s := serve(t, quick)
	b := s.browse(t).see("main", "No cards yet")

	id := s.card("shell", "cat ~/schema.json", "--max-retries", "3")
	child := s.card("shell", "echo published", "--parent", id)
	card := "#column-blocked #card-" + id
	b.see(card, "Gave up after 3 attempts", "schema.json: No such file").until("document.title", "(1) Board")
	b.until(`(([r, g, b]) => r > g && r > b)(getComputedStyle(`+element(card)+`).backgroundColor.match(/\d+/g).map(Number))`, "true")

	// What is typed survives an update of the page around it.
	b.fill(card+" [name=reason]", "I put the ")
	b.see("#column-done #card-"+s.card("shell", "echo meanwhile"), "meanwhile").press("schema back")
	s.put("schema.json", "version 2\n")
	b.click(card+" button").see("#notice", "Unblocked")
	b.see("#column-done #card-"+id, "version 2").see("#column-done #card-"+child, "published").gone(".card.stopped")

	s.settled(id, task.Done, task.Crashed, task.Crashed, task.Crashed, task.Completed)
	wantIn(t, s.andon("context", id, "--run", "4"), "I put the schema back", "Attempt 1: crashed", "Attempt 2: crashed", "Attempt 3: crashed")

	b.click("#card-"+id+" h3 a").see("main", "Same error as attempt 2", "version 2", "I put the schema back")
	b.open("/runs").until(`document.querySelectorAll("tr.stopped").length`, "3")
}

func TestAScriptTypedIntoTheFormRuns(t *testing.T) {
	s := serve(t, quick)
	b := s.browse(t)
	b.expect("422")
	b.click(`a[href="/tasks/new"]`).see("h1", "New card").see(".pulse", "Live")
	b.fill("#field-title", "Typed here").fill("#field-body", "x=1\rif [ $x = 1 ]; then\recho it ran\rfi\r")
	b.until(element("#field-assignee")+`.value = "shell"`, "shell")
	b.fill("#field-max_runtime", "soon\r").see("output#help-max_runtime", "is not a duration")

	b.until(element("#field-max_runtime")+`.value = "1m"`, "1m").click("#form button")
	b.see("#column-done", "Typed here", "it ran")
	if body := *andonJSON[[]wire.Task](s, "list")[0].Body; body != "x=1\nif [ $x = 1 ]; then\necho it ran\nfi\n" {
		t.Errorf("the body is %q", body)
	}
}

func TestACardsPageFollowsItsLogAndTakesActions(t *testing.T) {
	s := serve(t, quick)
	id := s.card("shell", "echo first; "+until("go")+"echo second; "+until("fail")+"exit 1", "--max-retries", "1")
	b := s.browse(t).open("/tasks/"+id).see(".log", "first")
	s.touch("go")
	b.see(".log", "first\nsecond")
	s.touch("fail")
	b.see("#standing", "Gave up after 1 attempt")

	b.fill("#comment input", "looking into it\r").see(".timeline", "looking into it").until(element("#comment input")+".value === ''", "true")
	b.click("#more summary").fill("#menu-complete input", "done by hand\r").see("#standing", "Done", "done by hand")
}
