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

// alone fails a script, past all retries, if the first attempt's worker is still there beside it.
const alone = `
	if [ $ANDON_ATTEMPT = 1 ]; then trap '' TERM; echo $PPID > ~/keeper; echo $$ > ~/worker; while :; do sleep 0.05 || :; done; fi
	case "$(ps -o stat= -p "$(cat ~/worker)")" in "" | Z*) ;; *) andon worker block --reason "two workers" ;; esac`

func TestNothingIsLeftOfAClosedRun(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can follow a process that leaves its group")
	}
	s := serve(t, quickWith("failure_limit: 1"))
	leave := func(name string) string {
		return `(setsid env -i sh -c 'trap "" TERM; echo $$ > "$0"; while :; do sleep 1; done' ~/` + name + ` &); ` +
			`while [ ! -s ~/` + name + ` ]; do sleep 0.02; done; `
	}
	s.settled(s.card("shell", leave("after-success")), task.Done, task.Completed)
	s.settled(s.card("shell", leave("after-crash")+"exit 1"), task.Blocked, task.Crashed)
	stopped := s.card("shell", leave("after-stop")+`trap '' TERM; echo $$ > ~/stubborn; while :; do sleep 1 || :; done`)
	s.line("stubborn")
	s.andon("archive", stopped)
	s.settled(stopped, task.Archived, task.Reclaimed)
	for _, name := range []string{"after-success", "after-crash", "after-stop", "stubborn"} {
		if alive(s.pid(name)) {
			t.Errorf("the process %s is still there", name)
		}
	}
}

func TestAWorkerIsAskedToStopBeforeItIsKilled(t *testing.T) {
	s := serve(t, `
kanban: {kill_grace_seconds: 50}
profiles:
  remote:
    command: [sh, "{body_file}"]
    stop_command: [sh, -c, 'echo "stop $0" >> ~/order', "{task_id}"]
`)
	id := s.card("remote", `trap 'echo term >> ~/order; exit' TERM; echo > ~/started; while :; do sleep 0.05; done`)
	s.line("started")
	s.andon("block", id, "enough")
	s.settled(id, task.Blocked, task.Reclaimed)
	if got := s.line("order"); got != "stop "+id+"\nterm" {
		t.Errorf("the order was %q", got)
	}
}

func TestTheStopCommandFollowsAnExit0ThatFinishedNothing(t *testing.T) {
	s := serve(t, quick+`  remote: {command: [sh, "{body_file}"], stop_command: [sh, -c, "echo $ANDON_ATTEMPT >> ~/stopped"]}`)
	id := s.card("remote", `[ $ANDON_ATTEMPT = 1 ] || andon worker complete --summary ok`)
	s.settled(id, task.Done, task.ProtocolViolation, task.Completed)
	if got := s.line("stopped"); got != "1" {
		t.Errorf("it ran after the attempts %q, want only the first", got)
	}
}

func TestBlockAndUnblockNeverMakeTwoWorkers(t *testing.T) {
	s := serve(t, quick)
	id := s.card("shell", alone)
	s.line("worker")
	s.andon("block", id, "wait")
	s.andon("unblock", id)
	s.settled(id, task.Done, task.Reclaimed, task.Completed)
}

func TestAWorkerThatLingersAfterItsVerdictIsStoppedAndStillCompletes(t *testing.T) {
	s := serve(t, quickWith("exit_grace_seconds: 0.1"))
	s.settled(s.card("agent", "andon worker complete --summary ok; sleep 600"), task.Done, task.Completed)
}

func TestABlockDuringTheGraceStands(t *testing.T) {
	s := serve(t, quickWith("exit_grace_seconds: 600"))
	id := s.card("agent", "andon worker complete --summary ok; echo > ~/said; sleep 600")
	s.line("said")
	s.andon("block", id, "not yet")
	s.settled(id, task.Blocked, task.Completed)
}

func TestAnEarlierRunsTokenIsRefused(t *testing.T) {
	s := serve(t, quick)
	id := s.card("agent", `
		[ $ANDON_ATTEMPT = 2 ] || { echo $ANDON_RUN_TOKEN > token; exit 1; }
		ANDON_RUN_TOKEN=$(cat token) andon worker complete --summary replayed 2>&1 | grep "run is over"
		andon worker complete --summary own`)
	if got := *s.settled(id, task.Done, task.Crashed, task.Completed).LatestSummary; got != "own" {
		t.Errorf("the summary is %q", got)
	}
}

func TestARestartCostsNoRunningWork(t *testing.T) {
	s := serve(t, quickWith("failure_limit: 1"))
	live := s.card("shell", "echo > ~/a; "+until("back")+"echo adopted")
	finished := s.card("shell", "echo $PPID > ~/b; "+until("away")+"echo kept")
	failed := s.card("shell", "echo $PPID > ~/c; "+until("away")+"echo error: no luck; exit 4")
	calling := s.card("agent", "echo > ~/d; "+until("away")+"echo > ~/calling; andon worker complete --summary waited")
	s.line("a")
	s.line("d")
	keepers := []int{s.pid("b"), s.pid("c")}

	s.kill().touch("away")
	s.line("calling")
	eventually(t, "two keepers have ended", func() bool { return !alive(keepers[0]) && !alive(keepers[1]) })
	s.start().touch("back")

	for id, summary := range map[string]string{live: "adopted", finished: "kept", calling: "waited"} {
		wantIn(t, *s.settled(id, task.Done, task.Completed).LatestSummary, summary)
	}
	wantIn(t, *s.settled(failed, task.Blocked, task.Crashed).Task.BlockReason, "exit 4: error: no luck")
}

