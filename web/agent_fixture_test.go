package web

import (
	"fmt"
	"testing"

	"andon/internal/config"
	"andon/internal/task"
)

// newAgentFixture has a profile named coder, which runs Claude Code with the given settings, and one named shell.
func newAgentFixture(t *testing.T, settings string) *fixture {
	f := newFixture(t).signIn()
	f.store.SetPolicy(f.agentPolicy(settings))
	return f
}

func (f *fixture) agentPolicy(settings string) *task.Policy {
	const profiles = "profiles: {coder: {agent: claude, %s}, shell: {command: [sh], completion: exit}}"
	return must(config.Parse(fmt.Appendf(nil, profiles, settings), f.home))(f.t).Policy
}

// startAgent starts the first run of a new card of coder's, and returns the path of the card's page and that run.
func (f *fixture) startAgent(title string) (string, task.Run) {
	f.t.Helper()
	id := f.createCard(task.Draft{Settings: task.Settings{Title: title, Assignee: "coder"}})
	return "/tasks/" + id, f.claimRun()
}

func (f *fixture) applyToRun(run task.Run, action task.Action) {
	f.t.Helper()
	must(f.store.Runs.Apply(f.t.Context(), run, action))(f.t)
}

// crashAgent closes a run that has cost so much.
func (f *fixture) crashAgent(run task.Run, cost task.USD) {
	f.t.Helper()
	usage := task.Usage{Conversation: "c1", Answered: true, CostUSD: &cost}
	f.applyToRun(run, task.Close(task.Exit{Ending: task.Exited, Code: new(1), Usage: usage}))
}

// createAtCostLimit returns the page of a card whose only run has used up a limit of five dollars.
func (f *fixture) createAtCostLimit() string {
	f.t.Helper()
	page, run := f.startAgent("Dear")
	id := f.details(page).ID
	must(f.store.Tasks.Apply(f.t.Context(), id, "admin", task.Reclaim))(f.t)
	f.crashAgent(run, 512*task.Cent)
	must(f.store.Runs.Claim(f.t.Context()))(f.t)
	if card := f.details(page); card.Block.Kind != task.CostLimitReached {
		f.t.Fatalf("the card is %s", card.Phrase())
	}
	return page
}

func (f *fixture) appendToLog(run task.Run, text string) {
	f.t.Helper()
	writer := f.home.RunDir(run).LogWriter()
	defer writer.Close()
	must(writer.Write([]byte(text)))(f.t)
}
