package keeper

import (
	"context"
	"runtime"
	"syscall"
	"testing"

	"andon/internal/rundir"
	"andon/internal/task"
)

// startDaemon is the part of a script that starts a process in a session of its own.
const startDaemon = `("$TEST_BINARY" daemon &); until [ -e detached ]; do sleep 0.01; done`

func TestAWorkerIsStoppedAtItsMaxRuntime(t *testing.T) {
	r := newRun(t, hang)
	r.spec.MaxRuntime = soon
	wantEnding(t, r.runToEnd(), "out_of_time, SIGTERM")
}

func TestAStopOrderTerminatesTheWorker(t *testing.T) {
	r := newRun(t, hang)
	r.startUntilReady()
	check(t, r.dir.SendOrder(rundir.OrderStop))
	wantEnding(t, r.awaitExit(), "stopped, SIGTERM")
}

func TestOutputDuringAStopIsLoggedButIsNotTheResult(t *testing.T) {
	r := newRun(t, `trap 'echo "error: interrupted"; exit 1' TERM; echo working; `+pause)
	r.startUntilReady()
	check(t, r.dir.SendOrder(rundir.OrderStop))
	exit := r.awaitExit()

	wantEnding(t, exit, "stopped, code 1")
	wantContains(t, "the log", r.log(), "error: interrupted\n")
	wantEqual(t, "the last line", exit.LastLine, "working")
	wantEqual(t, "the error line", exit.ErrorLine, "working")
}

func TestAWorkerIsStoppedWhenTheGraceAfterItsVerdictEnds(t *testing.T) {
	r := newRun(t, hang)
	r.spec.ExitGrace = soon
	r.startUntilReady()
	r.giveVerdict(task.Completed)
	exit := r.awaitExit()
	wantEnding(t, exit, "stopped, SIGTERM")
	wantContains(t, "the warning", exit.Warning, "after its verdict, and was stopped")
}

func TestAWorkerMayExitDuringTheGraceAfterItsVerdict(t *testing.T) {
	r := newRun(t, pause+"; sleep 0.1")
	r.startUntilReady()
	r.giveVerdict(task.Completed)
	r.release()
	wantEnding(t, r.awaitExit(), "exited, code 0")
}

func TestTheGraceDoesNotStartWithoutAVerdict(t *testing.T) {
	r := newRun(t, "sleep 0.1")
	r.spec.ExitGrace = soon
	wantEnding(t, r.runToEnd(), "exited, code 0")
}

func TestAWorkerAndItsChildThatIgnoreSIGTERMAreKilled(t *testing.T) {
	r := newRun(t, `trap "" TERM; sleep 600 & `+hang)
	r.spec.KillGrace = soon
	r.startUntilReady()
	check(t, r.dir.SendOrder(rundir.OrderStop))
	wantEnding(t, r.awaitExit(), "stopped, SIGKILL")
}

func TestAWorkerCannotLeaveAProcessBehind(t *testing.T) {
	for name, script := range map[string]string{
		"in the background":   "sleep 600 &",
		"ignoring SIGTERM":    `trap "" TERM; sleep 600 &`,
		"with no environment": `env -i sleep 600 &`,
		"in its own session":  startDaemon,
	} {
		t.Run(name, func(t *testing.T) {
			if script == startDaemon && runtime.GOOS != "linux" {
				t.Skip("only Linux lets a keeper adopt such a process")
			}
			r := newRun(t, script)
			r.spec.KillGrace = soon
			exit := r.runToEnd()
			wantEnding(t, exit, "exited, code 0")
			wantContains(t, "the warning", exit.Warning, "a process was still running in the background")
			wantContains(t, "the log", r.log(), exit.Warning)
		})
	}
}

func TestAJobThatEndsWithItsWorkerIsNoWarning(t *testing.T) {
	exit := newRun(t, "sleep 0.01 & wait").runToEnd()
	wantEqual(t, "the warning", exit.Warning, "")
}

func TestTheStopCommandRunsUnlessTheExitIsClean(t *testing.T) {
	for name, c := range map[string]struct {
		script     string
		completion task.Completion
		verdict    task.Outcome
		want       bool
	}{
		"exit 0":                 {"exit 0", task.CompleteByExit, "", false},
		"exit 1":                 {"exit 1", task.CompleteByExit, "", true},
		"a process left behind":  {"sleep 600 &", task.CompleteByExit, "", true},
		"exit 0 with a verdict":  {"exit 0", task.CompleteByTools, task.Completed, false},
		"exit 0 with no verdict": {"exit 0", task.CompleteByTools, "", true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRun(t, c.script)
			r.spec.Completion = c.completion
			r.spec.StopCommand = shell(": > stopped")
			r.spec.KillGrace = soon
			check(t, r.dir.MarkVerdict(task.Run{Verdict: c.verdict}))
			r.runToEnd()
			wantEqual(t, "whether the stop_command ran", r.hasFile("stopped"), c.want)
		})
	}
}

func TestTheStopCommandRunsBeforeAnySignal(t *testing.T) {
	r := newRun(t, "echo $$ > worker.pid; "+pause+"; exit 7")
	r.spec.StopCommand = shell(`: > released; while kill -0 "$(cat worker.pid)"; do sleep 0.01; done`)
	r.startUntilReady()
	check(t, r.dir.SendOrder(rundir.OrderStop))
	wantEnding(t, r.awaitExit(), "stopped, code 7")
}

func TestAFailedStopCommandIsLoggedAndTheWorkerIsStillStopped(t *testing.T) {
	for script, want := range map[string]string{
		"exit 4":        "exit 4",
		"kill -KILL $$": "killed by SIGKILL",
	} {
		t.Run(want, func(t *testing.T) {
			r := newRun(t, hang)
			r.spec.StopCommand = shell(script)
			r.startUntilReady()
			check(t, r.dir.SendOrder(rundir.OrderStop))

			wantEnding(t, r.awaitExit(), "stopped, SIGTERM")
			wantEqual(t, "the log", r.log(), "\n[andon: stop_command: "+want+"]\n")
		})
	}
}

func TestEndOrphansEndsOnlyTheProcessesOfAKilledKeeper(t *testing.T) {
	other := newRun(t, pause)
	other.startUntilReady()

	r := newRun(t, `echo $PPID > keeper.pid; `+startDaemon+`; trap "" TERM; `+hang)
	r.spec.StopCommand = shell(": > stopped")
	r.spec.KillGrace = soon
	r.startUntilReady()
	r.signalKeeper(syscall.SIGKILL)

	// The lock is released although the worker still runs, because the worker does not inherit it.
	r.awaitKeeper()
	_, recorded, err := r.dir.Exit()
	check(t, err)
	wantEqual(t, "whether there is an exit record", recorded, false)
	wantEqual(t, "whether processes are left", r.hasProcesses(), true)

	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	defer cancel()
	check(t, OrphansOf(r.dir, r.marker).End(ctx))
	eventually(t, "the orphans to end", func() bool { return !r.hasProcesses() })
	wantEqual(t, "whether the stop_command ran", r.hasFile("stopped"), true)

	other.release()
	wantEnding(t, other.awaitExit(), "exited, code 0")
}
