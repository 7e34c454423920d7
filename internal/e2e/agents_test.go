package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"andon/internal/task"
	"andon/internal/wire"
)

func completeStep(summary string) modelStep {
	return callTool("kanban_complete", object{"summary": summary})
}

func TestARealAgentEditsItsWorkspaceAndNothingElseAndCompletes(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		b := newAgentServer(t, agent, nil)
		id := b.start().createCard("coder", "Write the menu.", "--triage")
		look := func() {
			processes, token := b.processesOfRuns()
			if all := fmt.Sprint(processes); token == "" || !strings.Contains(all, "andon mcp") || strings.Contains(all, token) || strings.Contains(all, fakeAPIKey) {
				t.Errorf("with the token %q, the arguments are %s", token, all)
			}
		}
		b.model.setSteps(
			b.writeStep("menu.txt", "scones\n"), b.writeStep(b.path("shop/stray.txt"), "no\n"), b.shellStep("touch ran"),
			callTool("kanban_complete", object{"summary": "Wrote it", "artifacts": []string{"lost.txt"}}),
			withHook(look, callTool("kanban_complete", object{"summary": "Wrote the menu", "metadata": object{"items": 1}, "artifacts": []string{"menu.txt"}})),
			sayText("All done."),
		)
		b.andon("promote", id)
		show := b.waitForCard(id, task.Done, task.Completed)
		log, run := b.andon("log", id), show.Runs[0]

		wantContains(t, b.model.requestBody(0), "Write the menu.", "kanban_request_review")
		wantNotContains(t, b.model.requestBody(0), `"name":"`+b.shellTool+`"`, `"name":"web_`, `"name":"Web`, `"name":"google_web_search"`, `"name":"enter_plan_mode"`)
		wantContains(t, b.model.requestBody(-1), "does not exist in the workspace", "Your verdict is recorded")
		wantContains(t, b.andon("diff", id), "+scones")
		if run.Diffstat.Files != 1 || b.git("shop", "status", "--porcelain") != "" || len(show.Attachments) != 1 || string(run.Metadata) != `{"items":1}` {
			t.Errorf("it left %s\n%s", toJSON(show), b.andon("diff", id))
		}
		if *run.InputTokens != 6*tokensIn || *run.OutputTokens != 6*tokensOut || *run.ConversationID == "" || (run.CostUSD != nil) != (agent == task.Claude) {
			t.Errorf("its usage is %s", toJSON(run))
		}
		wantContains(t, log, " menu.txt\n", "→ kanban_complete Wrote the menu\n", "All done.\n", "6,000 tokens in, 600 out")
		wantNotContains(t, log, `"type":`)
	})
}

func TestARealAgentWithAShellRunsItAndReadsAnAttachment(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		b := newAgentServer(t, agent, object{"allow_shell": true})
		id := b.start().createCard("coder", "Follow the brief.", "--triage")
		b.writeFile("brief.txt", "Sell more jam.\n")
		b.andon("attach", id, "brief.txt")
		b.model.setSteps(b.readStep(b.attachmentPath(id, "brief.txt")), b.shellStep("echo jam 429 | tee -a prices.txt"), b.shellStep("git commit -qam 'Sell jam'"),
			completeStep("Added jam"), sayText("Done."))
		b.andon("promote", id)
		run := b.waitForCard(id, task.Done, task.Completed).Runs[0]

		wantContains(t, b.model.requestBody(0), b.shellTool)
		wantContains(t, b.model.requestBody(1), "Sell more jam.")
		wantContains(t, b.andon("diff", id), "+jam 429")
		wantContains(t, b.andon("log", id), "echo jam 429 | tee -a prices.txt", "\n    jam 429\n")
		if *run.Uncommitted || b.git("shop", "log", "-1", "--format=%s", "andon/"+id) != "Sell jam" {
			t.Errorf("it did not commit:\n%s", b.andon("log", id))
		}
	})
}

func TestARealAgentKeepsTheUsersSettingsAndReadsALateAttachment(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		b := newAgentServer(t, agent, object{"model": nil, "args": nil, "env": nil, "allow_shell": agent == task.Codex}) // it reads only through a shell
		b.writeFile(".claude/settings.json", toJSON(object{"model": "own-model", "env": object{"ANTHROPIC_BASE_URL": b.model.URL, "ANTHROPIC_API_KEY": fakeAPIKey}}))
		b.writeFile(".codex/config.toml", fmt.Sprintf("model = 'own-model'\nopenai_base_url = '%s/v1'\n", b.model.URL))
		b.writeFile(".codex/auth.json", toJSON(object{"OPENAI_API_KEY": fakeAPIKey}))
		b.writeFile(".gemini/settings.json", toJSON(object{"model": object{"name": "own-model"}}))
		if agent != task.Gemini {
			b.env = b.env[:len(b.env)-len(b.authEnv(""))]
		}
		id := b.start().createCard("coder", "Wait for the brief.", "--triage")
		b.writeFile("brief.txt", "Sell more jam.\n")
		attach := func() {
			if out, err := b.command("attach", id, "brief.txt").CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		}
		b.model.setSteps(withHook(attach, callTool("kanban_show", object{})), b.readStep(b.path(".andon/inputs/"+id+"/1-brief.txt")), completeStep("Read it"), sayText("Done."))
		b.andon("promote", id)
		b.waitForCard(id, task.Done, task.Completed)

		wantContains(t, b.model.requestBody(1), id+"/1-brief.txt")
		wantContains(t, b.model.requestBody(2), "Sell more jam.")
		if own := strings.Contains(b.model.requestBody(0)+b.andon("log", id), "own-model"); own != (agent != task.Gemini) {
			t.Errorf("it uses the user's own model: %v", own)
		}
	})
}

