package keeper

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"andon/internal/task"
)

func TestASuccessfulWorkerIsRecordedWithItsOutput(t *testing.T) {
	r := newRun(t, `echo $$; cat; echo "a warning" >&2; echo "12 rows"`)
	r.spec.Stdin = r.dir.ContextFile()
	exit := r.runToEnd()

	wantEnding(t, exit, "exited, code 0")
	wantEqual(t, "the log", r.log(), fmt.Sprintf("%d\nthe context\na warning\n12 rows\n", r.workerPID))
	wantEqual(t, "the last line", exit.LastLine, "12 rows")
	wantEqual(t, "the pid", exit.PID, r.workerPID)
	wantEqual(t, "the workspace", exit.Workspace, r.spec.Workspace)
	if exit.At.IsZero() {
		t.Error("the exit record has no time")
	}
}

func TestAFailedWorkerIsRecordedWithItsErrorLine(t *testing.T) {
	r := newRun(t, `echo "error: no database" >&2; echo "cleaning up"; exit 3`)
	exit := r.runToEnd()

	wantEnding(t, exit, "exited, code 3")
	wantEqual(t, "the error line", exit.ErrorLine, "error: no database")
	wantEqual(t, "the last line", exit.LastLine, "cleaning up")
}

func TestTheErrorLineOmitsTheRunsFolder(t *testing.T) {
	r := newRun(t, `echo "$BODY: 1: psql: not found" >&2; exit 127`)
	r.spec.Env = append(r.spec.Env, "BODY="+r.dir.BodyFile())
	wantEqual(t, "the error line", r.runToEnd().ErrorLine, "body: 1: psql: not found")
}

func TestAWorkerThatIsKilledIsRecordedWithItsSignal(t *testing.T) {
	wantEnding(t, newRun(t, "kill -KILL $$").runToEnd(), "exited, SIGKILL")
}

func TestAProgramThatIsNotFoundIsRecordedAsNotStarted(t *testing.T) {
	r := newRun(t, "")
	r.spec.Command = []string{"no-such-program"}
	exit := r.runToEnd()

	wantEnding(t, exit, "not_started")
	wantEqual(t, "the error line", exit.ErrorLine, `the program "no-such-program" is not on PATH`)
	wantEqual(t, "the pid", r.workerPID, 0)
}

func TestAScriptWithAMissingInterpreterIsRecordedAsNotStarted(t *testing.T) {
	r := newRun(t, "")
	check(t, os.WriteFile(r.path("script"), []byte("#!/bin/sh\r\n"), 0o700))
	r.spec.Command = []string{r.path("script")}
	exit := r.runToEnd()

	wantEnding(t, exit, "not_started")
	wantContains(t, "the error line", exit.ErrorLine, "check that its first line is a #!")
}

func TestTheLockIsHeldUntilTheExitRecordIsWritten(t *testing.T) {
	r := newRun(t, pause)
	r.startUntilReady()
	if !r.isLocked() {
		t.Fatal("the lock is free while the worker runs")
	}

	// A folder in the record's place makes each write fail. A write creates a temporary file first,
	// so the modification time of the run's folder shows when the keeper has tried.
	obstacle := filepath.Join(string(r.dir), "exit.json")
	check(t, os.Mkdir(obstacle, 0o700))
	longAgo := time.Unix(1, 0)
	check(t, os.Chtimes(string(r.dir), longAgo, longAgo))
	r.release()
	eventually(t, "the keeper to try to write its record", func() bool {
		info, err := os.Stat(string(r.dir))
		check(t, err)
		return info.ModTime().After(longAgo)
	})
	if !r.isLocked() {
		t.Fatal("the lock is free before the exit record is written")
	}
	monitor := Monitor{Dir: r.dir, Marker: r.marker}
	eventually(t, "the keeper to report its problem", func() bool {
		return strings.HasPrefix(monitor.Check(soon).Problem, "its keeper cannot store the result")
	})

	check(t, os.Remove(obstacle))
	wantEnding(t, r.awaitExit(), "exited, code 0")
	if r.isLocked() {
		t.Error("the lock is held after the keeper has ended")
	}
}

func TestAKeeperThatIsTerminatedStopsItsWorker(t *testing.T) {
	r := newRun(t, "echo $PPID > keeper.pid; "+hang)
	r.startUntilReady()
	r.signalKeeper(syscall.SIGTERM)

	wantEnding(t, r.awaitExit(), string(task.KeeperLost)+", SIGTERM")
}
