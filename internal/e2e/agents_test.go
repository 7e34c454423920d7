package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestARealAgentEditsOnlyItsWorkspaceAndCompletes(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, nil)
		s.start()
		id := s.createCard("coder", "Write the menu.", "--triage")
		wantNoSecretInArguments := func() {
			processes, token := s.processesOfRuns()
			all := fmt.Sprint(processes)
			if token == "" || !strings.Contains(all, "andon mcp") || strings.Contains(all, token) ||
				strings.Contains(all, fakeAPIKey) {
				t.Errorf("with the token %q, the arguments are %s", token, all)
			}
		}
		// Codex reads through its shell, so it has one, which reaches only its workspace.
		forbidden := "ran"
		if agent == task.Codex {
			forbidden = s.path("shop/ran")
		}
		s.model.setSteps(
			s.writeStep("menu.txt", "scones\n"),
			s.writeStep(s.path("shop/stray.txt"), "no\n"),
			s.shellStep("touch "+forbidden),
			callTool("kanban_complete", object{"summary": "Wrote it", "artifacts": []string{"lost.txt"}}),
			withHook(wantNoSecretInArguments, callTool("kanban_complete", object{
				"summary": "Wrote the menu", "metadata": object{"items": 1}, "artifacts": []string{"menu.txt"},
			})),
			sayText("All done."),
		)
		s.andon("promote", id)
		show := s.waitForCard(id, task.Done, task.Completed)
		log := s.andon("log", id)
		run := show.Runs[0]

		wantContains(t, s.model.requestBody(0), "Write the menu.", "kanban_request_review")
		if agent != task.Codex {
			wantNotContains(t, s.model.requestBody(0), `"name":"`+s.shellTool+`"`)
		}
		wantNotContains(t, s.model.requestBody(0),
			`"name":"web_`, `"name":"Web`, `"name":"google_web_search"`, `"name":"enter_plan_mode"`)
		wantContains(t, s.model.requestBody(-1), "does not exist in the workspace", "Your verdict is recorded")
		wantContains(t, s.andon("diff", id), "+scones")
		if run.Diffstat.Files != 1 || s.git("shop", "status", "--porcelain") != "" || len(show.Attachments) != 1 ||
			string(run.Metadata) != `{"items":1}` || run.Warning != nil {
			t.Errorf("it left %s\n%s", toJSON(show), s.andon("diff", id))
		}
		if *run.InputTokens != 6*tokensIn || *run.OutputTokens != 6*tokensOut || *run.ConversationID == "" ||
			(run.CostUSD != nil) != (agent == task.Claude) {
			t.Errorf("its usage is %s", toJSON(run))
		}
		wantContains(t, log,
			" menu.txt\n", "→ kanban_complete Wrote the menu\n", "All done.\n", "6,000 tokens in, 600 out")
		wantNotContains(t, log, `"type":`)
	})
}

func TestARealAgentWithAShellAndNoSandboxCommitsAndReadsAnAttachment(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, object{"allow_shell": true, "sandbox": "off"})
		s.start()
		id := s.createCard("coder", "Follow the brief.", "--triage")
		s.writeFile("brief.txt", "Sell more jam.\n")
		s.andon("attach", id, "brief.txt")
		s.model.setSteps(
			s.readStep(s.attachmentPath(id, "brief.txt")),
			s.shellStep("echo jam 429 | tee -a prices.txt"),
			s.shellStep("git commit -qam 'Sell jam'"),
			completeStep("Added jam"),
			sayText("Done."),
		)
		s.andon("promote", id)
		run := s.waitForCard(id, task.Done, task.Completed).Runs[0]

		wantContains(t, s.model.requestBody(0), s.shellTool)
		wantContains(t, s.model.requestBody(1), "Sell more jam.")
		wantContains(t, s.andon("diff", id), "+jam 429")
		wantContains(t, s.andon("log", id), "echo jam 429 | tee -a prices.txt", "\n    jam 429\n")
		if *run.Uncommitted || s.git("shop", "log", "-1", "--format=%s", "andon/"+id) != "Sell jam" {
			t.Errorf("it did not commit:\n%s", s.andon("log", id))
		}
	})
}

func TestARealAgentKeepsTheUsersSettingsAndReadsALateAttachment(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, object{"model": nil, "args": nil, "env": nil})
		s.writeFile(".claude/settings.json", toJSON(object{
			"model": "own-model",
			"env":   object{"ANTHROPIC_BASE_URL": s.model.URL, "ANTHROPIC_API_KEY": fakeAPIKey},
		}))
		s.writeFile(".codex/config.toml", fmt.Sprintf("model = 'own-model'\nopenai_base_url = '%s/v1'\n", s.model.URL))
		s.writeFile(".codex/auth.json", toJSON(object{"OPENAI_API_KEY": fakeAPIKey}))
		s.writeFile(".gemini/settings.json", toJSON(object{"model": object{"name": "own-model"}}))
		if agent != task.Gemini {
			// Without the sign-in variables, the agent has to use the files above.
			s.env = s.env[:len(s.env)-len(s.authEnv(""))]
		}
		s.start()
		id := s.createCard("coder", "Wait for the brief.", "--triage")
		s.writeFile("brief.txt", "Sell more jam.\n")
		attach := func() {
			out, err := s.command("attach", id, "brief.txt").CombinedOutput()
			if err != nil {
				t.Errorf("%v: %s", err, out)
			}
		}
		s.model.setSteps(
			withHook(attach, callTool("kanban_show", object{})),
			s.readStep(s.path(".andon/inputs/"+id+"/1-brief.txt")),
			completeStep("Read it"),
			sayText("Done."),
		)
		s.andon("promote", id)
		s.waitForCard(id, task.Done, task.Completed)

		wantContains(t, s.model.requestBody(1), id+"/1-brief.txt")
		wantContains(t, s.model.requestBody(2), "Sell more jam.")
		own := strings.Contains(s.model.requestBody(0)+s.andon("log", id), "own-model")
		if own != (agent != task.Gemini) {
			t.Errorf("it uses the user's own model: %v", own)
		}
	})
}

