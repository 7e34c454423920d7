package e2e

import (
	"runtime"
	"syscall"
	"testing"
	"time"

	"andon/internal/task"
)

// These tests keep one of Andon's processes away for longer than a worker's limit, so they have to sleep.
// The worker's own work takes a small part of that limit.
const (
	shortLimit    = "4"
	outlastsLimit = 6 * time.Second
)

func TestTimeSpentWaitingForTheServerIsNotTheWorkers(t *testing.T) {
	for name, away := range map[string]struct{ leave, comeBack func(*server) }{
		"it is down": {(*server).kill, (*server).start},
		"it is paused": {
			func(s *server) { noError(s.t, s.cmd.Process.Signal(syscall.SIGSTOP)) },
			func(s *server) { noError(s.t, s.cmd.Process.Signal(syscall.SIGCONT)) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := startServer(t, fastConfigWith("dispatch_stale_timeout_seconds: 1", "heartbeat_timeout_seconds: 4"))
			script := "echo > ~/started; " + shellWaitFor("gone") + "andon worker complete --summary ok"
			id := s.createCard("agent", script, "--max-runtime", shortLimit)
			s.waitForLine("started")
			away.leave(s)
			s.touch("gone")
			time.Sleep(outlastsLimit)
			away.comeBack(s)
			s.waitForCard(id, task.Done, task.Completed)
		})
	}
}

func TestAWorkerThatKeepsCallingAHealthyServerStillTimesOut(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	id := s.createCard("agent", "while :; do andon worker heartbeat; done", "--max-runtime", "0.5")
	s.waitForCard(id, task.Blocked, task.TimedOut)
}

func TestAPausedKeeperIsContinuedAndItsWorkerIsNotBlamed(t *testing.T) {
	s := startServer(t, fastConfigWith("dispatch_stale_timeout_seconds: 1", "heartbeat_timeout_seconds: 4"))
	// The output is more than a pipe holds, so the worker blocks until its keeper reads again.
	script := "echo $PPID > ~/keeper; " + shellWaitFor("paused") + "seq 300000; sleep 0.6; echo finished"
	id := s.createCard("shell", script, "--max-runtime", shortLimit)
	keeper := s.waitForPID("keeper")
	s.kill()
	noError(t, syscall.Kill(keeper, syscall.SIGSTOP))
	s.touch("paused")
	time.Sleep(outlastsLimit)
	s.start()
	wantContains(t, *s.waitForCard(id, task.Done, task.Completed).LatestSummary, "finished")
	wantContains(t, s.stopWith(syscall.SIGTERM), "a keeper was paused by a signal, and is continued")
}

func TestAWorkerWithHeartbeatsInTheBackgroundTimesOutWhileTheServerIsDown(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	script := "echo $$ > ~/worker; while :; do andon worker heartbeat; sleep 0.3; done & sleep 600"
	id := s.createCard("agent", script, "--max-runtime", "2")
	worker := s.waitForPID("worker")
	s.kill()
	eventually(t, "the worker has been stopped", func() bool { return !processAlive(worker) })
	s.start()
	s.waitForCard(id, task.Blocked, task.TimedOut)
}

func TestAWorkerThatCannotReachARunningServerIsStuck(t *testing.T) {
	s := startServer(t, fastConfigWith("heartbeat_timeout_seconds: 1"))
	// Nothing listens at this address, and without ANDON_BIN the CLI cannot look up the right one.
	lost := "http://" + s.loopbackHost() + ":1"
	id := s.createCard("agent", "[ $ANDON_ATTEMPT = 2 ] || export ANDON_BIN= ANDON_URL="+lost+
		"; andon worker complete --summary ok")
	wantContains(t, s.waitForStuckRun(id).Detail, "Its worker cannot reach the server at "+s.url())
	s.andon("kill", id)
	s.waitForCard(id, task.Done, task.Interrupted, task.Completed)
}

func TestAPausedToolProcessIsContinued(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("a keeper finds it in /proc")
	}
	s := startServer(t, fastConfig)
	id := s.createCard("agent", `mkfifo input; andon mcp < input & exec 9> input
		until [ "$(ps -o comm= -p $!)" = andon ]; do sleep 0.02; done
		kill -STOP $!; exec 9>&-; wait; andon worker complete --summary ok`)
	s.waitForCard(id, task.Done, task.Completed)
}
