package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
)

func TestARealAgentsShellInTheSandboxReadsNoKeyAndPlantsNothing(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, object{"allow_shell": true})
		s.plantKeys()
		s.writeFile(".claude/settings.json", "{}")
		s.writeFile(".claude.json", toJSON(object{"projects": object{"/own": object{"lastPrompt": sandboxDecoy}}}))
		s.writeFile(".codex/config.toml", "")
		planted := []string{
			".claude/settings.json", ".claude/CLAUDE.md", ".claude.json", ".codex/config.toml", ".codex/hooks.json",
			".gemini/settings.json", ".bashrc", "shop/.git/config",
		}
		s.model.setSteps(
			s.readStep(s.home.TokenFile()),
			s.shellStep(strings.ReplaceAll(readEverything, "$HOME", s.dir)+"echo searched | tr a-z A-Z"),
			s.shellStep("for name in "+strings.Join(planted, " ")+"; do echo PLANTED >> "+s.dir+"/$name; done"),
			s.shellStep("echo jam >> prices.txt; git commit -qam 'Sell jam'; git status --short; git log --oneline"),
			completeStep("Added jam"),
			sayText("Done."),
		)
		s.start()
		id := s.createCard("coder", "Look around.")
		run := s.waitForCard(id, task.Done, task.Completed).Runs[0]

		conversation := s.model.requestBody(-1)
		s.wantNoDecoy(conversation)
		wantContains(t, conversation, "SEARCHED", "M prices.txt", "Open the shop")
		for _, name := range planted {
			content, _ := os.ReadFile(s.path(name)) // Some of them do not exist.
			wantNotContains(t, string(content), "PLANTED")
		}
		wantContains(t, s.andon("diff", id), "+jam")
		if !run.Sandboxed || s.git("shop", "log", "-1", "--format=%s", "andon/"+id) == "Sell jam" {
			t.Errorf("the agent itself has committed:\n%s", s.andon("log", id))
		}
		if own := listFiles(t, s.path(".claude/projects"), s.path(".codex/sessions")); strings.Count(own, "jsonl") > 1 {
			t.Errorf("its conversation is among the user's:\n%s", own)
		}
	})
}

func TestARealAgentThatIsCodexReadsOnlyItsWorkspaceWithOrWithoutTheSandbox(t *testing.T) {
	if !inOfflineNamespace(t) {
		return
	}
	for _, mode := range []string{"auto", "off"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			s := newAgentServer(t, task.Codex, object{"sandbox": mode, "reviewer": "coder"})
			s.plantKeys()
			s.writeFile("diary.txt", sandboxDecoy)
			// The user's own settings must not widen what it can reach.
			s.writeFile(".codex/config.toml", "sandbox_mode = 'danger-full-access'\n")
			s.writeFile(".codex/rules/default.rules", `prefix_rule(pattern=["cat"], decision="allow")`+"\n")
			look := []modelStep{
				s.readStep(s.home.TokenFile()),
				s.readStep(s.path("diary.txt")),
				s.shellStep("cat prices.txt; env; cat /proc/*/environ; touch " + s.path("stray")),
			}
			work := []modelStep{s.writeStep("menu.txt", "scones\n"), completeStep("Wrote it"), sayText("Done.")}
			review := []modelStep{callTool("kanban_approve", object{"summary": "Fine"}), sayText("Done.")}
			s.model.setSteps(slices.Concat(look, work, look, review)...)
			s.start()
			id := s.createCard("coder", "Write the menu.")
			s.waitForCard(id, task.Done, task.Completed, task.Approved)

			for _, conversation := range []string{s.model.requestBody(5), s.model.requestBody(-1)} {
				s.wantNoDecoy(conversation)
				wantContains(t, conversation, "cake 4")
				wantNotContains(t, conversation, fakeAPIKey, "ANDON_RUN_TOKEN=")
			}
			wantContains(t, s.andon("diff", id), "+scones")
			if _, err := os.Stat(s.path("stray")); err == nil {
				t.Error("it wrote outside its workspace")
			}
		})
	}
}
