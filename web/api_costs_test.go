package web

import (
	"fmt"
	"testing"
	"time"

	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// startAgentRun starts a card on the profile "coder", which has an agent and a limit of two dollars.
func (f *fixture) startAgentRun() store.Claim {
	f.t.Helper()
	policy := *f.store.Policy()
	coder := task.Profile{MaxCost: 2 * task.Dollar, Sandbox: task.SandboxSettings{Mode: task.SandboxAuto}}
	coder.Agent = task.Claude
	policy.Profiles = map[string]task.Profile{"coder": coder}
	policy.SandboxProblem = "install bubblewrap"
	f.store.SetPolicy(&policy)
	return f.startRun(task.Settings{Assignee: "coder", Body: "The whole context"})
}

func (f *fixture) stopAtCost(run task.Run, cost task.USD) {
	f.t.Helper()
	exit := task.Exit{Ending: task.OutOfBudget, PID: 42, Usage: task.Usage{CostUSD: &cost}}
	must(f.store.Runs.Apply(f.t.Context(), run, task.Close(exit)))(f.t)
}

func TestACardAtItsCostLimitIsReleasedWithAHigherNumber(t *testing.T) {
	f := newFixture(t)
	run := f.startAgentRun().Run
	f.stopAtCost(run, 210*task.Cent)
	card := "/tasks/" + string(run.TaskID)
	f.api("GET "+card, "").want(200, `"block_kind":"over_budget"`, `"outcome":"over_budget"`,
		`"cost_usd":2.1,`, `"effective_max_cost_usd":2,`, `"suggested_max_cost_usd":4,`)

	for _, limit := range []string{`"5"`, `0`, `-5`, `1e300`, `true`, `2.1`} {
		f.api("POST "+card+"/unblock", `{"max_cost_usd": `+limit+`}`).want(422, "max_cost_usd")
	}
	f.api("GET "+card, "").want(200, `"max_cost_usd":null`)
	f.api("POST "+card+"/unblock", `{"max_cost_usd": 7.5, "fresh": true}`).
		want(200, `"status":"ready"`, `"max_cost_usd":7.5,`)
	if got := must(f.store.Tasks.Get(t.Context(), run.TaskID))(t); got.FreshAfter != 1 {
		t.Error("the card does not start over")
	}
}

func TestStatsTotalThePeriodThatIsAskedFor(t *testing.T) {
	f := newFixture(t)
	f.stopAtCost(f.startAgentRun().Run, 210*task.Cent)
	dearest := f.startAgentRun().Run
	f.stopAtCost(dearest, 220*task.Cent)

	costs := decode[wire.Stats](f.api("GET /stats", "").want(200, `"cost_usd":4.3,`)).Costs
	if costs.Since == nil || costs.Runs != 2 || costs.TopTasks[0].TaskID != dearest.TaskID {
		t.Errorf("the costs are %+v", costs)
	}
	later := time.Now().Add(time.Hour).Unix()
	f.api(fmt.Sprint("GET /stats?until=", later), "").want(200, `"since":null`, `"cost_usd":4.3,`)
	f.api(fmt.Sprint("GET /stats?since=", later), "").want(200, `"runs":0,`, `"by_profile":[]`, `"top_tasks":[]`)
	f.api("GET /stats?profile=shell", "").want(200, `"runs":0,`)
	f.api(fmt.Sprintf("GET /stats?since=%d&until=%[1]d", later), "").want(422, "until must be later")
	f.api(fmt.Sprint("GET /stats?since=", later*1000), "").want(422, "Unix seconds")
}

func TestARunsContextIsWhatItWasSent(t *testing.T) {
	f := newFixture(t)
	run := f.startAgentRun().Run
	if err := f.home.RunDir(run).WriteBriefing(task.Told{}, "Only what is new"); err != nil {
		t.Fatal(err)
	}
	context := fmt.Sprintf("GET /runs/%d/context", run.ID)
	f.api(context, "").want(200, "The whole context")
	must(f.store.Runs.Apply(t.Context(), run, task.RecordProgress(task.Progress{Usage: task.Usage{Resumed: true}})))(t)
	f.api(context, "").want(200, "Only what is new")
}

func TestAProfileSaysWhyItsSandboxCannotRun(t *testing.T) {
	f := newFixture(t)
	f.startAgentRun()
	f.api("GET /profiles", "").want(200, `"sandbox":"auto","sandbox_problem":"install bubblewrap"`)
}
