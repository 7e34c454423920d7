package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"andon/cli/client"
	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/wire"
)

// shared is a profile for scripts whose cards share a breaker.
const shared = `  shared: {command: [sh, -e, "{body_file}"], completion: exit}` + "\n"

func (s *server) profile(name string) wire.Profile {
	s.t.Helper()
	all := must(client.List[wire.Profile](context.Background(), s.api, "/profiles", nil))(s.t)
	return all[slices.IndexFunc(all, func(p wire.Profile) bool { return p.Name == name })]
}

// idle waits until a profile has a state and no open run.
func (s *server) idle(name string, state task.ProfileState) (p wire.Profile) {
	s.t.Helper()
	eventually(s.t, fmt.Sprint(name, " is ", state), func() bool {
		p = s.profile(name)
		return p.State == state && p.Running == 0
	})
	return p
}

func TestThirtyCardsOnABrokenProfileCostTenRunsAndOneNoticeAndOneResumeFinishesThem(t *testing.T) {
	t.Parallel()
	for reason, code := range map[task.HaltReason]int{task.FuseBlown: 1, task.BadCredentials: 78} {
		t.Run(string(reason), func(t *testing.T) {
			s := serve(t, strings.Replace(quick, "retry_backoff_seconds: 0.01", "", 1)+shared) // with the default caps and waits
			chat := newChat(t)
			s.andon("notify", chat.URL)
			s.andon("pause")
			broken := s.cards(30, "shared", fmt.Sprintf(`[ -e ~/mended ] || { echo "error: no licence for $ANDON_TASK"; exit %d; }`, code))
			sound := s.cards(5, "shell", "true")
			s.andon("resume")
			for _, id := range sound {
				s.settled(id, task.Done, task.Completed)
			}
			if p := s.idle("shared", task.Halted); *p.Halt != reason {
				t.Errorf("it halted for %s", *p.Halt)
			}
			s.kill().start().fence()

			runs := 0
			for _, id := range broken {
				runs += len(s.show(id).Runs)
			}
			items := andonJSON[[]wire.Item](s, "attention")
			if runs > 10 || len(items) != 1 || items[0].Type != health.Profile || len(items[0].TaskIDs) != 30 {
				t.Fatalf("after %d runs, these need a person: %+v", runs, items)
			}
			s.refused("shared is halted", "wait", broken[29])

			s.touch("mended")
			s.andon("profiles", "resume", "shared")
			s.andon(append([]string{"wait", "--timeout", "1m"}, broken...)...)
			if messages := chat.heard(s, "notify"); len(messages) != 1 {
				t.Errorf("the messages are %q", messages)
			} else {
				wantIn(t, messages[0], `{"text":"The profile shared is halted`, "error: no licence", "/attention#profile-shared")
			}
			wantIn(t, s.andon("attention"), "Nothing needs you")
		})
	}
}

func TestAfterAResumeTheNextCardIsTriedIfTheFirstCrashesOrIsArchived(t *testing.T) {
	s := serve(t, quick+shared)
	crashing := s.card("shared", `[ $ANDON_ATTEMPT = 2 ] || exit 78; exit 1`, "--max-retries", "1")
	s.idle("shared", task.Halted)
	hanging, last := s.card("shared", "echo > ~/hanging; sleep 600"), s.card("shared", "true")

	s.andon("profiles", "resume", "shared")
	s.settled(crashing, task.Blocked, task.Unauthorized, task.Crashed)
	s.line("hanging")
	s.fence()
	wantIn(t, s.settled(last, task.Ready).Task.Waiting.Detail, "tries one card first")
	s.andon("archive", hanging)
	s.settled(last, task.Done, task.Completed)
}

func TestAHaltStandsWhenAnotherRunEndsRateLimited(t *testing.T) {
	s := serve(t, quickWith("rate_limit_backoff_seconds: 0.01")+shared)
	late := s.card("shared", "echo > ~/started; "+until("go")+"exit 75")
	s.line("started")
	s.card("shared", "exit 78")
	eventually(t, "it halts", func() bool { return s.profile("shared").State == task.Halted })
	s.touch("go")
	s.settled(late, task.Ready, task.RateLimited)
	s.fence()
	if p := s.profile("shared"); p.State != task.Halted || *p.Halt != task.BadCredentials || p.Until != nil {
		t.Errorf("the profile is %+v", p)
	}
	s.settled(late, task.Ready, task.RateLimited)
}

