package dispatcher

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"andon/internal/config"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/internal/wait"
	"andon/store"
)

// openRun is the open run of an at_most_once card, as a killed server left it.
type openRun struct {
	*Dispatcher
	t   *testing.T
	run task.Run
	dir rundir.Dir
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newOpenRun(t *testing.T) *openRun {
	t.Helper()
	home := config.Home(t.TempDir())
	policy := task.DefaultPolicy()
	policy.Profiles = map[string]task.Profile{"shell": {Completion: task.CompleteByExit}}
	policy.InputsFolder = t.TempDir()
	s, err := store.Open(t.Context(), home.Database(), policy)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	settings := task.Settings{Title: "Pay", Assignee: "shell", AtMostOnce: true}
	_, err = s.Tasks.Create(t.Context(), "ada", task.Draft{Settings: settings})
	check(t, err)
	claims, err := s.Runs.Claim(t.Context())
	check(t, err)
	run := claims.Runs[0].Run
	return &openRun{Dispatcher: New(s, home, nil), t: t, run: run, dir: home.RunDir(run)}
}

func (o *openRun) markLaunched() {
	o.t.Helper()
	check(o.t, o.dir.Create(rundir.Spec{}, "", ""))
	check(o.t, o.dir.SyncLock())
}

func (o *openRun) wantEnd(outcome task.Outcome, status task.Status) task.Run {
	o.t.Helper()
	h, err := o.store.Tasks.History(o.t.Context(), o.run.TaskID)
	check(o.t, err)
	if h.Runs[0].Outcome != outcome || h.Status != status {
		o.t.Fatalf("the run is %q and its card %s, want %s and %s", h.Runs[0].Outcome, h.Status, outcome, status)
	}
	if _, err := o.dir.Spec(); !os.IsNotExist(err) {
		o.t.Errorf("its secrets are still there: %v", err)
	}
	return h.Runs[0]
}

var success = task.Exit{Ending: task.Exited, Code: new(0)}

func TestAnAtMostOnceCardRunsAgainOnlyIfNoWorkerCanHaveStarted(t *testing.T) {
	for name, c := range map[string]struct {
		before func(*openRun)
		want   task.Status
	}{
		"just claimed":       {func(*openRun) {}, task.Ready},
		"its files exist":    {func(o *openRun) { check(o.t, o.dir.Create(rundir.Spec{}, "", "")) }, task.Ready},
		"its lock exists":    {(*openRun).markLaunched, task.Blocked},
		"its folder is lost": {func(o *openRun) { o.run.WorkerPID = 1 }, task.Blocked},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOpenRun(t)
			c.before(o)
			o.adopt(t.Context(), o.run)
			o.wantEnd(task.Interrupted, c.want)
		})
	}
}

func TestARunsChangesOutliveAKillJustBeforeItsClose(t *testing.T) {
	o := newOpenRun(t)
	changes := task.WorktreeChanges{Worktree: "/srv/shop", Base: "abc", Commit: "def", Files: 2}
	o.markLaunched()
	check(t, o.dir.WriteExit(success))
	check(t, o.dir.Cleanup(task.Committed{WorktreeChanges: &changes}))
	o.adopt(t.Context(), o.run)
	if got := o.wantEnd(task.Completed, task.Done).Changes; got == nil || !got.Equal(&changes) {
		t.Errorf("its changes are %+v", got)
	}
}

func TestAResultThatCannotBeReadYetIsNotLost(t *testing.T) {
	o := newOpenRun(t)
	o.markLaunched()
	record := filepath.Join(string(o.dir), "exit.json")
	check(t, os.Symlink(record, record)) // Not even root can read a link to itself.

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	var adopting sync.WaitGroup
	defer adopting.Wait()
	defer cancel()
	adopting.Go(func() { o.adopt(ctx, o.run) })
	err := wait.Until(ctx, time.Millisecond, func() (bool, error) {
		return strings.HasPrefix(o.DispatcherStatus().StepError, "reading a run's result keeps failing"), nil
	})
	if err != nil {
		t.Fatal("the status never showed the failure")
	}
	check(t, o.dir.WriteExit(success))
	adopting.Wait()
	o.wantEnd(task.Completed, task.Done)
}

func TestARunThatSeemsNeverToHaveStartedStillWaitsForItsProcesses(t *testing.T) {
	// This is all that is left if the server, the keeper and the keeper's lock were lost just as the worker started.
	o := newOpenRun(t)
	check(t, o.dir.Create(rundir.Spec{}, "", ""))
	inherited, err := o.dir.LockForProcesses(o.run.Marker)
	check(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	var adopting sync.WaitGroup
	defer adopting.Wait()
	defer cancel()
	adopting.Go(func() { o.adopt(ctx, o.run) })
	var run task.Run
	check(t, wait.Until(ctx, time.Millisecond, func() (bool, error) {
		run, err = o.store.Runs.Get(ctx, o.run.ID)
		return run.Stuck() || !run.Open(), err
	}))
	if !run.Open() {
		t.Fatal("the run has closed while one of its processes lives")
	}
	check(t, inherited.Close())
	adopting.Wait()
	o.wantEnd(task.Interrupted, task.Ready)
}
