package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

// createCard creates a card that runs a script under a profile, and returns its id.
func (s *server) createCard(profile, script string, flags ...string) string {
	s.t.Helper()
	return s.createUnassigned("A card", append([]string{"--assignee", profile, "--body", script}, flags...)...)
}

// createCards creates n identical cards through the API, which is faster than the CLI, and returns their ids.
func (s *server) createCards(n int, profile, script string) []string {
	s.t.Helper()
	var ids []string
	for range n {
		body := map[string]string{"title": "A card", "assignee": profile, "body": script}
		card := must(client.Post[wire.Task](context.Background(), s.api, "/tasks", body))(s.t)
		ids = append(ids, string(card.ID))
	}
	return ids
}

// createUnassigned creates a card that does not run, unless the flags name a profile.
func (s *server) createUnassigned(title string, flags ...string) string {
	s.t.Helper()
	return string(andonJSON[wire.Task](s, append([]string{"create", title}, flags...)...).ID)
}

// createBlocked creates an unassigned card and blocks it.
func (s *server) createBlocked(title, reason string) string {
	s.t.Helper()
	id := s.createUnassigned(title)
	s.andon("block", id, reason)
	return id
}

// createBlockedByWorker creates a card whose worker blocks it with these flags, and waits until it has.
func (s *server) createBlockedByWorker(title, reason string, flags ...string) string {
	s.t.Helper()
	script := fmt.Sprintf("andon worker block --reason '%s' %s", reason, strings.Join(flags, " "))
	id := s.createUnassigned(title, "--assignee", "agent", "--body", script)
	s.waitForCard(id, task.Blocked, task.RunBlocked)
	return id
}

// createLooping creates a card whose worker always blocks it, and unblocks it until it is in triage.
func (s *server) createLooping(title, reason string) {
	s.t.Helper()
	id := s.createBlockedByWorker(title, reason)
	s.andon("unblock", id)
	s.waitForCard(id, task.Blocked, task.RunBlocked, task.RunBlocked)
	s.andon("unblock", id)
	s.waitForCard(id, task.Triage, task.RunBlocked, task.RunBlocked, task.RunBlocked)
}

// runToDone creates a shell card, waits until its first run has completed it, and returns its id.
func (s *server) runToDone(script string, flags ...string) string {
	s.t.Helper()
	id := s.createCard("shell", script, flags...)
	s.waitForCard(id, task.Done, task.Completed)
	return id
}

// waitForDispatch runs a card of very low priority to its end. By then the dispatcher has had the chance to start every
// other card, so a test can check that one did not start.
func (s *server) waitForDispatch() {
	s.t.Helper()
	s.runToDone("true", "--priority", "-100")
}

func (s *server) showCard(id string) wire.Show {
	s.t.Helper()
	return must(client.Get[wire.Show](context.Background(), s.api, "/tasks/"+id))(s.t)
}

// waitForCard waits until a card has a status and no open run, and checks that its runs had exactly these outcomes. It
// fails at once if the card is done or needs a person instead.
func (s *server) waitForCard(id string, status task.Status, outcomes ...task.Outcome) wire.Show {
	s.t.Helper()
	var show wire.Show
	eventually(s.t, fmt.Sprint(id, " is ", status), func() bool {
		show = s.showCard(id)
		if now := show.Task.Status; now != status && (now == task.Done || now.NeedsPerson()) {
			s.t.Fatalf("it is %s, not %s:\n%s", now, status, s.andon("show", id))
		}
		hasOpenRun := slices.ContainsFunc(show.Runs, func(r wire.Run) bool { return r.Outcome == nil })
		return show.Task.Status == status && !hasOpenRun
	})
	got := wire.ConvertAll(show.Runs, func(r wire.Run) task.Outcome { return *r.Outcome })
	if !slices.Equal(got, outcomes) {
		s.t.Fatalf("the outcomes are %v, want %v:\n%s", got, outcomes, s.andon("show", id))
	}
	return show
}

func eventKinds(events []wire.Event) []string {
	return wire.ConvertAll(events, func(e wire.Event) string { return e.Kind })
}

func (s *server) cardIDByTitle(title string) string {
	s.t.Helper()
	for _, card := range andonJSON[[]wire.Task](s, "list") {
		if card.Title == title {
			return string(card.ID)
		}
	}
	s.t.Fatalf("no card is called %q", title)
	return ""
}

func (s *server) showProfile(name string) wire.Profile {
	s.t.Helper()
	all := must(client.List[wire.Profile](context.Background(), s.api, "/profiles", nil))(s.t)
	return all[slices.IndexFunc(all, func(p wire.Profile) bool { return p.Name == name })]
}

// waitForProfile waits until a profile has a state and no open run.
func (s *server) waitForProfile(name string, state task.ProfileState) wire.Profile {
	s.t.Helper()
	var p wire.Profile
	eventually(s.t, fmt.Sprint(name, " is ", state), func() bool {
		p = s.showProfile(name)
		return p.State == state && p.Running == 0
	})
	return p
}
