package e2e

import (
	"runtime"
	"syscall"
	"testing"

	"andon/internal/task"
)

// noOverlapScript hangs in its first attempt, and ignores SIGTERM. In a later attempt, it blocks its card if the first
// worker is still alive.
const noOverlapScript = `
	if [ $ANDON_ATTEMPT = 1 ]; then
		trap '' TERM; echo $PPID > ~/keeper; echo $$ > ~/worker; while :; do sleep 0.05 || :; done
	fi
	case "$(ps -o stat= -p "$(cat ~/worker)")" in "" | Z*) ;; *) andon worker block --reason "two workers" ;; esac`

func TestAClosedRunLeavesNoProcess(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can follow a process that leaves its group")
	}
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	// leaveDaemon returns shell code that starts a daemon which ignores SIGTERM, and waits until it has written its
	// pid.
	leaveDaemon := func(name string) string {
		return `(setsid env -i sh -c 'trap "" TERM; echo $$ > "$0"; while :; do sleep 1; done' ~/` + name + ` &); ` +
			`while [ ! -s ~/` + name + ` ]; do sleep 0.02; done; `
	}
	id := s.createCard("shell", leaveDaemon("after-success"))
	s.waitForCard(id, task.Done, task.Completed)
	id = s.createCard("shell", leaveDaemon("after-crash")+"exit 1")
	s.waitForCard(id, task.Blocked, task.Crashed)
	stopped := s.createCard("shell",
		leaveDaemon("after-stop")+`trap '' TERM; echo $$ > ~/stubborn; while :; do sleep 1 || :; done`)
	s.waitForLine("stubborn")
	s.andon("archive", stopped)
	s.waitForCard(stopped, task.Archived, task.Reclaimed)
	for _, name := range []string{"after-success", "after-crash", "after-stop", "stubborn"} {
		if processAlive(s.waitForPID(name)) {
			t.Errorf("the process %s is still there", name)
		}
	}
}

func TestAWorkerIsAskedToStopBeforeItIsKilled(t *testing.T) {
	s := startServer(t, `
kanban: {kill_grace_seconds: 50}
profiles:
  remote:
    command: [sh, "{body_file}"]
    stop_command: [sh, -c, 'echo "stop $0" >> ~/order', "{task_id}"]
`)
	id := s.createCard("remote",
		`trap 'echo term >> ~/order; exit' TERM; echo > ~/started; while :; do sleep 0.05; done`)
	s.waitForLine("started")
	s.andon("block", id, "enough")
	s.waitForCard(id, task.Blocked, task.Reclaimed)
	got := s.waitForLine("order")
	if got != "stop "+id+"\nterm" {
		t.Errorf("the order was %q", got)
	}
}

func TestTheStopCommandRunsAfterAnExitWithoutAVerdict(t *testing.T) {
	s := startServer(t, fastConfig+
		`  remote: {command: [sh, "{body_file}"], stop_command: [sh, -c, "echo $ANDON_ATTEMPT >> ~/stopped"]}`)
	id := s.createCard("remote", `[ $ANDON_ATTEMPT = 1 ] || andon worker complete --summary ok`)
	s.waitForCard(id, task.Done, task.ProtocolViolation, task.Completed)
	got := s.waitForLine("stopped")
	if got != "1" {
		t.Errorf("it ran after the attempts %q, want only the first", got)
	}
}

func TestBlockAndUnblockNeverRunTwoWorkersAtOnce(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", noOverlapScript)
	s.waitForLine("worker")
	s.andon("block", id, "wait")
	s.andon("unblock", id)
	s.waitForCard(id, task.Done, task.Reclaimed, task.Completed)
}

func TestAWorkerThatLingersAfterItsVerdictIsStoppedAndStillCompletes(t *testing.T) {
	s := startServer(t, fastConfigWith("exit_grace_seconds: 0.1"))
	id := s.createCard("agent", "andon worker complete --summary ok; sleep 600")
	s.waitForCard(id, task.Done, task.Completed)
}

func TestABlockDuringTheExitGraceOverridesTheVerdict(t *testing.T) {
	s := startServer(t, fastConfigWith("exit_grace_seconds: 600"))
	id := s.createCard("agent", "andon worker complete --summary ok; echo > ~/said; sleep 600")
	s.waitForLine("said")
	s.andon("block", id, "not yet")
	s.waitForCard(id, task.Blocked, task.Completed)
}

func TestAnEarlierRunsTokenIsRefused(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("agent", `
		[ $ANDON_ATTEMPT = 2 ] || { echo $ANDON_RUN_TOKEN > token; exit 1; }
		ANDON_RUN_TOKEN=$(cat token) andon worker complete --summary replayed 2>&1 | grep "run is over"
		andon worker complete --summary own`)
	got := *s.waitForCard(id, task.Done, task.Crashed, task.Completed).LatestSummary
	if got != "own" {
		t.Errorf("the summary is %q", got)
	}
}

func TestAWorkerThatLostItsKeeperIsStoppedBeforeTheNextStarts(t *testing.T) {
	s := startServer(t, fastConfig+`  remote: {command: [sh, -e, "{body_file}"], completion: exit, `+
		`stop_command: [sh, -c, "echo $0 > ~/stopped", "{task_id}"]}`)
	id := s.createCard("remote", noOverlapScript)
	s.waitForLine("worker")
	noError(t, syscall.Kill(s.waitForPID("keeper"), syscall.SIGKILL))
	s.waitForCard(id, task.Done, task.Interrupted, task.Completed)
	wantContains(t, s.waitForLine("stopped"), id)
}

func TestAVerdictOutlivesItsKeeper(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("agent", "andon worker complete --summary ok; echo $PPID > ~/keeper; sleep 600")
	noError(t, syscall.Kill(s.waitForPID("keeper"), syscall.SIGKILL))
	s.waitForCard(id, task.Done, task.Completed)
}
