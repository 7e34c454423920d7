package e2e

import (
	"database/sql"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"time"

	"andon/internal/task"
	"andon/store"
)

// noOverlapScript fails a script, past all retries, if the first attempt's worker is still there beside it.
const noOverlapScript = `
	if [ $ANDON_ATTEMPT = 1 ]; then trap '' TERM; echo $PPID > ~/keeper; echo $$ > ~/worker; while :; do sleep 0.05 || :; done; fi
	case "$(ps -o stat= -p "$(cat ~/worker)")" in "" | Z*) ;; *) andon worker block --reason "two workers" ;; esac`

func TestNothingIsLeftOfAClosedRun(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can follow a process that leaves its group")
	}
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	leave := func(name string) string {
		return `(setsid env -i sh -c 'trap "" TERM; echo $$ > "$0"; while :; do sleep 1; done' ~/` + name + ` &); ` +
			`while [ ! -s ~/` + name + ` ]; do sleep 0.02; done; `
	}
	s.waitForCard(s.createCard("shell", leave("after-success")), task.Done, task.Completed)
	s.waitForCard(s.createCard("shell", leave("after-crash")+"exit 1"), task.Blocked, task.Crashed)
	stopped := s.createCard("shell", leave("after-stop")+`trap '' TERM; echo $$ > ~/stubborn; while :; do sleep 1 || :; done`)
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
	id := s.createCard("remote", `trap 'echo term >> ~/order; exit' TERM; echo > ~/started; while :; do sleep 0.05; done`)
	s.waitForLine("started")
	s.andon("block", id, "enough")
	s.waitForCard(id, task.Blocked, task.Reclaimed)
	if got := s.waitForLine("order"); got != "stop "+id+"\nterm" {
		t.Errorf("the order was %q", got)
	}
}

func TestTheStopCommandFollowsAnExit0ThatFinishedNothing(t *testing.T) {
	s := startServer(t, fastConfig+`  remote: {command: [sh, "{body_file}"], stop_command: [sh, -c, "echo $ANDON_ATTEMPT >> ~/stopped"]}`)
	id := s.createCard("remote", `[ $ANDON_ATTEMPT = 1 ] || andon worker complete --summary ok`)
	s.waitForCard(id, task.Done, task.ProtocolViolation, task.Completed)
	if got := s.waitForLine("stopped"); got != "1" {
		t.Errorf("it ran after the attempts %q, want only the first", got)
	}
}

func TestBlockAndUnblockNeverMakeTwoWorkers(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", noOverlapScript)
	s.waitForLine("worker")
	s.andon("block", id, "wait")
	s.andon("unblock", id)
	s.waitForCard(id, task.Done, task.Reclaimed, task.Completed)
}

func TestAWorkerThatLingersAfterItsVerdictIsStoppedAndStillCompletes(t *testing.T) {
	s := startServer(t, fastConfigWith("exit_grace_seconds: 0.1"))
	s.waitForCard(s.createCard("agent", "andon worker complete --summary ok; sleep 600"), task.Done, task.Completed)
}

func TestABlockDuringTheGraceStands(t *testing.T) {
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
	if got := *s.waitForCard(id, task.Done, task.Crashed, task.Completed).LatestSummary; got != "own" {
		t.Errorf("the summary is %q", got)
	}
}

func TestARestartCostsNoRunningWork(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	live := s.createCard("shell", "echo > ~/a; "+shellWaitFor("back")+"echo adopted")
	finished := s.createCard("shell", "echo $PPID > ~/b; "+shellWaitFor("away")+"echo kept")
	failed := s.createCard("shell", "echo $PPID > ~/c; "+shellWaitFor("away")+"echo error: no luck; exit 4")
	calling := s.createCard("agent", "echo > ~/d; "+shellWaitFor("away")+"echo > ~/calling; andon worker complete --summary waited")
	s.waitForLine("a")
	s.waitForLine("d")
	keepers := []int{s.waitForPID("b"), s.waitForPID("c")}

	s.kill().touch("away")
	s.waitForLine("calling")
	eventually(t, "two keepers have ended", func() bool { return !processAlive(keepers[0]) && !processAlive(keepers[1]) })
	s.start().touch("back")

	for id, summary := range map[string]string{live: "adopted", finished: "kept", calling: "waited"} {
		wantContains(t, *s.waitForCard(id, task.Done, task.Completed).LatestSummary, summary)
	}
	wantContains(t, *s.waitForCard(failed, task.Blocked, task.Crashed).Task.BlockReason, "exit 4: error: no luck")
}

