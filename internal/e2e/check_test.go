package e2e

import (
	"os"
	"syscall"
	"testing"

	"andon/internal/task"
)

// checked has profiles whose check is the script that the worker leaves in check.sh.
const checked = `
  checked: {command: [sh, -e, "{body_file}"], check: [sh, -e, check.sh], env: {SHOP_KEY: sk-0123456789}}
  script: {command: [sh, -e, "{body_file}"], check: [sh, -e, check.sh], completion: exit}
  broken: {command: [sh, -e, "{body_file}"], check: [no-such-check], completion: exit}
`

func checkIs(script string) string {
	return "cat > check.sh <<'END'\n" + script + "\nEND\n"
}

const completes = "exec andon worker complete --summary ok"

func TestAFailedCheckIsChargedAndItsOutputReachesTheNextAttempt(t *testing.T) {
	s := serve(t, quick+checked)
	test := checkIs(`[ $ANDON_ATTEMPT = 2 ] || { echo "ran 9 tests with $SHOP_KEY"; echo "FAIL: TestTotal" >&2; exit 3; }`)
	for _, c := range []struct {
		profile, finish string
		status          task.Status
		outcome         task.Outcome
	}{
		{"checked", completes, task.Done, task.Completed},
		{"checked", "andon worker request-review --summary ok; exit 1", task.Review, task.ReviewRequested},
		{"script", "echo ok", task.Done, task.Completed},
	} {
		id := s.card(c.profile, test+c.finish)
		show := s.settled(id, c.status, task.CheckFailed, c.outcome)
		if *show.Runs[0].Error != "the check failed: exit 3: FAIL: TestTotal" || *show.LatestSummary != "ok" {
			t.Errorf("got:\n%s", s.andon("show", id))
		}
		context := s.andon("context", id, "--run", "2")
		wantIn(t, context, "Attempt 1: check_failed", "    ran 9 tests with", "    FAIL: TestTotal")
		wantNotIn(t, context+s.andon("log", id, "--run", "1"), "sk-0123456789")
	}
	wantIn(t, *s.settled(s.card("broken", "true"), task.Blocked, task.CheckFailed, task.CheckFailed).Task.BlockReason, "could not start", "no-such-check")
}

func TestOnlyAClaimOfSuccessIsChecked(t *testing.T) {
	s := serve(t, quickWith("failure_limit: 1", "exit_grace_seconds: 0.1")+checked)
	test := checkIs("touch ~/ran")
	s.settled(s.card("checked", test+"andon worker block --reason why"), task.Blocked, task.RunBlocked)
	s.settled(s.card("checked", test), task.Blocked, task.ProtocolViolation)
	s.settled(s.card("script", test+"exit 1"), task.Blocked, task.Crashed)
	if _, err := os.Stat(s.path("ran")); err == nil {
		t.Fatal("a check ran")
	}
	// The grace after a verdict ends the worker, and not the check.
	s.settled(s.card("checked", checkIs("sleep 0.3")+"andon worker complete --summary ok; sleep 600"), task.Done, task.Completed)
}

func TestACheckThatIsCutShortLetsNoSuccessStand(t *testing.T) {
	s := serve(t, quick+checked)
	hangs := func(name string) string {
		return checkIs("[ $ANDON_ATTEMPT = 2 ] && exit; echo $PPID > ~/"+name+"-keeper; echo $$ > ~/"+name+"; exec sleep 600") + completes
	}
	late := s.card("script", checkIs("sleep 600"), "--max-runtime", "2", "--max-retries", "1")
	reclaimed, orphaned := s.card("checked", hangs("reclaimed")), s.card("checked", hangs("orphaned"))
	checks := []int{s.pid("reclaimed"), s.pid("orphaned")}
	s.andon("reclaim", reclaimed)
	check(t, syscall.Kill(s.pid("orphaned-keeper"), syscall.SIGKILL))

	s.settled(reclaimed, task.Done, task.Reclaimed, task.Completed)
	s.settled(orphaned, task.Done, task.Interrupted, task.Completed)
	wantIn(t, *s.settled(late, task.Blocked, task.TimedOut).Task.BlockReason, "the check had not finished")
	if alive(checks[0]) || alive(checks[1]) {
		t.Error("a check is still there")
	}
}

func TestACheckRunsWithNoServer(t *testing.T) {
	s := serve(t, quickWith("failure_limit: 1")+checked)
	after := func(name string) string {
		return "andon worker complete --summary ok; echo $PPID > ~/" + name + "; " + until("away")
	}
	passes, fails := s.card("checked", checkIs("true")+after("a")), s.card("checked", checkIs("false")+after("b"))
	a, b := s.pid("a"), s.pid("b")
	s.kill().touch("away")
	eventually(t, "both keepers have ended", func() bool { return !alive(a) && !alive(b) })
	s.start().settled(passes, task.Done, task.Completed)
	s.settled(fails, task.Blocked, task.CheckFailed)
}

func TestOnlyApprovalLetsAReviewedCardsChildStart(t *testing.T) {
	s := serve(t, quick)
	id := s.card("agent", `andon worker request-review --summary "draft $ANDON_ATTEMPT" --metadata '{"pages": 2}'`)
	child := s.card("shell", "true", "--parent", id)
	s.settled(id, task.Review, task.ReviewRequested)
	wantIn(t, s.andon("attention"), "draft 1", id)
	s.refused("review", "unblock", id)

	s.andon("request-changes", id, "Shorter, please")
	s.settled(id, task.Review, task.ReviewRequested, task.ReviewRequested)
	wantIn(t, s.andon("context", id, "--run", "2"), "Shorter, please", "draft 1")
	s.settled(child, task.Todo)

	s.andon("complete", id)
	s.settled(child, task.Done, task.Completed)
	wantIn(t, s.andon("context", child), "Summary: draft 2", `{"pages":2}`)
	s.refused("done", "request-changes", id, "Too late")
}
