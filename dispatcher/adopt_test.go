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
	"andon/store"
)

// orphan is the open run of an at_most_once card, as a killed server left it.
type orphan struct {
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

func newOrphan(t *testing.T) *orphan {
	t.Helper()
	home, policy := config.Home(t.TempDir()), task.DefaultPolicy()
	policy.Profiles, policy.InputsFolder = map[string]task.Profile{"shell": {Completion: task.ByExit}}, t.TempDir()
	s, err := store.Open(t.Context(), home.Database(), policy)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	_, err = s.Tasks.Create(t.Context(), "ada", task.Draft{Settings: task.Settings{Title: "Pay", Assignee: "shell", AtMostOnce: true}})
	check(t, err)
	claims, err := s.Runs.Claim(t.Context())
	check(t, err)
	run := claims.Runs[0].Run
	return &orphan{Dispatcher: New(s, home, nil), t: t, run: run, dir: home.RunDir(run)}
}

func (o *orphan) launched() {
	o.t.Helper()
	check(o.t, o.dir.Create(rundir.Spec{}, "", ""))
	check(o.t, o.dir.SyncLock())
}

func (o *orphan) wantEnd(outcome task.Outcome, status task.Status) task.Run {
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
		before func(*orphan)
		want   task.Status
	}{
		"just claimed":       {func(*orphan) {}, task.Ready},
		"its files are made": {func(o *orphan) { check(o.t, o.dir.Create(rundir.Spec{}, "", "")) }, task.Ready},
		"its lock is made":   {(*orphan).launched, task.Blocked},
		"its folder is lost": {func(o *orphan) { o.run.WorkerPID = 1 }, task.Blocked},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOrphan(t)
			c.before(o)
			o.adopt(t.Context(), o.run)
			o.wantEnd(task.Interrupted, c.want)
		})
	}
}

func TestARunsChangesOutliveAKillJustBeforeItsClose(t *testing.T) {
	o, changes := newOrphan(t), task.Changes{Worktree: "/srv/shop", Base: "abc", Commit: "def", Files: 2}
	o.launched()
	check(t, o.dir.WriteExit(success))
	check(t, o.dir.Retire(&changes))
	o.adopt(t.Context(), o.run)
	if got := o.wantEnd(task.Completed, task.Done).Changes; got == nil || *got != changes {
		t.Errorf("its changes are %+v", got)
	}
}

func TestAResultThatCannotBeReadYetIsNotLost(t *testing.T) {
	o := newOrphan(t)
	o.launched()
	record := filepath.Join(string(o.dir), "exit.json")
	check(t, os.Symlink(record, record)) // a loop, which not even root can read

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	var adopting sync.WaitGroup
	defer adopting.Wait()
	defer cancel()
	adopting.Go(func() { o.adopt(ctx, o.run) })
	for !strings.HasPrefix(o.DispatcherStatus().Trouble, "reading a run's result keeps failing") {
		select {
		case <-ctx.Done():
			t.Fatal("the trouble never showed")
		case <-time.After(time.Millisecond):
		}
	}
	check(t, o.dir.WriteExit(success))
	adopting.Wait()
	o.wantEnd(task.Completed, task.Done)
}
