package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"andon/internal/rundir"
	"andon/internal/task"
)

func TestARealAgentGetsEachPageOfALargeCardWhole(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, nil)
		if agent == task.Codex {
			// Codex passes on less of a result to a model that it does not know.
			s.writeFile(".codex/config.toml", "model = 'own-model'\n")
		}
		s.start()
		id := s.createCard("coder", strings.Repeat("Sell more jam.\n", 4000), "--triage")
		// The comment comes after the prompt, so only the tool can bring it. Its quotes grow when they are escaped.
		const lines = 3000
		var comment strings.Builder
		for n := range lines {
			fmt.Fprintf(&comment, "Late-%04d \"\"\"\"\"\"\"\"\n", n)
		}
		addComment := func() {
			out, err := s.command("comment", id, comment.String()).CombinedOutput()
			if err != nil {
				t.Errorf("%v: %s", err, out)
			}
		}
		s.model.setSteps(
			withHook(addComment, callTool("kanban_show", object{})),
			callTool("kanban_show", object{"page": 2}),
			callTool("kanban_show", object{"page": 3}),
			completeStep("Read it"),
			sayText("Done."),
		)
		s.andon("promote", id)
		s.waitForCard(id, task.Done, task.Completed)
		if got := strings.Count(s.model.requestBody(3), "Late-"); got != lines {
			t.Errorf("the model got %d of the comment's %d lines", got, lines)
		}
	})
}

func TestARealAgentsToolCallOutlastsItsOwnTimeout(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, nil)
		// This shortens the time after which Claude Code gives up by default. The others have no such setting.
		s.writeFile(".claude/settings.json", toJSON(object{"env": object{"MCP_TOOL_TIMEOUT": "1000"}}))
		asked := make(chan struct{})
		down := make(chan struct{})
		s.model.setSteps(
			func(r *http.Request) modelReply {
				close(asked)
				<-down
				return completeStep("Waited")(r)
			},
			sayText("Done."),
		)
		s.start()
		id := s.createCard("coder", "Finish.", "--max-retries", "1")
		<-asked
		s.kill()
		close(down)
		folder := rundir.Dir(must(filepath.Glob(filepath.Join(s.home.Runs(), id+"-*")))(t)[0])
		eventually(t, "the keeper can see that the agent waits", folder.WorkerIsWaiting)
		time.Sleep(3 * time.Second) // A longer outage only makes the test stricter.
		s.start()
		s.waitForCard(id, task.Done, task.Completed)
		wantContains(t, s.model.requestBody(1), "Your verdict is recorded")
	})
}
