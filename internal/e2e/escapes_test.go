package e2e

import (
	"runtime"
	"syscall"
	"testing"
	"time"

	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/wire"
)

// retitled returns a script whose first attempt becomes a process that has erased its marker by setting its title.
// A later attempt blocks its card if that process is still alive.
func retitled(t *testing.T, wrapper string) string {
	if runtime.GOOS != "linux" {
		t.Skip("it needs setsid and /proc")
	}
	requireProgram(t, "install Perl", "perl")
	return `if [ $ANDON_ATTEMPT = 1 ]; then
			echo $PPID > ~/keeper
			` + wrapper + ` perl -e '$0 = "x"; open F, ">", shift; print F "$$\n"; close F; sleep 600' ~/worker
			sleep 600
		fi
		case "$(ps -o stat= -p "$(cat ~/worker)")" in "" | Z*) ;; *) andon worker block --reason "two workers" ;; esac`
}

// killKeeperOfRetitled kills the keeper of a card that runs [retitled], and returns the pid of its worker.
func (s *server) killKeeperOfRetitled() int {
	worker := s.waitForPID("worker")
	s.t.Cleanup(func() {
		if s.t.Failed() {
			_ = syscall.Kill(worker, syscall.SIGKILL) // Its erased environment hides it from cleanUp.
		}
	})
	noError(s.t, syscall.Kill(s.waitForPID("keeper"), syscall.SIGKILL))
	return worker
}

func (s *server) waitForStuckRun(id string) wire.Item {
	s.t.Helper()
	var items []wire.Item
	eventually(s.t, id+" is stuck", func() bool {
		items = andonJSON[[]wire.Item](s, "attention")
		return len(items) == 1 && items[0].Type == health.Stuck && items[0].Key == id
	})
	return items[0]
}

func TestAWorkerThatSetsItsTitleIsFoundByItsSession(t *testing.T) {
	// It also closes the inherited lock, as Python's subprocess does.
	script := retitled(t, `exec bash -c 'exec 100>&- "$@"' -`)
	for name, serverIsDown := range map[string]bool{"at once": false, "after a restart with no run folder": true} {
		t.Run(name, func(t *testing.T) {
			s := startServer(t, fastConfig)
			id := s.createCard("shell", script)
			s.waitForLine("worker")
			if serverIsDown {
				s.kill()
			}
			s.killKeeperOfRetitled()
			if serverIsDown {
				s.deleteRunFolders()
				s.start()
			}
			s.waitForCard(id, task.Done, task.Interrupted, task.Completed)
		})
	}
}

func TestAProcessThatLeavesItsSessionIsFoundByItsParent(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", retitled(t, `setsid bash -c 'exec 100>&- "$@"' -`))
	s.killKeeperOfRetitled()
	s.waitForCard(id, task.Done, task.Interrupted, task.Completed)
}

func TestACopyOfABoardLeavesTheOriginalsWorkersAlone(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "[ $ANDON_ATTEMPT = 1 ] || exit 0; echo > ~/started; "+shellWaitFor("go"))
	s.waitForLine("started")
	s.andon("backup", s.path("copy.db"))

	other := newServer(t, t.TempDir(), fastConfig)
	t.Cleanup(other.cleanUp)
	other.andon("restore", s.path("copy.db"))
	other.start()
	other.waitForCard(id, task.Done, task.Interrupted, task.Completed)
	s.touch("go")
	s.waitForCard(id, task.Done, task.Completed)
}

func TestAProcessThatEscapesKeepsItsCardStuckUntilItIsKilled(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", retitled(t, "setsid --fork"))
	worker := s.killKeeperOfRetitled()
	item := s.waitForStuckRun(id)
	wantContains(t, item.Detail, "has left behind x (pid "+s.waitForLine("worker"))
	wantContains(t, s.andon("show", id), "left behind x", "andon kill "+id)
	wantContains(t, s.andon("list"), "stuck: its keeper is gone")

	s.kill()
	time.Sleep(time.Second) // The keeper's last pulse must be old, as it is after a real outage.
	s.start()
	s.waitForDispatch()
	if runs := s.showCard(id).Runs; len(runs) != 1 || runs[0].Outcome != nil || !processAlive(worker) {
		t.Fatalf("after a restart:\n%s", s.andon("show", id))
	}
	s.waitForStuckRun(id)
	if notices := andonJSON[[]wire.Event](s, "events", "--stream", "system"); len(notices) != 1 {
		t.Errorf("the notices are %s", toJSON(notices))
	}

	b := s.openBrowser(t)
	b.waitForText("#card-"+id+".stopped", "Stuck", "left behind x")
	b.open("/attention")
	b.click("#kill-" + id + " button")
	b.waitForText("main", "Nothing needs you")
	s.waitForCard(id, task.Done, task.Interrupted, task.Completed)
	s.wantRefused("no stuck run", "kill", id)
}

func TestAStuckCardGoesOnWhenTheEscapedProcessEnds(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", retitled(t, "setsid --fork"))
	worker := s.killKeeperOfRetitled()
	s.wantRefused("its run is stuck", "wait", id, "--timeout", waitTimeout.String())
	noError(t, syscall.Kill(worker, syscall.SIGTERM))
	s.waitForCard(id, task.Done, task.Interrupted, task.Completed)
	wantContains(t, s.andon("diagnostics"), "Healthy")
}

func TestStoppingAStuckCardKillsTheEscapedProcess(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", retitled(t, "setsid --fork"))
	worker := s.killKeeperOfRetitled()
	s.waitForStuckRun(id)
	s.andon("archive", id)
	s.waitForCard(id, task.Archived, task.Reclaimed)
	if processAlive(worker) {
		t.Error("the process is still there")
	}
}

func TestAStoppedBackgroundJobIsReportedOnItsCard(t *testing.T) {
	s := startServer(t, fastConfig)
	// The job has its shell's name until it has become sleep.
	id := s.createCard("shell", `sleep 600 &
		until [ "$(ps -o comm= -p $!)" = sleep ]; do sleep 0.02; done; echo started`)
	const warning = "the worker exited while a process was still running in the background, so Andon stopped it: sleep"
	show := s.waitForCard(id, task.Done, task.Completed)
	wantContains(t, toJSON(show.Task.Warnings), warning)
	wantContains(t, *show.Runs[0].Warning, warning)
	wantContains(t, s.andon("log", id), warning)
	wantContains(t, s.andon("show", id), warning)
	wantContains(t, s.getPage("/tasks/"+id), "The worker exited while")
	wantContains(t, s.getPage("/"), "Some work may be missing")

	s.andon("edit", id, "--body", "true")
	s.andon("reopen", id)
	if warnings := s.waitForCard(id, task.Done, task.Completed, task.Completed).Task.Warnings; len(warnings) != 0 {
		t.Errorf("after a clean run, the warnings are %q", warnings)
	}
}
