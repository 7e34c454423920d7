package keeper

import (
	"testing"

	"andon/internal/rundir"
	"andon/internal/task"
)

func TestTheResultOfTheCheckIsRecorded(t *testing.T) {
	for name, c := range map[string]struct {
		command []string
		want    task.CheckResult
	}{
		"it passes": {shell("echo ok"), task.CheckResult{Passed: true}},
		"it fails": {
			shell(`echo "3 tests"; echo "error: wrong total"; exit 2`),
			task.CheckResult{Error: "exit 2: error: wrong total", Output: "3 tests\nerror: wrong total"},
		},
		"it fails silently": {shell("exit 1"), task.CheckResult{Error: "exit 1: sh printed nothing"}},
		"it is killed":      {shell("kill -KILL $$"), task.CheckResult{Error: "killed by SIGKILL: sh printed nothing"}},
		"it is not found": {
			[]string{"no-such-check"},
			task.CheckResult{Error: `it could not start: the program "no-such-check" is not on PATH`},
		},
		"it leaves a process behind": {shell("sleep 600 &"), task.CheckResult{Passed: true}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRun(t, "echo built")
			r.spec.Check = c.command
			r.spec.KillGrace = soon
			exit := r.runToEnd()

			wantEnding(t, exit, "exited, code 0")
			wantEqual(t, "the worker's last line", exit.LastLine, "built")
			wantContains(t, "the log", r.log(), "built\n\n[andon: running the check: "+c.command[0])
			wantContains(t, "the log", r.log(), "]\n"+c.want.Output)
			if exit.Check == nil {
				t.Fatal("the check has no result")
			}
			wantEqual(t, "the result", *exit.Check, c.want)
		})
	}
}

func TestTheCheckRunsOnlyAfterAClaimOfSuccess(t *testing.T) {
	for name, c := range map[string]struct {
		script     string
		completion task.Completion
		verdict    task.Outcome
		want       bool
	}{
		"exit 0":                  {"exit 0", task.CompleteByExit, "", true},
		"exit 1":                  {"exit 1", task.CompleteByExit, "", false},
		"exit 0 with no verdict":  {"exit 0", task.CompleteByTools, "", false},
		"exit 1 after completing": {"exit 1", task.CompleteByTools, task.Completed, true},
		"exit 0 after blocking":   {"exit 0", task.CompleteByExit, task.RunBlocked, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRun(t, c.script)
			r.spec.Completion = c.completion
			r.spec.Check = shell("exit 0")
			check(t, r.dir.MarkVerdict(task.Run{Verdict: c.verdict}))
			wantEqual(t, "whether the check ran", r.runToEnd().Check != nil, c.want)
		})
	}
}

func TestTheCheckRunsAfterTheGraceButNotAfterAStopOrder(t *testing.T) {
	for order, want := range map[rundir.Order]bool{rundir.OrderVerdict: true, rundir.OrderStop: false} {
		r := newRun(t, hang)
		r.spec.Check = shell("exit 0")
		r.spec.ExitGrace = soon
		r.startUntilReady()
		check(t, r.dir.MarkVerdict(task.Run{Verdict: task.Completed}))
		check(t, r.dir.SendOrder(order))
		wantEqual(t, "whether the check ran after order "+string(order), r.awaitExit().Check != nil, want)
	}
}

func TestACheckThatIsStoppedHasNoResult(t *testing.T) {
	r := newRun(t, "exit 0")
	r.spec.Check = shell(hang)
	r.startUntilReady()
	check(t, r.dir.SendOrder(rundir.OrderStop))
	exit := r.awaitExit()

	wantEnding(t, exit, "stopped, code 0")
	wantEqual(t, "the error line", exit.ErrorLine, "the check had not finished")
	wantEqual(t, "the result", exit.Check, nil)
}
