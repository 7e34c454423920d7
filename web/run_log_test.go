package web

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
)

// failWithLog gives a card one failed run, with a log in which {dir} stands for the run's folder.
func (f *fixture) failWithLog(log, errorLine string) task.Run {
	f.t.Helper()
	run := f.startRun(task.Settings{MaxRetries: 1}).Run
	dir := f.home.RunDir(run)
	writer := dir.LogWriter()
	defer writer.Close()
	must(writer.Write([]byte(strings.ReplaceAll(log, "{dir}", string(dir)))))(f.t)
	f.closeRun(run, 1, errorLine)
	return run
}

func TestTheRunPageMarksTheLinesOfTheError(t *testing.T) {
	const failure = "before\nFAIL: peak\n  in between\n  \x1b[31m2 > 3\x1b[0m\nafter\n"
	const quoted = "FAIL: peak | 2 > 3"
	filler := strings.Repeat("a line of a long stack trace\n", 4000)
	marked := []string{"FAIL: peak", "  2 > 3"}
	for name, log := range map[string]string{
		"in a short log":      failure,
		"at the end":          filler + failure,
		"far above the end":   filler + failure + filler,
		"both above and in":   "before\nFAIL: peak\n" + filler + "  2 > 3\nafter\n",
		"above one long line": failure + strings.Repeat("x", 2*maxLogBytes),
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t).signIn()
			run := f.failWithLog(log, quoted)
			page := f.send(fmt.Sprint("GET /runs/", run.ID), "").want(200, "before\n", "after\n", `href="#error"`)
			if got := page.findAll(`<mark[^>]*>(.*)\n</mark>`); !slices.Equal(got, marked) {
				t.Errorf("the marked lines are %q", got)
			}
			if got := page.findAll(`id="error">(.*)`); !slices.Equal(got, marked[:1]) {
				t.Errorf("the link leads to %q", got)
			}
			if len(page.body) > 2*maxLogBytes {
				t.Errorf("the page has %d bytes", len(page.body))
			}
		})
	}
}

func TestAnErrorWithoutTheRunsFolderIsStillMarked(t *testing.T) {
	f := newFixture(t).signIn()
	run := f.failWithLog("{dir}/body: 1: psql: not found\n", "body: 1: psql: not found")
	f.send(fmt.Sprint("GET /runs/", run.ID), "").want(200, "/body: 1: psql: not found\n</mark>")
}

func TestEveryErrorLinksToItsLines(t *testing.T) {
	f := newFixture(t).signIn()
	run := f.failWithLog("no dial\n", "no dial")
	card := "/tasks/" + string(run.TaskID)
	runPage := fmt.Sprint("/runs/", run.ID)
	f.send("GET /runs", "").want(200, `href="`+runPage+`#error"`)
	f.send("GET "+card, "").want(200, `href="`+runPage+`#error"`, `href="`+card+`/attempts/1#error"`)

	for attempt, want := range map[string]string{"1": runPage, "2": card, "x": card} {
		response := f.open("GET "+card+"/attempts/"+attempt, "")
		if got := response.Header.Get("Location"); got != want {
			t.Errorf("attempt %s leads to %q", attempt, got)
		}
	}
	f.send("GET /tasks/t_00000000/attempts/1", "").want(404)
}

func TestARunWhoseLogIsGoneStillShowsItsError(t *testing.T) {
	f := newFixture(t).signIn()
	run := f.failWithLog("no dial\n", "no dial")
	if err := os.RemoveAll(string(f.home.RunDir(run))); err != nil {
		t.Fatal(err)
	}
	f.send(fmt.Sprint("GET /runs/", run.ID), "").want(200, "exit 1: no dial", "were not found near the end of the log")
}

func TestAWorkerThatNeverStartedHasNoLinkToItsLog(t *testing.T) {
	f := newFixture(t).signIn()
	run := f.startRun(task.Settings{MaxRetries: 1}).Run
	must(f.store.Runs.Apply(t.Context(), run, task.Close(task.Exit{Ending: task.NotStarted, ErrorLine: "no sh"})))(t)
	for _, path := range []string{"/tasks/" + string(run.TaskID), fmt.Sprint("/runs/", run.ID)} {
		if got := f.send("GET "+path, "").want(200, "could not start: no sh").findAll(`(in the log)`); got != nil {
			t.Errorf("%s says %q", path, got)
		}
	}
}