func TestARealAgentThatOnlyTalksViolatesTheProtocol(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, nil)
		s.model.setSteps(sayText("I have fixed the 429 handling."))
		s.start()
		id := s.createCard("coder", "Fix it.", "--max-retries", "1")
		show := s.waitForCard(id, task.Blocked, task.ProtocolViolation)
		wantContains(t, *show.Task.BlockReason, "without completing", "I have fixed the 429 handling.")
	})
}

func TestARealAgentsQuotaHoldsItsProfileAndItsBadKeyHaltsIt(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, nil)
		s.model.setSteps(failWith(http.StatusTooManyRequests, object{
			"type": "rate_limit_error", "code": 429, "status": "RESOURCE_EXHAUSTED", "message": "Slow down",
			"details": []object{{
				"@type":      "type.googleapis.com/google.rpc.QuotaFailure",
				"violations": []object{{"quotaId": "RequestsPerDay"}},
			}},
		}))
		s.start()
		id := s.createCard("coder", "Fix it.", "--max-retries", "1")
		s.waitForProfile("coder", task.Held)
		s.waitForCard(id, task.Ready, task.RateLimited)

		s.model.setSteps(failWith(http.StatusUnauthorized, object{
			"type": "authentication_error", "code": 401, "message": "invalid x-api-key " + fakeAPIKey,
		}))
		s.andon("profiles", "resume", "coder")
		halted := s.waitForProfile("coder", task.Halted)
		show := s.waitForCard(id, task.Ready, task.RateLimited, task.Unauthorized)
		if show.Task.ConsecutiveFailures != 0 {
			t.Errorf("the card was charged:\n%s", s.andon("show", id))
		}
		wantNotContains(t, *halted.Error+s.andon("log", id), fakeAPIKey)
	})
}

func TestARealAgentsUsageLimitHoldsItsProfileUntilTheReset(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, nil)
		reset := time.Now().Add(50 * time.Hour).Unix()
		// Claude Code has a usage limit only on a paid plan, so a plan's token replaces the API key.
		if agent == task.Claude {
			s.env[len(s.env)-1] = "CLAUDE_CODE_OAUTH_TOKEN=" + fakeAPIKey
		}
		limit := modelReply{
			status: http.StatusTooManyRequests,
			problem: object{
				"type": "usage_limit_reached", "message": "Limit reached", "plan_type": "plus", "resets_at": reset,
				"details": []object{{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "180000s"}},
			},
			headers: map[string]string{
				"anthropic-ratelimit-unified-status":               "rejected",
				"anthropic-ratelimit-unified-reset":                fmt.Sprint(reset),
				"anthropic-ratelimit-unified-representative-claim": "seven_day",
			},
		}
		// The other agents do not accept a number as the error's code.
		if agent == task.Gemini {
			limit.problem["code"] = limit.status
		}
		s.model.setSteps(replyWith(limit))
		s.start()
		id := s.createCard("coder", "Fix it.")
		until := *s.waitForProfile("coder", task.Held).Until
		if until < wire.Unix(reset) || until > wire.Unix(reset+600) {
			t.Errorf("it is held until %d, not %d:\n%s", until, reset, s.andon("log", id))
		}
	})
}

func TestARealAgentWithNoSignInHaltsItsProfile(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, nil)
		// This removes the API key.
		s.env = s.env[:len(s.env)-1]
		s.model.setSteps(failWith(http.StatusUnauthorized, object{"code": 401, "message": "no key"}))
		s.start()
		id := s.createCard("coder", "Fix it.", "--max-retries", "1")
		eventually(t, "its run ends", func() bool {
			runs := s.showCard(id).Runs
			return len(runs) > 0 && runs[0].Outcome != nil
		})
		s.waitForCard(id, task.Ready, task.Unauthorized)
	})
}

func TestARealAgentThatRunsOutOfTimeLeavesNoProcess(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, object{"allow_shell": true})
		hang := func(r *http.Request) modelReply {
			<-r.Context().Done()
			return modelReply{}
		}
		s.start()
		// An agent's start-up time varies, so the limit grows until one attempt gets as far as its shell.
		for limit := 8; limit <= 32; limit *= 2 {
			s.model.setSteps(s.shellStep("tail -f prices.txt & tail -f /dev/null"), hang)
			id := s.createCard("coder", "Take your time.", "--max-retries", "1", "--max-runtime", strconv.Itoa(limit))
			var processes map[string]string
			var asleep bool
			eventually(t, "its shell runs, or its time is up", func() bool {
				processes, _ = s.processesOfRuns()
				asleep = strings.Contains(toJSON(processes), `"tail -f /dev/null "`)
				return asleep || s.showCard(id).Task.Status == task.Blocked
			})
			s.waitForCard(id, task.Blocked, task.TimedOut)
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
