package e2e

import (
	"context"
	"fmt"
	"slices"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

// createCard makes a card that runs a script under a profile.
func (s *server) createCard(profile, script string, flags ...string) string {
	s.t.Helper()
	return s.createUnassigned("A card", append([]string{"--assignee", profile, "--body", script}, flags...)...)
}

func (s *server) createCards(n int, profile, script string) (ids []string) {
	s.t.Helper()
	for range n {
		body := map[string]string{"title": "A card", "assignee": profile, "body": script}
		ids = append(ids, string(must(client.Post[wire.Task](context.Background(), s.api, "/tasks", body))(s.t).ID))
	}
	return ids
}

// createUnassigned makes a card that nobody runs, unless the flags name a profile.
func (s *server) createUnassigned(title string, flags ...string) string {
	s.t.Helper()
	return string(andonJSON[wire.Task](s, append([]string{"create", title}, flags...)...).ID)
}

// createBlocked makes a card that is blocked for a reason.
func (s *server) createBlocked(title, reason string) string {
	s.t.Helper()
	id := s.createUnassigned(title)
	s.andon("block", id, reason)
	return id
}

// runToDone runs a script, which must succeed at once.
func (s *server) runToDone(script string, flags ...string) string {
	s.t.Helper()
	id := s.createCard("shell", script, flags...)
	s.waitForCard(id, task.Done, task.Completed)
	return id
}

// waitForDispatch returns once the dispatcher has had the chance to start whatever else it would.
func (s *server) waitForDispatch() {
	s.t.Helper()
	s.runToDone("true", "--priority", "-100")
}

func (s *server) showCard(id string) wire.Show {
	s.t.Helper()
	return must(client.Get[wire.Show](context.Background(), s.api, "/tasks/"+id))(s.t)
}

// waitForCard waits until a card has a status and no open run, and checks its runs' outcomes.
func (s *server) waitForCard(id string, status task.Status, outcomes ...task.Outcome) (show wire.Show) {
	s.t.Helper()
	eventually(s.t, fmt.Sprint(id, " is ", status), func() bool {
		show = s.showCard(id)
		if now := show.Task.Status; now != status && (now == task.Done || now.NeedsPerson()) {
			s.t.Fatalf("it is %s, not %s:\n%s", now, status, s.andon("show", id))
		}
		return show.Task.Status == status && !slices.ContainsFunc(show.Runs, func(r wire.Run) bool { return r.Outcome == nil })
	})
	if got := wire.List(show.Runs, func(r wire.Run) task.Outcome { return *r.Outcome }); !slices.Equal(got, outcomes) {
		s.t.Fatalf("the outcomes are %v, want %v:\n%s", got, outcomes, s.andon("show", id))
	}
	return show
}

func eventKinds(events []wire.Event) []string {
	return wire.List(events, func(e wire.Event) string { return e.Kind })
}