// attachmentPath finds the path that a card's context gives for an attachment.
func (s *server) attachmentPath(id, name string) string {
	s.t.Helper()
	for word := range strings.FieldsSeq(s.andon("context", id)) {
		if filepath.IsAbs(word) && strings.HasSuffix(word, name) {
			return word
		}
	}
	s.t.Fatalf("the context does not name %s", name)
	return ""
}

func TestARealAgentThatOnlyTalksViolatesTheProtocol(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		b := newAgentServer(t, agent, nil)
		b.model.setSteps(sayText("I have fixed the 429 handling."))
		id := b.start().createCard("coder", "Fix it.", "--max-retries", "1")
		wantContains(t, *b.waitForCard(id, task.Blocked, task.ProtocolViolation).Task.BlockReason, "without completing", "I have fixed the 429 handling.")
	})
}

func TestARealAgentsQuotaHoldsItsProfileAndItsBadKeyHaltsIt(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		b := newAgentServer(t, agent, nil)
		b.model.setSteps(failWith(http.StatusTooManyRequests, object{
			"type": "rate_limit_error", "code": 429, "status": "RESOURCE_EXHAUSTED", "message": "Slow down",
			"details": []object{{"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": []object{{"quotaId": "RequestsPerDay"}}}},
		}))
		id := b.start().createCard("coder", "Fix it.", "--max-retries", "1")
		b.waitForProfile("coder", task.Held)
		b.waitForCard(id, task.Ready, task.RateLimited)

		b.model.setSteps(failWith(http.StatusUnauthorized, object{"type": "authentication_error", "code": 401, "message": "invalid x-api-key " + fakeAPIKey}))
		b.andon("profiles", "resume", "coder")
		halted := b.waitForProfile("coder", task.Halted)
		if show := b.waitForCard(id, task.Ready, task.RateLimited, task.Unauthorized); show.Task.ConsecutiveFailures != 0 {
			t.Errorf("the card was charged:\n%s", b.andon("show", id))
		}
		wantNotContains(t, *halted.Error+b.andon("log", id), fakeAPIKey)
	})
}

func TestARealAgentsUsageLimitHoldsItsProfileUntilTheReset(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		b := newAgentServer(t, agent, nil)
		reset := time.Now().Add(50 * time.Hour).Unix()
		if agent == task.Claude { // only a subscription has such a limit
			b.env[len(b.env)-1] = "CLAUDE_CODE_OAUTH_TOKEN=" + fakeAPIKey
		}
		limit := modelReply{
			status: http.StatusTooManyRequests,
			problem: object{
				"type": "usage_limit_reached", "message": "Limit reached", "plan_type": "plus", "resets_at": reset,
				"details": []object{{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "180000s"}},
			},
			headers: map[string]string{
				"anthropic-ratelimit-unified-status": "rejected", "anthropic-ratelimit-unified-reset": fmt.Sprint(reset),
				"anthropic-ratelimit-unified-representative-claim": "seven_day",
			},
		}
		if agent == task.Gemini { // the others take no number there
			limit.problem["code"] = limit.status
		}
		b.model.setSteps(replyWith(limit))
		id := b.start().createCard("coder", "Fix it.")
		if until := *b.waitForProfile("coder", task.Held).Until; until < wire.Unix(reset) || until > wire.Unix(reset+600) {
			t.Errorf("it is held until %d, not %d:\n%s", until, reset, b.andon("log", id))
		}
	})
}

func TestARealAgentWithNoSignInHaltsItsProfile(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		b := newAgentServer(t, agent, nil)
		b.env = b.env[:len(b.env)-1]
		b.model.setSteps(failWith(http.StatusUnauthorized, object{"code": 401, "message": "no key"}))
		id := b.start().createCard("coder", "Fix it.", "--max-retries", "1")
		eventually(t, "its run ends", func() bool { runs := b.showCard(id).Runs; return len(runs) > 0 && runs[0].Outcome != nil })
		b.waitForCard(id, task.Ready, task.Unauthorized)
	})
}

func TestARealAgentThatRunsOutOfTimeLeavesNoProcess(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		b := newAgentServer(t, agent, object{"allow_shell": true})
		hang := func(r *http.Request) modelReply {
			<-r.Context().Done()
			return modelReply{}
		}
		// How long an agent takes to start is not known, so the limit grows until one attempt gets as far as its shell.
		b.start()
		for limit := 8; limit <= 32; limit *= 2 {
			b.model.setSteps(b.shellStep("tail -f prices.txt & tail -f /dev/null"), hang)
			id := b.createCard("coder", "Take your time.", "--max-retries", "1", "--max-runtime", strconv.Itoa(limit))
			var processes map[string]string
			var asleep bool
			eventually(t, "its shell runs, or its time is up", func() bool {
				processes, _ = b.processesOfRuns()
				asleep = strings.Contains(toJSON(processes), `"tail -f /dev/null "`)
				return asleep || b.showCard(id).Task.Status == task.Blocked
			})
			b.waitForCard(id, task.Blocked, task.TimedOut)
			for pid, arguments := range processes {
				if processAlive(must(strconv.Atoi(pid))(t)) {
					t.Errorf("this is left: %s", arguments)
				}
			}
			if asleep {
				return
			}
		}
		t.Error("its shell never ran")
	})
}