func TestACleanStopLeavesWorkersRunningAndSaysSo(t *testing.T) {
	s := serve(t, quick)
	id := s.card("shell", "echo > ~/started; "+until("go"))
	s.line("started")
	wantIn(t, s.signal(syscall.SIGINT), "left 1 worker running")
	s.start().touch("go")
	s.settled(id, task.Done, task.Completed)
}

func TestATimeLimitHoldsWithNoServer(t *testing.T) {
	s := serve(t, quick)
	id := s.card("shell", "echo $PPID > ~/keeper; sleep 600", "--max-runtime", "2", "--max-retries", "1")
	keeper := s.pid("keeper")
	s.kill()
	eventually(t, "the keeper has ended", func() bool { return !alive(keeper) })
	s.start().settled(id, task.Blocked, task.TimedOut)
}

func TestARebootInterruptsARunAtNoCharge(t *testing.T) {
	t.Parallel()
	for _, sig := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		t.Run(sig.String(), func(t *testing.T) {
			s := serve(t, quickWith("failure_limit: 1"))
			id := s.card("shell", `[ $ANDON_ATTEMPT = 2 ] || { echo $PPID > ~/keeper; echo $$ > ~/worker; exec sleep 600; }`)
			worker, keeper := s.pid("worker"), s.pid("keeper")
			s.kill()
			check(t, syscall.Kill(worker, sig))
			check(t, syscall.Kill(keeper, sig))
			s.start().settled(id, task.Done, task.Interrupted, task.Completed)
		})
	}
}

func TestAWorkerThatLostItsKeeperIsGoneBeforeTheNextStarts(t *testing.T) {
	s := serve(t, quick+`  remote: {command: [sh, -e, "{body_file}"], completion: exit, stop_command: [sh, -c, "echo $0 > ~/stopped", "{task_id}"]}`)
	id := s.card("remote", alone)
	s.line("worker")
	check(t, syscall.Kill(s.pid("keeper"), syscall.SIGKILL))
	s.settled(id, task.Done, task.Interrupted, task.Completed)
	wantIn(t, s.line("stopped"), id)
}

func TestAVerdictOutlivesItsKeeper(t *testing.T) {
	s := serve(t, quick)
	id := s.card("agent", "andon worker complete --summary ok; echo $PPID > ~/keeper; sleep 600")
	check(t, syscall.Kill(s.pid("keeper"), syscall.SIGKILL))
	s.settled(id, task.Done, task.Completed)
}

func TestAStopThatNeverReachedTheKeeperIsToldAgain(t *testing.T) {
	s := serve(t, quick)
	id := s.card("shell", "echo $$ > ~/worker; sleep 600")
	worker := s.pid("worker")
	// The block is stored with no dispatcher to act on it, as if the server had died just then.
	s.kill().withStore(func(st *store.Store) {
		must(st.Tasks.Apply(t.Context(), task.ID(id), "admin", task.Block("stop", "")))(t)
	})
	s.start().settled(id, task.Blocked, task.Reclaimed)
	if alive(worker) {
		t.Error("the worker is still there")
	}
}

func TestAStoredPidGetsNoSignal(t *testing.T) {
	s := serve(t, quick)
	bystander := exec.Command("sleep", "600")
	check(t, bystander.Start())
	defer func() { _, _ = bystander.Process.Kill(), bystander.Wait() }()

	var id task.ID
	s.kill().withStore(func(st *store.Store) {
		id = must(st.Tasks.Create(t.Context(), "admin", task.Draft{Settings: task.Settings{Title: "x", Assignee: "shell", Body: "true"}}))(t).ID
		run := must(st.Runs.Claim(t.Context()))(t).Runs[0].Run
		must(st.Runs.Apply(t.Context(), run, task.Spawned(bystander.Process.Pid)))(t)
	})
	s.start().settled(string(id), task.Done, task.Interrupted, task.Completed)
	if !alive(bystander.Process.Pid) {
		t.Error("another process was ended")
	}
}

// withStore changes the database of a server that is not running.
func (s *server) withStore(change func(*store.Store)) {
	s.t.Helper()
	st := must(store.Open(s.t.Context(), s.home.Database(), must(s.home.Load())(s.t).Policy))(s.t)
	change(st)
	check(s.t, st.Close())
}

// No test may set the machine's clock, so this one moves the run's times back instead.
func TestARunThatAJumpOfTheClockAgesElevenHoursIsNeitherTimedOutNorStale(t *testing.T) {
	s := serve(t, quickWith("dispatch_interval_seconds: 0.05"))
	id := s.card("agent", "echo > ~/started; "+until("go")+"andon worker complete --summary finished", "--max-runtime", "1h")
	s.line("started")

	db := must(sql.Open("sqlite3", s.kill().home.Database()))(t)
	must(db.Exec(`UPDATE runs SET started_at = started_at - ?1, heartbeat_at = heartbeat_at - ?1`, (11 * time.Hour).Milliseconds()))(t)
	check(t, db.Close())
	s.start().fence()
	s.touch("go")
	if run := s.settled(id, task.Done, task.Completed).Runs[0]; *run.DurationMS < (11 * time.Hour).Milliseconds() {
		t.Errorf("the run did not age: it took %d ms", *run.DurationMS)
	}
}
