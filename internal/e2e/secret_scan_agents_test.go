package e2e

import (
	"fmt"
	"net/http"
	"os"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestNoSecretOutlivesItsRemovalInARealAgentsConversation(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, nil)
		noError(t, os.WriteFile(s.home.Backups(), nil, 0o600)) // An automatic backup would rightly keep the secrets.
		ofCard, ofComment := plantedSecrets{}, plantedSecrets{}
		ask := callTool("kanban_block", object{"kind": "needs_input", "reason": "Which key?"})
		s.model.setSteps(ask, sayText("Asked."))
		s.start()
		id := s.createCard("coder", ofCard.plant("the body"))
		s.waitForCard(id, task.Blocked, task.RunBlocked)

		// The second attempt resumes with the answer, and is still waiting for its model when that is removed.
		s.model.setSteps(func(r *http.Request) modelReply {
			s.touch("asked")
			<-r.Context().Done()
			return modelReply{text: "Too late."}
		})
		s.andon("unblock", id, "--reason", ofComment.plant("an answer"))
		eventually(t, "the model is asked", func() bool { return fileExists(s.path("asked")) })
		wantContains(t, s.model.requestBody(-1), ofComment["an answer"], "Which key?")
		answer := fmt.Sprint(andonJSON[[]wire.Comment](s.server, "comments", id)[0].ID)
		wantContains(t, s.andon("rm-comment", id, answer), "its worker is still running")
		ofComment.wantStored(s.server)

		s.kill()
		s.start()
		s.model.setSteps(completeStep("Did without"), sayText("Done."))
		s.andon("reclaim", id)
		show := s.waitForCard(id, task.Done, task.RunBlocked, task.Reclaimed, task.Completed)
		wantNotContains(t, s.model.requestBody(-1), ofComment["an answer"])
		wantContains(t, s.andon("runs", id), "\n2 (resumed)")
		wantNotContains(t, s.andon("runs", id), "\n3 (resumed)")
		ofComment.wantGone(s.server)

		// The third attempt's own conversation was kept, and goes with the card.
		s.andon("archive", id)
		wantContains(t, s.andon("rm", id), "Removed the agent's conversation of "+id)
		ofCard.wantGone(s.server)
		if found := ofCard.foundIn(t, s.dir); show.Runs[0].Sandboxed && len(found) > 0 {
			t.Errorf("an agent in the sandbox has left copies in its home: %q", found)
		}
	})
}
