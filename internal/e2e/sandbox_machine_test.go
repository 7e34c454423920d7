package e2e

import (
	"os"
	"strings"
	"testing"

	"andon/internal/task"
)

// replaceBubblewrap puts a bwrap on the server's PATH that fails for as long as the file "broken" exists.
func (s *server) replaceBubblewrap() {
	s.t.Helper()
	s.wrapBubblewrap("if [ -e " + s.path("broken") + " ]; then echo 'bwrap: no namespaces here' >&2; exit 1; fi")
}

func TestARequiredSandboxHaltsItsProfileUntilAResumeFindsThatItWorks(t *testing.T) {
	s := newConfinedServer(t, nil)
	s.replaceBubblewrap()
	s.touch("broken")
	s.start()
	id := s.createCard("confined", "test ! -e ~/.andon/admin.token")
	wantContains(t, *s.waitForProfile("confined", task.Halted).Error, "no namespaces here")
	s.wantRefused("no namespaces here", "profiles", "resume", "confined")

	noError(t, os.Remove(s.path("broken")))
	s.andon("profiles", "resume", "confined")
	s.waitForCard(id, task.Done, task.Completed)
}

func TestASandboxThatBreaksLaterHaltsItsProfileAndChargesNoCard(t *testing.T) {
	for name, settings := range map[string]object{
		"worker": {"sandbox": "auto"},
		"setup":  {"setup": []string{"true"}, "workspace": "worktree:../shop"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newConfinedServer(t, settings)
			s.replaceBubblewrap()
			s.start()
			s.touch("broken")
			id := s.createCard("confined", "test ! -e ~/.andon/admin.token", "--max-retries", "1")
			wantContains(t, *s.waitForProfile("confined", task.Halted).Error, "no namespaces here")
			if s.waitForCard(id, task.Ready, task.Interrupted).Task.ConsecutiveFailures != 0 {
				t.Error("the card was charged")
			}
			noError(t, os.Remove(s.path("broken")))
			s.andon("profiles", "resume", "confined")
			s.waitForCard(id, task.Done, task.Interrupted, task.Completed)
		})
	}
}

func TestASandboxThatBreaksBeforeTheCheckPassesNothing(t *testing.T) {
	s := newConfinedServer(t, object{"check": []string{"true"}, "writable": []string{"~/signals"}})
	s.replaceBubblewrap()
	s.start()
	id := s.createCard("confined", "echo > ~/signals/started; until [ -e ~/broken ]; do sleep 0.01; done")
	s.waitForLine("signals/started")
	s.touch("broken")
	s.waitForProfile("confined", task.Halted)
	s.waitForCard(id, task.Ready, task.Interrupted)
}

func TestALandingWhoseSandboxCannotStartFailsAndBlamesNoBase(t *testing.T) {
	s := newConfinedServer(t, object{
		"workspace": "worktree:../shop", "land": "merge", "setup": []string{"true"}, "check": []string{"true"},
	})
	s.replaceBubblewrap()
	s.start()
	id := s.createCard("confined", "echo scones > menu.txt", "--max-retries", "1")
	s.waitForCard(id, task.Review, task.Completed)
	s.touch("broken")
	s.moveBase()
	s.andon("approve", id)
	eventually(t, "the landing has ended", func() bool {
		runs := s.showCard(id).Runs
		return len(runs) > 1 && runs[1].Outcome != nil
	})
	run := s.showCard(id).Runs[1]
	if *run.Outcome != task.LandFailed || !strings.Contains(*run.Error, "no namespaces here") {
		t.Errorf("the landing is %s", toJSON(run))
	}
}

func TestAnAutomaticSandboxThatIsUnavailableIsNotedInTheLog(t *testing.T) {
	s := newConfinedServer(t, object{"sandbox": "auto"})
	s.replaceBubblewrap()
	s.touch("broken")
	s.start()
	id := s.runConfined("test -e ~/.andon/admin.token")
	wantContains(t, s.andon("log", id), "running without the sandbox, as", "no namespaces here")
}
