package web

import (
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
)

func TestOnlyItsOwnButtonReleasesACardAtItsCostLimit(t *testing.T) {
	f := newAgentFixture(t, "max_cost_usd: 5")
	page := f.createAtCostLimit()
	for _, path := range []string{"/", "/attention", page} {
		shown := f.send("GET "+path, "").want(200, "attempts have cost $5.12, and its limit is $5.00")
		shown.body = shown.findFirst(`(?s)action="` + page + `/unblock"(.*?)</form>`)
		want := []string{`name="max_cost_usd" value="10">Raise the limit to $10.00 and continue`}
		if got := shown.findAll(`<button class="[^"]*" (.*?)</button>`); !slices.Equal(got, want) {
			t.Errorf("%s has the buttons %q", path, got)
		}
	}
	f.send("GET /runs", "").want(200).wantNone(page + "/unblock")

	id := strings.TrimPrefix(page, "/tasks/")
	for _, verb := range []string{"unblock", "promote"} {
		f.send("POST /tasks", "note=Go&verb="+verb+"&card="+id).want(422, "its limit is $5.00: press the card")
	}
	f.press(page, page+"/unblock", "max_cost_usd=10").want(303)
	if card := f.details(page); card.Status != task.Ready || card.CostLimit != 10*task.Dollar {
		t.Errorf("the card is %s, with a limit of %s", card.Status, card.CostLimit)
	}
}

func TestAButtonThatRaisesALimitNeverLowersIt(t *testing.T) {
	for _, reloaded := range []string{"max_cost_usd: 20", ""} {
		f := newAgentFixture(t, "max_cost_usd: 5")
		page := f.createAtCostLimit()
		form := f.hiddenFields(page, page+"/unblock") + "&max_cost_usd=10"
		f.store.SetPolicy(f.agentPolicy(reloaded))
		f.send("POST "+page+"/unblock", form).want(422, "its cost limit has changed")
		f.send("GET "+page, "").want(200, ">Unblock<").wantNone("Raise the limit")
	}
}

func TestTheRunHistoryTotalsTheCostOfItsPeriodAndProfile(t *testing.T) {
	f := newAgentFixture(t, "")
	f.runCard(task.Settings{}, 0, "")
	f.send("GET /runs", "").want(200).wantNone(`id="figure-cost"`)

	var pages []string
	for _, cost := range []task.USD{task.Cent * 134 / 100, task.Cent * 149 / 100} {
		page, run := f.startAgent("Cheap")
		must(f.store.Tasks.Apply(t.Context(), run.TaskID, "admin", task.Archive))(t)
		f.crashAgent(run, cost)
		pages = slices.Insert(pages, 0, page)
	}
	_, unpriced := f.startAgent("Unknown")
	f.applyToRun(unpriced, func(c *task.Change) error {
		c.Run.WorkerPID = 1
		return nil
	})
	f.closeRun(unpriced, 1, "")

	for query, scope := range map[string]string{
		"": "Last hour", "within=90m&profile=coder": "Last 1 h 30 min",
	} {
		figure := f.send("GET /runs?"+query, "").want(200, `$0.0283</b> <span class="soft">known cost`)
		link := figure.findFirst(`id="figure-cost"[^>]* href="(.*?)"`)
		costs := f.send("GET "+link, "").wantRows("run", "4", "3", "2")
		costs.body = costs.findFirst(`(?s)id="costs"(.*?)</section>`)
		costs.want(200, scope, "3 runs, 1 with no known cost")
		want := []string{"$0.0283", "$0.0283", "$0.0149", "$0.0134"}
		if got := costs.findAll(`(\$[\d.]+)`); !slices.Equal(got, want) {
			t.Errorf("%q has the amounts %q", query, got)
		}
		if got := costs.findAll(`href="(/tasks/.*?)"`); !slices.Equal(got, pages) {
			t.Errorf("%q links to %q", query, got)
		}
	}
	f.send("GET /runs", "").want(200, "· $0.0149", "· $0.0134")
	f.send("GET /runs?profile=shell", "").want(200).wantNone(`id="figure-cost"`)
}
