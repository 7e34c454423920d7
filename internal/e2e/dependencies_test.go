package e2e

import (
	"testing"

	"andon/internal/task"
)

func TestTheChildOfAnArchivedParentWaitsAndSaysSo(t *testing.T) {
	s := startServer(t, fastConfig)
	parent := s.createCard("shell", "true", "--initial-status", "blocked")
	child := s.createCard("shell", "true", "--parent", parent)
	s.andon("archive", parent)
	s.waitForDispatch()
	show := s.waitForCard(child, task.Todo)
	wantContains(t, show.Task.Waiting.Detail, parent, "archived unfinished")
	wantContains(t, s.andon("diagnostics"), "andon unlink "+parent+" "+child)
}

func TestOnlyApprovalLetsAReviewedCardsChildStart(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("agent",
		`andon worker request-review --summary "draft $ANDON_ATTEMPT" --metadata '{"pages": 2}'`)
	child := s.createCard("shell", "true", "--parent", id)
	s.waitForCard(id, task.Review, task.ReviewRequested)
	wantContains(t, s.andon("attention"), "draft 1", id)
	s.wantRefused("review", "unblock", id)

	s.andon("request-changes", id, "Shorter, please")
	s.waitForCard(id, task.Review, task.ReviewRequested, task.ReviewRequested)
	wantContains(t, s.andon("context", id, "--run", "2"), "Shorter, please", "draft 1")
	s.waitForCard(child, task.Todo)

	s.andon("complete", id)
	s.waitForCard(child, task.Done, task.Completed)
	wantContains(t, s.andon("context", child), "Summary: draft 2", `{"pages":2}`)
	s.wantRefused("done", "request-changes", id, "Too late")
}
