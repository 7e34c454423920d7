package e2e

import (
	"maps"
	"net/http"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

// Each reply of a priced step has these among its tokens, and so has this cost.
const (
	tokensCached   = 400
	tokensThinking = 30
	replyCost      = ((tokensIn-tokensCached)*300 + tokensCached*30 + tokensOut*1500) * task.Cent / 1e6
)

// newPricedServer gives each agent the same prices. Claude Code has them built in for its model.
func newPricedServer(t *testing.T, agent task.Agent, settings object) *agentServer {
	t.Helper()
	all := object{"prices": object{"input": 3, "cached_input": 0.3, "output": 15}}
	if agent == task.Claude {
		all = object{"model": "claude-sonnet-4-5"}
	}
	maps.Copy(all, settings)
	return newAgentServer(t, agent, all)
}

func (s *agentServer) setPricedSteps(steps ...modelStep) {
	s.model.setSteps(wire.ConvertAll(steps, func(step modelStep) modelStep {
		return func(r *http.Request) modelReply {
			reply := step(r)
			reply.cached, reply.thinking = tokensCached, tokensThinking
			return reply
		}
	})...)
}

// wantReplies checks that each run has the tokens and the cost of some number of priced replies.
func wantReplies(t *testing.T, runs []wire.Run, replies ...int) {
	t.Helper()
	for i, n := range replies {
		run := runs[i]
		got := toJSON([]any{run.InputTokens, run.CachedInputTokens, run.OutputTokens, run.CostUSD})
		want := toJSON([]any{n * tokensIn, n * tokensCached, n * tokensOut, (task.USD(n) * replyCost).Dollars()})
		if got != want {
			t.Errorf("attempt %d used %s, want %s", run.Attempt, got, want)
		}
	}
}

func TestARealAgentIsStoppedAtTheCostLimitAndContinuesOnceThatIsRaised(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newPricedServer(t, agent, object{"max_cost_usd": (replyCost * 5 / 2).Dollars()})
		note := func(words string) modelStep { return callTool("kanban_heartbeat", object{"note": words}) }
		// A fourth reply would depend on how soon the keeper notices the third, so the model never gives one.
		s.setPricedSteps(note("Kneading"), note("Proving"), note("Baking"), hangUp(make(chan struct{})))
		s.start()
		id := s.createCard("coder", "Bake for ever.")
		show := s.waitForCard(id, task.Blocked, task.OverBudget)
		wantReplies(t, show.Runs, 3)
		s.wantRefused("higher max_cost_usd", "unblock", id)

		// The allowance is less than the earlier run has cost, and that must not count against it.
		s.setPricedSteps(note("Cooling"), completeStep("Baked"), sayText("Done."))
		s.andon("unblock", id, "--max-cost-usd", (replyCost * 11 / 2).Decimal())
		show = s.waitForCard(id, task.Done, task.OverBudget, task.Completed)
		wantOnce(t, s.model.requestBody(0), "Proving")
		s.wantResumed(show.Runs, "[false,true]")
		wantReplies(t, show.Runs, 3, 3)
	})
}
