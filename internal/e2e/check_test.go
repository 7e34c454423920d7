package e2e

import (
	"os"
	"syscall"
	"testing"

	"andon/internal/task"
)

// checkProfiles has profiles whose check is the script that the worker leaves in check.sh.
const checkProfiles = `
  checked: {command: [sh, -e, "{body_file}"], check: [sh, -e, check.sh], env: {SHOP_KEY: sk-0123456789}}
  script: {command: [sh, -e, "{body_file}"], check: [sh, -e, check.sh], completion: exit}
  broken: {command: [sh, -e, "{body_file}"], check: [no-such-check], completion: exit}
`

// shellWriteCheck returns shell code with which a worker writes a script to check.sh.
func shellWriteCheck(script string) string {
	return "cat > check.sh <<'END'\n" + script + "\nEND\n"
}

const completeScript = "exec andon worker complete --summary ok"

func TestAFailedCheckIsChargedAndItsOutputReachesTheNextAttempt(t *testing.T) {
	s := startServer(t, fastConfig+checkProfiles)
	test := shellWriteCheck(
		`[ $ANDON_ATTEMPT = 2 ] || { echo "ran 9 tests with $SHOP_KEY"; echo "FAIL: TestTotal" >&2; exit 3; }`)
	for _, c := range []struct {
		profile, finish string
		status          task.Status
		outcome         task.Outcome
	}{
		{"checked", completeScript, task.Done, task.Completed},
		{"checked", "andon worker request-review --summary ok; exit 1", task.Review, task.ReviewRequested},
		{"script", "echo ok", task.Done, task.Completed},
	} {
		id := s.createCard(c.profile, test+c.finish)
		show := s.waitForCard(id, c.status, task.CheckFailed, c.outcome)
		if *show.Runs[0].Error != "the check failed: exit 3: FAIL: TestTotal" || *show.LatestSummary != "ok" {
			t.Errorf("got:\n%s", s.andon("show", id))
		}
		context := s.andon("context", id, "--run", "2")
		wantContains(t, context, "Attempt 1: check_failed", "    ran 9 tests with", "    FAIL: TestTotal")
		wantNotContains(t, context+s.andon("log", id, "--run", "1"), "sk-0123456789")
	}
	id := s.createCard("broken", "true")
	show := s.waitForCard(id, task.Blocked, task.CheckFailed, task.CheckFailed)
	wantContains(t, *show.Task.BlockReason, "could not start", "no-such-check")
}

func TestTheCheckRunsOnlyAfterAWorkerReportsSuccess(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1", "exit_grace_seconds: 0.1")+checkProfiles)
	test := shellWriteCheck("touch ~/ran")
	id := s.createCard("checked", test+"andon worker block --reason why")
	s.waitForCard(id, task.Blocked, task.RunBlocked)
	id = s.createCard("checked", test)
	s.waitForCard(id, task.Blocked, task.ProtocolViolation)
	id = s.createCard("script", test+"exit 1")
	s.waitForCard(id, task.Blocked, task.Crashed)
	if _, err := os.Stat(s.path("ran")); err == nil {
		t.Fatal("a check ran")
	}
	// The grace period after a verdict limits the worker, but not the check.
	id = s.createCard("checked", shellWriteCheck("sleep 0.3")+"andon worker complete --summary ok; sleep 600")
	s.waitForCard(id, task.Done, task.Completed)
}

func TestAnInterruptedCheckDoesNotCompleteTheRun(t *testing.T) {
	s := startServer(t, fastConfig+checkProfiles)
	hangs := func(name string) string {
		script := "[ $ANDON_ATTEMPT = 2 ] && exit; echo $PPID > ~/" + name + "-keeper; " +
			"echo $$ > ~/" + name + "; exec sleep 600"
		return shellWriteCheck(script) + completeScript
	}
	late := s.createCard("script", shellWriteCheck("sleep 600"), "--max-runtime", "2", "--max-retries", "1")
	reclaimed := s.createCard("checked", hangs("reclaimed"))
	orphaned := s.createCard("checked", hangs("orphaned"))
	checks := []int{s.waitForPID("reclaimed"), s.waitForPID("orphaned")}
	s.andon("reclaim", reclaimed)
	noError(t, syscall.Kill(s.waitForPID("orphaned-keeper"), syscall.SIGKILL))

	s.waitForCard(reclaimed, task.Done, task.Reclaimed, task.Completed)
	s.waitForCard(orphaned, task.Done, task.Interrupted, task.Completed)
	show := s.waitForCard(late, task.Blocked, task.TimedOut)
	wantContains(t, *show.Task.BlockReason, "the check had not finished")
	if processAlive(checks[0]) || processAlive(checks[1]) {
		t.Error("a check is still there")
	}
}

func TestACheckRunsWhileTheServerIsDown(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1")+checkProfiles)
	completeAndWait := func(name string) string {
		return "andon worker complete --summary ok; echo $PPID > ~/" + name + "; " + shellWaitFor("away")
	}
	passes := s.createCard("checked", shellWriteCheck("true")+completeAndWait("a"))
	fails := s.createCard("checked", shellWriteCheck("false")+completeAndWait("b"))
	a := s.waitForPID("a")
	b := s.waitForPID("b")
	s.kill()
	s.touch("away")
	eventually(t, "both keepers have ended", func() bool { return !processAlive(a) && !processAlive(b) })
	s.start()
	s.waitForCard(passes, task.Done, task.Completed)
	s.waitForCard(fails, task.Blocked, task.CheckFailed)
}
