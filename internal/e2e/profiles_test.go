package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/wire"
)

// sharedProfile is a profile for scripts that, unlike "shell", can be held or halted by its cards' failures.
const sharedProfile = `  shared: {command: [sh, -e, "{body_file}"], completion: exit}` + "\n"

// Thirty cards on a broken profile cost at most ten runs and one notice, and one resume finishes them all.
func TestABrokenProfileHaltsEarlyAndOneResumeFinishesItsCards(t *testing.T) {
	t.Parallel()
	for reason, code := range map[task.HaltReason]int{task.HaltFuse: 1, task.HaltUnauthorized: 78} {
		t.Run(string(reason), func(t *testing.T) {
			// The bound on runs must hold with the default limits and backoff.
			s := startServer(t, strings.Replace(fastConfig, "retry_backoff_seconds: 0.01", "", 1)+sharedProfile)
			chat := newFakeChat(t)
			s.andon("notify", chat.URL)
			s.andon("pause")
			script := fmt.Sprintf(`[ -e ~/fixed ] || { echo "error: no licence for $ANDON_TASK"; exit %d; }`, code)
			broken := s.createCards(30, "shared", script)
			healthy := s.createCards(5, "shell", "true")
			s.andon("resume")
			for _, id := range healthy {
				s.waitForCard(id, task.Done, task.Completed)
			}
			p := s.waitForProfile("shared", task.Halted)
			if *p.Halt != reason {
				t.Errorf("it halted for %s", *p.Halt)
			}
			s.kill()
			s.start()
			s.waitForDispatch()

			runs := 0
			for _, id := range broken {
				runs += len(s.showCard(id).Runs)
			}
			items := andonJSON[[]wire.Item](s, "attention")
			if runs > 10 || len(items) != 1 || items[0].Type != health.Profile || len(items[0].TaskIDs) != 30 {
				t.Fatalf("after %d runs, these need a person: %+v", runs, items)
			}
			s.wantRefused("shared is halted", "wait", broken[29])

			s.touch("fixed")
			s.andon("profiles", "resume", "shared")
			s.andon(append([]string{"wait", "--timeout", "1m"}, broken...)...)
			messages := chat.waitForMessages(s, "notify")
			if len(messages) != 2 {
				t.Errorf("the messages are %q", messages)
			} else {
				wantContains(t, messages[0],
					`{"text":"The profile shared is halted`, "error: no licence", "/attention#profile-shared")
				wantContains(t, messages[1], `{"text":"Cleared by admin`, "The profile shared is halted")
			}
			wantContains(t, s.andon("attention"), "Nothing needs you")
		})
	}
}

func TestAfterAResumeTheNextCardIsTriedIfTheFirstCrashesOrIsArchived(t *testing.T) {
	s := startServer(t, fastConfig+sharedProfile)
	crashing := s.createCard("shared", `[ $ANDON_ATTEMPT = 2 ] || exit 78; exit 1`, "--max-retries", "1")
	s.waitForProfile("shared", task.Halted)
	hanging := s.createCard("shared", "echo > ~/hanging; sleep 600")
	last := s.createCard("shared", "true")

	s.andon("profiles", "resume", "shared")
	s.waitForCard(crashing, task.Blocked, task.Unauthorized, task.Crashed)
	s.waitForLine("hanging")
	s.waitForDispatch()
	show := s.waitForCard(last, task.Ready)
	wantContains(t, show.Task.Waiting.Detail, "tries one card first")
	s.andon("archive", hanging)
	s.waitForCard(last, task.Done, task.Completed)
}

