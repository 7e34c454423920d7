package web

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"andon/internal/config"
	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/store"
)

const troubledConfig = `
kanban: {max_in_progress: 9}
profiles:
  shell: {command: [sh, "{body_file}"], completion: exit, shared_breaker: false}
  coder: {command: [sh], completion: exit, workspace: "worktree:/shop", review: always, land: merge}
  writer: {agent: claude, daily_budget_usd: 50, max_cost_usd: 5}
  deployer: {command: [sh]}
  reporter: {command: [sh]}
  unused: {command: [sh]}
schedules:
  orders-etl:
    cron: "0 3 * * *"
    card:
      title: Orders ETL
      assignee: shell
      max_retries: 1
      steps: {extract: {body: a}, prices: {body: b, after: [extract]}, load: {body: c, after: [prices]}}
  backup: {cron: "30 4 * * 0", card: {title: Back up, assignee: shell}}
  mirror: {cron: "*/15 * * * *", card: {title: Mirror the archive, assignee: gone}}
`

// manyCards is more cards than an item on the attention page names.
const manyCards = cardsPerIncident + 2

// newTroubledFixture has every type of item that can need a person.
// Each step leaves no card that could be claimed, so that the next one gets the runs of its own cards.
func newTroubledFixture(t *testing.T) *fixture {
	f := newFixture(t).signIn()
	f.store.SetPolicy(must(config.Parse([]byte(troubledConfig), f.home))(t).Policy)
	f.addScheduleHistory()
	f.addStoppedCards()
	f.addLandings()
	f.addStoppedProfiles()
	f.addFailedDeliveries()
	for problem, evidence := range map[health.Type]string{
		health.Config:    "line 3: there is no key max_in_progres",
		health.DiskSpace: "the data folder's disk has 212 MiB free",
		health.Backups:   "mkdir backups: permission denied",
		health.Retention: "remove runs/17: permission denied",
	} {
		if err := f.store.SetServerProblem(t.Context(), problem, evidence); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

func (f *fixture) addScheduleHistory() {
	for _, errorLines := range [][]string{{"", "", ""}, {"no route to host"}, {"", "KeyError: 'currency'"}} {
		f.api("POST /schedules/orders-etl/run", "").want(201)
		for _, errorLine := range errorLines {
			f.endNextRun(min(len(errorLine), 1), errorLine)
		}
	}
}

// endNextRun has the worker of the next card print a line, and exit.
func (f *fixture) endNextRun(exitCode int, errorLine string) {
	run := f.claimRun()
	f.appendToLog(run, errorLine+"\n")
	f.closeRun(run, exitCode, errorLine)
}

// blockCards has the workers of some new cards block them for one reason, and returns their ids.
func (f *fixture) blockCards(n int, reason string) []string {
	var ids []string
	for i := range n {
		id := f.createCard(task.Draft{Settings: task.Settings{Title: fmt.Sprint("Ship order ", i), Assignee: "shell"}})
		f.endWith(task.ReportBlock(reason, ""))
		ids = append(ids, id)
	}
	return ids
}

// failCards has some new cards give up with one error, and returns their cause.
func (f *fixture) failCards(n int, errorLine string) task.Cause {
	var run task.Run
	for range n {
		run = f.failWithLog("starting\n"+errorLine+"\n", errorLine)
	}
	return f.details(string(run.TaskID)).Block.Cause
}

func (f *fixture) addStoppedCards() {
	f.blockCards(manyCards, "the warehouse is closed")
	f.failCards(1, "error: no such table")
	f.api("POST /causes/"+string(f.failCards(manyCards, "error: connection refused"))+"/retry", "{}").want(200)
	f.claimRun()

	for range manyCards {
		id := f.createCard(task.Draft{Settings: task.Settings{Title: "Renew a certificate", Assignee: "shell"}})
		for f.endWith(task.ReportBlock("no access", "")); f.cardStatus(id) == task.Blocked; {
			f.apply(id, task.Unblock(""))
			f.endWith(task.ReportBlock("no access", ""))
		}
	}
	f.createCard(task.Draft{Settings: task.Settings{Title: "Add rate limits", Assignee: "shell"}})
	f.endWith(task.ReportBlock("By user or by address?", task.NeedsInput))
	f.createCard(task.Draft{Status: task.Triage, Settings: task.Settings{Title: "An idea"}})
	f.createCard(task.Draft{Settings: task.Settings{Title: "Nobody's card"}})
	f.proposePlan("Two steps", stepDrafts("schema", "checkout schema"))
	f.createCard(task.Draft{Settings: task.Settings{Title: "Fix the typos", Assignee: "writer"}})
	f.endWith(task.RequestReview(task.Handoff{Summary: "Fixed **two** files:\n\n- `README.md`\n- `NOTES.md`"}))
	f.createCard(task.Draft{Settings: task.Settings{Title: "Rewrite the manual", Assignee: "writer"}})
	f.stopAtCost(f.claimRun(), 512*task.Cent)

	f.apply(f.createCard(task.Draft{}), task.Block("wait for the audit", ""))
	parent := f.createCard(task.Draft{Settings: task.Settings{Title: "Choose a vendor"}})
	for range manyCards {
		f.createCard(task.Draft{Parents: []task.ID{task.ID(parent)}})
	}
	f.apply(parent, task.Archive)

	stuck := f.startRun(task.Settings{Title: "Index the archive"}).Run
	f.applyToRun(stuck, task.RecordProblem("its keeper is frozen"))
	done := f.runCard(task.Settings{Title: "Count the stock"}, 0, "")
	file := store.File{Name: "stock.csv", Content: strings.NewReader("tea,7")}
	must(f.store.Attachments.Add(f.t.Context(), task.ID(done), "admin", file))(f.t)
	f.apply(done, task.AddComment("Thanks"))
}

func (f *fixture) addLandings() {
	approve := func(page string) { f.press(page, page+"/review", "verb=approve").want(303) }
	var pages []string
	for i := range manyCards + 3 {
		page, _ := f.createReview(fmt.Sprint("Change price ", i), patchOf("prices.csv", "tea,6"))
		pages = append(pages, page)
	}
	approve(pages[1])
	f.finishLanding(task.GitResult{Outcome: task.Landed, Base: "main", Commit: "0123456789abcdef"})
	approve(pages[2])
	conflict := task.Conflict{Path: "prices.csv", With: "main", HasMarkers: true}
	f.finishLanding(task.GitResult{Outcome: task.Conflicted, Conflicts: []task.Conflict{conflict}})
	for _, page := range pages[3:] {
		approve(page)
	}
	trouble := task.BaseTrouble{
		Kind: task.ForgeRefuses, Repository: "/shop/.git", Branch: "main", Evidence: "HTTP 401: bad credentials",
	}
	if err := f.store.Bases.Report(f.t.Context(), task.BaseID(f.details(pages[3]).Queue), trouble); err != nil {
		f.t.Fatal(err)
	}
}

// addStoppedProfiles halts one profile with exit code 78, and holds another with 75.
func (f *fixture) addStoppedProfiles() {
	f.createCard(task.Draft{Settings: task.Settings{Title: "Write the report", Assignee: "reporter"}})
	f.endNextRun(75, "over the quota")
	for i := range manyCards {
		f.createCard(task.Draft{Settings: task.Settings{Title: "Deploy a service", Assignee: "deployer"}})
		if i == 0 {
			f.endNextRun(78, "the token has expired")
		}
	}
}

func (f *fixture) addFailedDeliveries() {
	names := []string{"billing", "invoices"}
	for _, name := range names {
		const body = `{"name": %q, "streams": ["orders"], "max_attempts": 1, "url": "http://127.0.0.1:8080/"}`
		f.api("POST /subscriptions", fmt.Sprintf(body, name)).want(201)
	}
	watchdog := stream.Watchdog{
		Name: "shipping", Stream: "orders", After: "paid", Expect: []string{"sent"}, Within: time.Millisecond,
	}
	must(f.store.Watchdogs.Create(f.t.Context(), watchdog))(f.t)
	f.api("POST /streams/orders/events", `{"events": [{"kind": "paid"}]}`).want(200)
	for _, name := range names {
		f.failDelivery(name, stream.ClassUnavailable, "HTTP 503: try later")
	}
	f.api("POST /subscriptions/invoices/resume", `{"skip": true}`).want(200)
	time.Sleep(2 * watchdog.Within)
	must(f.store.Watchdogs.Expire(f.t.Context()))(f.t)
}
