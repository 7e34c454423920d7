package e2e

import (
	"net/http"
	"testing"

	"andon/internal/task"
)

// refusedAccounts has, for each agent, a refusal of the account whose status does not say so.
var refusedAccounts = map[task.Agent]modelStep{
	task.Claude: failWith(http.StatusBadRequest, object{
		"type": "invalid_request_error", "message": "You have reached your specified API usage limits.",
	}),
	task.Codex: failWith(http.StatusTooManyRequests, object{"type": "usage_not_included"}),
	task.Gemini: failWith(http.StatusBadRequest, object{
		"code": 400, "status": "FAILED_PRECONDITION", "message": "User location is not supported for the API use.",
	}),
}

func TestARealAgentsCardIsChargedForItsOwnFaultAndNotForItsProviders(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, nil)
		s.model.setSteps(failWith(http.StatusServiceUnavailable, object{
			"type": "overloaded_error", "code": 503, "status": "UNAVAILABLE", "message": "Overloaded",
		}))
		s.start()
		id := s.createCard("coder", "Fix it.", "--max-retries", "1")
		s.waitForProfile("coder", task.Held)
		s.waitForCard(id, task.Ready, task.RateLimited)

		s.model.setSteps(refusedAccounts[agent])
		s.andon("profiles", "resume", "coder")
		s.waitForProfile("coder", task.Halted)
		show := s.waitForCard(id, task.Ready, task.RateLimited, task.Unauthorized)
		if show.Task.ConsecutiveFailures != 0 {
			t.Errorf("the card was charged:\n%s", s.andon("show", id))
		}

		s.model.setSteps(failWith(http.StatusBadRequest, object{
			"type": "invalid_request_error", "code": 400, "message": "The prompt was refused: it says 503 Overloaded",
		}))
		s.andon("profiles", "resume", "coder")
		s.waitForCard(id, task.Blocked, task.RateLimited, task.Unauthorized, task.Crashed)
		s.waitForProfile("coder", task.Active)
	})
}
