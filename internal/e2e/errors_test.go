package e2e

import (
	"fmt"
	"testing"

	"andon/internal/task"
)

func TestOnlyChecksThatFailForOneReasonBlowTheFuse(t *testing.T) {
	// Each check runs on five cards, and $N differs between them.
	for name, c := range map[string]struct {
		check  string
		causes int
	}{
		"different tests":        {`echo "FAIL: t$N"; echo "AssertionError: 2 != 3"; echo "FAILED (failures=1)"`, 5},
		"different later tests":  {`echo "not ok 1 - peak"; echo "not ok 2 - zone $N"`, 5},
		"an unknown runner":      {`echo "zone $N :("; echo "error: 2 is not 3"`, 5},
		"only a count":           {`echo "FAILED (failures=1)"`, 5},
		"no output":              {`true`, 5},
		"an outage":              {`echo "12:00:0$N db:5432: Connection refused"; echo "Tests failed"`, 1},
		"a test that is refused": {`echo "Running test $N"; echo "expected 200, got 401 Unauthorized"`, 5},
		"a long output":          {`echo "zone $N :("; seq 60000; echo "error: 2 is not 3"`, 5},
	} {
		t.Run(name, func(t *testing.T) {
			s := startServer(t, fastConfigWith("failure_limit: 1")+checkProfiles)
			var cards []string
			for n := range 5 {
				check := fmt.Sprintf("N=%d; %s; exit 1", n, c.check)
				cards = append(cards, s.createCard("script", shellWriteCheck(check)))
			}
			causes := map[string]bool{}
			for _, id := range cards {
				causes[toJSON(s.waitForCard(id, task.Blocked, task.CheckFailed).Task.Cause)] = true
			}
			state := s.showProfile("script").State
			if halted := state == task.Halted; len(causes) != c.causes || halted != (c.causes == 1) {
				t.Errorf("the cards have %d causes, and the profile is %s", len(causes), state)
			}
		})
	}
}

// errorInViewJS is true if the first marked line is what a person sees at its place on the screen.
const errorInViewJS = `(() => {
	const mark = document.querySelector("mark#error");
	const box = mark?.getBoundingClientRect();
	return !!mark && document.elementFromPoint(box.left + 20, box.top + 5) === mark;
})()`

func TestOneClickShowsTheErrorInALongLog(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1")+checkProfiles)
	const fail = `seq 500; echo "FAIL: test_peak"; echo "AssertionError: 2 != 3"
		yes "    at Meter.read(Meter.java:42)" | head -n 4000; exit 1`
	worker := s.createCard("shell", fail)
	checked := s.createCard("script", shellWriteCheck(fail))
	s.waitForCard(worker, task.Blocked, task.Crashed)
	s.waitForCard(checked, task.Blocked, task.CheckFailed)
	b := s.openBrowser(t)
	const link = `#standing a[href$="#error"]`

	b.open("/tasks/" + worker)
	b.click(link)
	b.waitForCount("mark", 2)
	b.waitForExpr(errorInViewJS, true)
	s.andon("edit", worker, "--title", "Renamed")
	b.waitForText("h1", "Renamed")
	b.waitForExpr(errorInViewJS, true)

	b.openWithoutScripts("/tasks/" + checked)
	b.click(link)
	b.waitForText("mark#error", "FAIL: test_peak")
	b.waitForExpr(errorInViewJS, true)
}