func TestARateLimitedRunDoesNotTurnAHaltIntoAHold(t *testing.T) {
	s := startServer(t, fastConfigWith("rate_limit_backoff_seconds: 0.01")+sharedProfile)
	late := s.createCard("shared", "echo > ~/started; "+shellWaitFor("go")+"exit 75")
	s.waitForLine("started")
	s.createCard("shared", "exit 78")
	eventually(t, "it halts", func() bool { return s.showProfile("shared").State == task.Halted })
	s.touch("go")
	s.waitForCard(late, task.Ready, task.RateLimited)
	s.waitForDispatch()
	if p := s.showProfile("shared"); p.State != task.Halted || *p.Halt != task.HaltUnauthorized || p.Until != nil {
		t.Errorf("the profile is %+v", p)
	}
	s.waitForCard(late, task.Ready, task.RateLimited)
}

const rateLimitedOnceScript = `[ $ANDON_ATTEMPT = 2 ] || { echo "quota exceeded"; exit 75; }`

func TestAHoldChargesNothingShowsItsEndAndOutlivesARestart(t *testing.T) {
	s := startServer(t, fastConfigWith("rate_limit_backoff_seconds: 600", "failure_limit: 1")+sharedProfile)
	id := s.createCard("shared", rateLimitedOnceScript)
	held := s.waitForProfile("shared", task.Held)
	s.kill()
	s.start()
	s.waitForDispatch()
	card := s.waitForCard(id, task.Ready, task.RateLimited).Task
	why := card.Waiting
	if card.ConsecutiveFailures != 0 || why.Reason != task.WaitProfileHeld || *why.Until != *held.Until {
		t.Errorf("it has %d failures, and waits for %+v", card.ConsecutiveFailures, why)
	}
	wantContains(t, s.andon("list"), "shared is held", "the hold ends in")
	wantContains(t, s.andon("attention"), "Nothing needs you")
	s.andon("profiles", "resume", "shared")
	s.waitForCard(id, task.Done, task.RateLimited, task.Completed)
}

func TestARateLimitedCardRunsAgainByItself(t *testing.T) {
	configuration := fastConfigWith("rate_limit_backoff_seconds: 0.2", "dispatch_interval_seconds: 3600",
		"failure_limit: 1")
	s := startServer(t, configuration+sharedProfile)
	for profile, holds := range map[string]bool{"shared": true, "shell": false} {
		id := s.createCard(profile, rateLimitedOnceScript)
		show := s.waitForCard(id, task.Done, task.RateLimited, task.Completed)
		if slices.Contains(eventKinds(show.Events), "respawn_guarded") != holds {
			t.Errorf("under %s the events are %v", profile, eventKinds(show.Events))
		}
	}
}

func TestOutputThatMentionsAQuotaDoesNotHoldTheProfile(t *testing.T) {
	s := startServer(t, fastConfig+sharedProfile)
	id := andonJSON[wire.Task](s, "create", "403 quota", "--assignee", "shared",
		"--body", `echo "403 quota: 429 rate limit"; exit 1`).ID
	s.waitForCard(string(id), task.Blocked, task.Crashed, task.Crashed)
	if p := s.showProfile("shared"); p.State != task.Active {
		t.Errorf("the profile is %+v", p)
	}
}

func TestPauseWaitsForRunningCardsAndOutlivesARestart(t *testing.T) {
	s := startServer(t, fastConfig)
	running := s.createCard("shell", "echo > ~/started; "+shellWaitFor("go"))
	s.waitForLine("started")
	var output strings.Builder
	pause := s.command("pause", "--wait")
	pause.Stdout = &output
	noError(t, pause.Start())
	eventually(t, "the board is paused", func() bool {
		return andonJSON[wire.Diagnostics](s, "diagnostics").Dispatcher.Paused
	})
	next := s.createCard("shell", "true")
	s.touch("go")
	noError(t, pause.Wait())
	wantContains(t, output.String(), "with 0 cards running")
	if s.showCard(running).Task.Status != task.Done {
		t.Error("pause returned before the card was done")
	}

	s.kill()
	s.start()
	why := s.waitForCard(next, task.Ready).Task.Waiting
	if why == nil || why.Reason != task.WaitBoardPaused {
		t.Errorf("the next card waits for %+v", why)
	}
	s.andon("resume")
	s.waitForCard(next, task.Done, task.Completed)
}
