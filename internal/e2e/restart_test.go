package e2e

import (
	"database/sql"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"andon/internal/task"
	"andon/store"
)

func TestARestartLosesNoRunningWork(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	live := s.createCard("shell", "echo > ~/a; "+shellWaitFor("back")+"echo adopted")
	finished := s.createCard("shell", "echo $PPID > ~/b; "+shellWaitFor("away")+"echo kept")
	failed := s.createCard("shell", "echo $PPID > ~/c; "+shellWaitFor("away")+"echo error: no luck; exit 4")
	calling := s.createCard("agent",
		"echo > ~/d; "+shellWaitFor("away")+"echo > ~/calling; andon worker complete --summary waited")
	s.waitForLine("a")
	s.waitForLine("d")
	keepers := []int{s.waitForPID("b"), s.waitForPID("c")}

	s.kill()
	s.touch("away")
	s.waitForLine("calling")
	eventually(t, "two keepers have ended", func() bool {
		return !processAlive(keepers[0]) && !processAlive(keepers[1])
	})
	s.start()
	s.touch("back")

	for id, summary := range map[string]string{live: "adopted", finished: "kept", calling: "waited"} {
		show := s.waitForCard(id, task.Done, task.Completed)
		wantContains(t, *show.LatestSummary, summary)
	}
	show := s.waitForCard(failed, task.Blocked, task.Crashed)
	wantContains(t, *show.Task.BlockReason, "exit 4: error: no luck")
}

func TestACleanStopLeavesWorkersRunningAndSaysSo(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "echo > ~/started; "+shellWaitFor("go"))
	s.waitForLine("started")
	wantContains(t, s.stopWith(syscall.SIGINT), "left 1 worker running")
	s.start()
	s.touch("go")
	s.waitForCard(id, task.Done, task.Completed)
}

func TestATimeoutIsEnforcedWhileTheServerIsDown(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "echo $PPID > ~/keeper; sleep 600", "--max-runtime", "2", "--max-retries", "1")
	keeper := s.waitForPID("keeper")
	s.kill()
	eventually(t, "the keeper has ended", func() bool { return !processAlive(keeper) })
	s.start()
	s.waitForCard(id, task.Blocked, task.TimedOut)
}

func TestARebootInterruptsARunAtNoCharge(t *testing.T) {
	t.Parallel()
	for _, sig := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		t.Run(sig.String(), func(t *testing.T) {
			s := startServer(t, fastConfigWith("failure_limit: 1"))
			id := s.createCard("shell",
				`[ $ANDON_ATTEMPT = 2 ] || { echo $PPID > ~/keeper; echo $$ > ~/worker; exec sleep 600; }`)
			worker := s.waitForPID("worker")
			keeper := s.waitForPID("keeper")
			s.kill()
			noError(t, syscall.Kill(worker, sig))
			noError(t, syscall.Kill(keeper, sig))
			s.start()
			s.waitForCard(id, task.Done, task.Interrupted, task.Completed)
		})
	}
}

func TestAStopOrderThatNeverReachedTheKeeperIsSentAgain(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "echo $$ > ~/worker; sleep 600")
	worker := s.waitForPID("worker")
	// The block is stored with no dispatcher to act on it, as if the server had died just then.
	s.kill()
	s.withStore(func(st *store.Store) {
		must(st.Tasks.Apply(t.Context(), task.ID(id), "admin", task.Block("stop", "")))(t)
	})
	s.start()
	s.waitForCard(id, task.Blocked, task.Reclaimed)
	if processAlive(worker) {
		t.Error("the worker is still there")
	}
}

func TestAProcessThatReusesAStoredPIDGetsNoSignal(t *testing.T) {
	s := startServer(t, fastConfig)
	bystander := exec.Command("sleep", "600")
	noError(t, bystander.Start())
	defer func() {
		_ = bystander.Process.Kill()
		_ = bystander.Wait()
	}()

	var id task.ID
	s.kill()
	s.withStore(func(st *store.Store) {
		draft := task.Draft{Settings: task.Settings{Title: "x", Assignee: "shell", Body: "true"}}
		id = must(st.Tasks.Create(t.Context(), "admin", draft))(t).ID
		run := must(st.Runs.Claim(t.Context()))(t).Runs[0].Run
		must(st.Runs.Apply(t.Context(), run, task.RecordSpawn(bystander.Process.Pid)))(t)
	})
	s.start()
	s.waitForCard(string(id), task.Done, task.Interrupted, task.Completed)
	if !processAlive(bystander.Process.Pid) {
		t.Error("another process was ended")
	}
}

// No test may set the machine's clock, so this one moves the run's times back instead.
func TestAClockJumpMakesNoRunTimedOutOrStale(t *testing.T) {
	s := startServer(t, fastConfigWith("dispatch_interval_seconds: 0.05"))
	id := s.createCard("agent", "echo > ~/started; "+shellWaitFor("go")+"andon worker complete --summary finished",
		"--max-runtime", "1h")
	s.waitForLine("started")

	s.kill()
	db := must(sql.Open("sqlite3", s.home.Database()))(t)
	const backdate = `UPDATE runs SET started_at = started_at - ?1, heartbeat_at = heartbeat_at - ?1`
	must(db.Exec(backdate, (11 * time.Hour).Milliseconds()))(t)
	noError(t, db.Close())
	s.start()
	s.waitForDispatch()
	s.touch("go")
	run := s.waitForCard(id, task.Done, task.Completed).Runs[0]
	if *run.DurationMS < (11 * time.Hour).Milliseconds() {
		t.Errorf("the run did not age: it took %d ms", *run.DurationMS)
	}
}

func TestFourRunningCardsFinishOnTheirFirstRunAfterAKill(t *testing.T) {
	s := startServer(t, fastConfig)
	ids := s.createCards(4, "agent", "echo > ~/$ANDON_TASK; "+shellWaitFor("go")+"andon worker complete --summary ok")
	for _, id := range ids {
		s.waitForLine(id)
	}
	s.kill()
	s.start()
	s.touch("go")
	for _, id := range ids {
		s.waitForCard(id, task.Done, task.Completed)
	}
}