const overQuotaOnce = `[ $ANDON_ATTEMPT = 2 ] || { echo "quota exceeded"; exit 75; }`

func TestAHoldChargesNothingShowsItsEndAndOutlivesARestart(t *testing.T) {
	s := serve(t, quickWith("rate_limit_backoff_seconds: 600", "failure_limit: 1")+shared)
	id := s.card("shared", overQuotaOnce)
	held := s.idle("shared", task.Held)
	s.kill().start().fence()
	card := s.settled(id, task.Ready, task.RateLimited).Task
	if why := card.Waiting; card.ConsecutiveFailures != 0 || why.Reason != task.WaitProfileHeld || *why.Until != *held.Until {
		t.Errorf("it has %d failures, and waits for %+v", card.ConsecutiveFailures, why)
	}
	wantIn(t, s.andon("list"), "shared is held", "the hold ends in")
	wantIn(t, s.andon("attention"), "Nothing needs you")
	s.andon("profiles", "resume", "shared")
	s.settled(id, task.Done, task.RateLimited, task.Completed)
}

func TestARateLimitedCardRunsAgainByItself(t *testing.T) {
	s := serve(t, quickWith("rate_limit_backoff_seconds: 0.2", "dispatch_interval_seconds: 3600", "failure_limit: 1")+shared)
	for profile, holds := range map[string]bool{"shared": true, "shell": false} {
		show := s.settled(s.card(profile, overQuotaOnce), task.Done, task.RateLimited, task.Completed)
		if slices.Contains(kinds(show.Events), "respawn_guarded") != holds {
			t.Errorf("under %s the events are %v", profile, kinds(show.Events))
		}
	}
}

func TestWordsAboutAQuotaHoldNothing(t *testing.T) {
	s := serve(t, quick+shared)
	id := andonJSON[wire.Task](s, "create", "403 quota", "--assignee", "shared", "--body", `echo "403 quota: 429 rate limit"; exit 1`).ID
	s.settled(string(id), task.Blocked, task.Crashed, task.Crashed)
	if p := s.profile("shared"); p.State != task.Active {
		t.Errorf("the profile is %+v", p)
	}
}

func TestPauseWaitsForWhatRunsAndOutlivesARestart(t *testing.T) {
	s := serve(t, quick)
	running := s.card("shell", "echo > ~/started; "+until("go"))
	s.line("started")
	var said strings.Builder
	pause := s.command("pause", "--wait")
	pause.Stdout = &said
	check(t, pause.Start())
	eventually(t, "the board is paused", func() bool { return andonJSON[wire.Diagnostics](s, "diagnostics").Dispatcher.Paused })
	next := s.card("shell", "true")
	s.touch("go")
	check(t, pause.Wait())
	if wantIn(t, said.String(), "with 0 cards running"); s.show(running).Task.Status != task.Done {
		t.Error("pause returned before the card was done")
	}

	if why := s.kill().start().settled(next, task.Ready).Task.Waiting; why == nil || why.Reason != task.WaitBoardPaused {
		t.Errorf("the next card waits for %+v", why)
	}
	s.andon("resume")
	s.settled(next, task.Done, task.Completed)
}

func TestFourRunningCardsFinishOnTheirFirstRunAfterAKill(t *testing.T) {
	s := serve(t, quick)
	ids := s.cards(4, "agent", "echo > ~/$ANDON_TASK; "+until("go")+"andon worker complete --summary ok")
	for _, id := range ids {
		s.line(id)
	}
	s.kill().start().touch("go")
	for _, id := range ids {
		s.settled(id, task.Done, task.Completed)
	}
}

func TestTheChildOfAnArchivedParentWaitsAndSaysSo(t *testing.T) {
	s := serve(t, quick)
	parent := s.card("shell", "true", "--initial-status", "blocked")
	child := s.card("shell", "true", "--parent", parent)
	s.andon("archive", parent)
	s.fence()
	wantIn(t, s.settled(child, task.Todo).Task.Waiting.Detail, parent, "archived unfinished")
	wantIn(t, s.andon("diagnostics"), "andon unlink "+parent+" "+child)
}