func TestACleanStopLeavesWorkersRunningAndSaysSo(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "echo > ~/started; "+shellWaitFor("go"))
	s.waitForLine("started")
	wantContains(t, s.stopWith(syscall.SIGINT), "left 1 worker running")
	s.start().touch("go")
	s.waitForCard(id, task.Done, task.Completed)
}

func TestATimeLimitHoldsWithNoServer(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "echo $PPID > ~/keeper; sleep 600", "--max-runtime", "2", "--max-retries", "1")
	keeper := s.waitForPID("keeper")
	s.kill()
	eventually(t, "the keeper has ended", func() bool { return !processAlive(keeper) })
	s.start().waitForCard(id, task.Blocked, task.TimedOut)
}

func TestARebootInterruptsARunAtNoCharge(t *testing.T) {
	t.Parallel()
	for _, sig := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		t.Run(sig.String(), func(t *testing.T) {
			s := startServer(t, fastConfigWith("failure_limit: 1"))
			id := s.createCard("shell", `[ $ANDON_ATTEMPT = 2 ] || { echo $PPID > ~/keeper; echo $$ > ~/worker; exec sleep 600; }`)
			worker, keeper := s.waitForPID("worker"), s.waitForPID("keeper")
			s.kill()
			noError(t, syscall.Kill(worker, sig))
			noError(t, syscall.Kill(keeper, sig))
			s.start().waitForCard(id, task.Done, task.Interrupted, task.Completed)
		})
	}
}

func TestAWorkerThatLostItsKeeperIsGoneBeforeTheNextStarts(t *testing.T) {
	s := startServer(t, fastConfig+`  remote: {command: [sh, -e, "{body_file}"], completion: exit, stop_command: [sh, -c, "echo $0 > ~/stopped", "{task_id}"]}`)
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

func TestAStopThatNeverReachedTheKeeperIsToldAgain(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "echo $$ > ~/worker; sleep 600")
	worker := s.waitForPID("worker")
	// The block is stored with no dispatcher to act on it, as if the server had died just then.
	s.kill().withStore(func(st *store.Store) {
		must(st.Tasks.Apply(t.Context(), task.ID(id), "admin", task.Block("stop", "")))(t)
	})
	s.start().waitForCard(id, task.Blocked, task.Reclaimed)
	if processAlive(worker) {
		t.Error("the worker is still there")
	}
}

func TestAStoredPidGetsNoSignal(t *testing.T) {
	s := startServer(t, fastConfig)
	bystander := exec.Command("sleep", "600")
	noError(t, bystander.Start())
	defer func() { _, _ = bystander.Process.Kill(), bystander.Wait() }()

	var id task.ID
	s.kill().withStore(func(st *store.Store) {
		id = must(st.Tasks.Create(t.Context(), "admin", task.Draft{Settings: task.Settings{Title: "x", Assignee: "shell", Body: "true"}}))(t).ID
		run := must(st.Runs.Claim(t.Context()))(t).Runs[0].Run
		must(st.Runs.Apply(t.Context(), run, task.Spawned(bystander.Process.Pid)))(t)
	})
	s.start().waitForCard(string(id), task.Done, task.Interrupted, task.Completed)
	if !processAlive(bystander.Process.Pid) {
		t.Error("another process was ended")
	}
}

// withStore changes the database of a server that is not running.
func (s *server) withStore(change func(*store.Store)) {
	s.t.Helper()
	st := must(store.Open(s.t.Context(), s.home.Database(), must(s.home.Load())(s.t).Policy))(s.t)
	change(st)
	noError(s.t, st.Close())
}

// No test may set the machine's clock, so this one moves the run's times back instead.
func TestARunThatAJumpOfTheClockAgesElevenHoursIsNeitherTimedOutNorStale(t *testing.T) {
	s := startServer(t, fastConfigWith("dispatch_interval_seconds: 0.05"))
	id := s.createCard("agent", "echo > ~/started; "+shellWaitFor("go")+"andon worker complete --summary finished", "--max-runtime", "1h")
	s.waitForLine("started")

	db := must(sql.Open("sqlite3", s.kill().home.Database()))(t)
	must(db.Exec(`UPDATE runs SET started_at = started_at - ?1, heartbeat_at = heartbeat_at - ?1`, (11 * time.Hour).Milliseconds()))(t)
	noError(t, db.Close())
	s.start().waitForDispatch()
	s.touch("go")
	if run := s.waitForCard(id, task.Done, task.Completed).Runs[0]; *run.DurationMS < (11 * time.Hour).Milliseconds() {
		t.Errorf("the run did not age: it took %d ms", *run.DurationMS)
	}
}
