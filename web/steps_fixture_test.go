package web

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"andon/internal/config"
	"andon/internal/task"
	"andon/store"
)

// newStepsFixture has a profile named shell, which runs one card at a time and may plan steps for itself.
func newStepsFixture(t *testing.T) *fixture {
	const configuration = `
kanban: {max_in_progress: 1}
profiles:
  shell: {command: [sh, "{body_file}"], completion: exit, shared_breaker: false}`

	f := newFixture(t).signIn()
	f.store.SetPolicy(must(config.Parse([]byte(configuration), f.home))(t).Policy)
	return f
}

// stepDrafts takes for each step its name, followed by the names of those that it comes after.
func stepDrafts(specs ...string) []task.StepDraft {
	var steps []task.StepDraft
	for _, spec := range specs {
		names := strings.Fields(spec)
		steps = append(steps, task.StepDraft{Name: names[0], After: names[1:]})
	}
	return steps
}

// createWithSteps creates a card whose steps each have one attempt, and returns the path of its page.
func (f *fixture) createWithSteps(title string, specs ...string) string {
	f.t.Helper()
	settings := task.Settings{Title: title, Assignee: "shell", MaxRetries: 1}
	return "/tasks/" + f.createCard(task.Draft{Settings: settings, Steps: stepDrafts(specs...)})
}

// proposePlan creates a card whose plan waits for approval, and returns the path of its page.
func (f *fixture) proposePlan(summary string, steps []task.StepDraft) string {
	f.t.Helper()
	f.send("POST /tasks/new", "title=Gift+cards&assignee=shell&plan=on").want(303)
	run := f.claimRun()
	must(f.store.Runs.Plan(f.t.Context(), run, summary, steps))(f.t)
	f.closeRun(run, 0, "")
	return "/tasks/" + string(run.TaskID)
}

// stepID returns the id of one of the steps of the card that has this page.
func (f *fixture) stepID(page, name string) string {
	f.t.Helper()
	for _, step := range f.details(page).StepList {
		if step.Step == name {
			return string(step.ID)
		}
	}
	f.t.Fatalf("%s has no step %s", page, name)
	return ""
}

// runSteps runs as many cards as there are errors, one after another. An empty error is a success.
func (f *fixture) runSteps(errors ...string) {
	f.t.Helper()
	for _, errorLine := range errors {
		f.closeRun(f.claimRun(), min(len(errorLine), 1), errorLine)
	}
}

// endWith has the worker of the next card give a verdict, and exit.
func (f *fixture) endWith(verdict task.Action) {
	f.t.Helper()
	run := f.claimRun()
	f.applyToRun(run, task.ByWorker(verdict))
	f.closeRun(run, 0, "")
}

func (f *fixture) apply(id string, action task.Action) {
	f.t.Helper()
	must(f.store.Tasks.Apply(f.t.Context(), task.ID(id), store.Admin, action))(f.t)
}

// tick returns the fields of the bulk bar for some cards, as they are now.
func (f *fixture) tick(ids ...string) string {
	f.t.Helper()
	form := url.Values{}
	for _, id := range ids {
		form.Add("card", fmt.Sprint(id, "@", f.details(id).Version))
	}
	return form.Encode()
}

func idOf(page string) string {
	return strings.TrimPrefix(page, "/tasks/")
}
