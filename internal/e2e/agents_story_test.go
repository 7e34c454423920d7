package e2e

import (
	"fmt"
	"strings"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestARealAgentAsksIsSteeredStaysInItsSandboxAndLands(t *testing.T) {
	if !inOfflineNamespace(t) {
		return
	}
	s := newAgentServer(t, task.Claude, object{
		"model": "claude-sonnet-4-5", "allow_shell": true, "sandbox": "required", "max_cost_usd": 1,
		"check": []string{"grep", "-q", "scone", "prices.txt"}, "land": "merge",
	})
	s.start()
	adminToken := must(s.home.AdminToken())(t)
	steps := []modelStep{
		s.readStep("prices.txt"),
		callTool("kanban_block", object{"kind": "needs_input", "reason": "Jam or honey?"}),
		sayText("I have asked **which spread** to sell."),

		s.shellStep("echo jam 4 > spread.txt; sleep 100"),

		s.shellStep("rm spread.txt; echo scone 2 >> prices.txt"),
		s.shellStep("cat " + s.home.TokenFile()),
		completeStep("Added scones, and no spread."),
		sayText("Done:\n\n- `prices.txt` has scones\n- there is no spread"),
	}
	s.model.setSteps(steps...)
	b := s.openBrowser(t)
	id := s.createUnassigned("Add to the menu", "--assignee", "coder", "--body", "Sell one more thing.")

	b.open("/attention")
	b.waitForText(attentionItem(id), "Jam or honey?")
	b.typeInto(attentionItem(id)+" [name=reason]", "Jam, please\r")
	b.waitForText("#notice", "Unblocked")

	b.open("/tasks/" + id)
	b.waitForText("#standing", "Bash echo jam 4")
	b.waitForText(".timeline", "Received by attempt 2")
	worktree := *s.showCard(id).Runs[0].Worktree
	eventually(t, "the command has started", func() bool { return len(filesWith(t, worktree, "jam 4")) == 1 })
	b.typeInto("#comment [name=body]", "Scones instead")
	b.click("#send-now")

	b.waitForText("#decide-"+id, "Approve and land")
	b.waitForText("#diff", "scone 2")
	b.waitForText(".timeline", "Received by attempt 3")
	b.click("#decide-" + id + " button.primary")
	b.waitForText("#notice", "Approved")
	show := s.waitForCard(id, task.Done, task.RunBlocked, task.Reclaimed, task.Completed, task.Landed)

	last := s.model.requestBody(-1)
	for _, once := range []string{"Sell one more thing.", "Jam or honey?", "Jam, please", "Scones instead"} {
		// The reply to kanban_block repeats the question.
		if n := strings.Count(strings.ReplaceAll(last, `summary\":\"Jam or honey?`, ""), once); n != 1 {
			t.Errorf("the model's last request has %q %d times", once, n)
		}
	}
	wantContains(t, last, "admin.token: No such file")
	wantNotContains(t, last, adminToken)
	if files := s.git("shop", "show", "--format=", "--name-only", "--first-parent", "main"); files != "prices.txt" {
		t.Errorf("the landing has changed %q", files)
	}

	// The model is priced at $3 for a million tokens in, and $15 for a million out.
	const perReply = (3*tokensIn + 15*tokensOut) * task.Dollar / 1e6
	runs := wire.ConvertAll(show.Runs[:3], func(r wire.Run) string {
		return fmt.Sprint(r.Resumed, r.Sandboxed, float64(task.FromDollars(*r.CostUSD))/float64(perReply))
	})
	total := task.USD(len(steps)) * perReply
	if got := strings.Join(runs, ", "); got != "false true 3, true true 1, true true 4" ||
		*show.Task.CostUSD != total.Dollars() || show.Task.ConsecutiveFailures != 0 {
		t.Errorf("its runs are resumed, sandboxed and paid for as %s, and it is %s", got, toJSON(show.Task))
	}
	b.open("/runs")
	b.waitForText("#figure-cost", total.String())
	b.click("#figure-cost")
	b.waitForText("#costs", "Add to the menu", total.String())
}
