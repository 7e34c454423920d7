package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestARealAgentPlansAnIssueWhoseStepsBecomeOnePullRequest(t *testing.T) {
	if !inOfflineNamespace(t) {
		return
	}
	g := startGitea(t)
	s := newAgentServer(t, task.Claude, object{
		"model": "claude-sonnet-4-5", "land": "pr", "max_in_progress": 1,
		"forge": object{"url": g.url + "/api/v1/repos/tester/shop", "token_env": "SHOP_TOKEN"},
	})
	b := g.host(t, s.server, "shop")
	s.writeConfig(s.readFile(".andon/config.yaml") + forgeHook + `
  new-issues:
    streams: [forge]
    kinds: [issues/opened]
    card: {title: "Fix: {event.issue.title}", assignee: coder, plan: true}
`)
	s.env = append(s.env, "FORGE_SECRET="+hookSecret)
	b.restartWithToken(g.narrowToken)
	b.addWebhook(hookSecret)

	s.model.setSteps(callTool("kanban_plan", object{"summary": "Three small steps", "steps": []object{
		{"name": "menu", "body": "Add scones to the menu."},
		{"name": "sign", "body": "Write a sign.", "after": []string{"menu"}},
		{"name": "rebrand", "body": "Rename the shop."},
	}}), sayText("Planned."))
	b.openIssue("Sell scones", "People keep asking for them.")
	id := string(s.waitForTriggered("new-issues", 1)[0].ID)
	plan := s.waitForCard(id, task.Review, task.Planned)
	wantContains(t, s.model.requestBody(0), "Fix: Sell scones", "People keep asking for them.")

	s.model.setSteps(
		s.writeStep("menu.txt", "scones\n"), completeStep("Added scones"), sayText("Done."),
		s.writeStep("sign.txt", "Scones: 2\n"), completeStep("Wrote the sign"), sayText("Done."),
	)
	s.andon("edit", string(plan.Steps[1].ID), "--body", "Write a sign that has the price.")
	s.andon("archive", string(plan.Steps[2].ID))
	s.andon("approve", id)

	// The profile asks for no review, and the card gets one because it comes from outside.
	show := s.waitForCard(id, task.Review, task.Planned, task.Prepared, task.Completed)
	wantContains(t, s.model.requestBody(-1), "Write a sign that has the price.")
	wantContains(t, s.andon("diff", id), "+scones", "+Scones: 2")
	agentRuns := slices.Concat(plan.Runs, s.showCard(string(show.Steps[1].ID)).Runs[:1])
	if slices.ContainsFunc(agentRuns, func(r wire.Run) bool { return !r.Sandboxed }) {
		t.Errorf("an agent ran outside the sandbox: %s", toJSON(agentRuns))
	}
	pullRequests := func() int {
		return strings.Count(g.call(t, http.MethodGet, b.repository+"/pulls", nil), `"diff_url"`)
	}
	if len(show.Steps) != 2 || pullRequests() != 0 {
		t.Fatalf("before its review, it has %d steps and %d pull requests", len(show.Steps), pullRequests())
	}

	s.andon("approve", id)
	opened := s.waitForPullRequest(id)
	if pull := b.pull(opened.Number); pull.Title != "Fix: Sell scones" || pullRequests() != 1 {
		t.Errorf("Gitea has %d pull requests, and the card's is %+v", pullRequests(), pull)
	}
	wantContains(t, s.git("shop", "show", "--stat", "--format=", "main..andon/"+id), "menu.txt", "sign.txt")
	s.waitForTriggered("new-issues", 1)
}
