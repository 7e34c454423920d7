package keeper

import (
	"os/exec"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"andon/internal/proc"
	"andon/internal/rundir"
	"andon/internal/task"
)

func TestASessionIsTheRunsOnlyIfItsIDCannotHaveBeenReused(t *testing.T) {
	const session = 1 << 30 // No real process has this pid, or those after it.
	pulse := time.Now().Add(-time.Hour)
	early := proc.Process{PID: session + 1, Session: session, Started: pulse.Add(-time.Minute)}
	late := proc.Process{PID: session + 2, Session: session, Started: pulse.Add(time.Minute)}
	leader := proc.Process{PID: session, Session: session, Started: pulse}
	stranger := proc.Process{PID: session + 3, Session: 1, Started: early.Started}

	for name, c := range map[string]struct {
		system    string
		all, want []proc.Process
	}{
		"one is older":    {proc.SystemID(), []proc.Process{early, late, stranger}, []proc.Process{early, late}},
		"all are younger": {proc.SystemID(), []proc.Process{late, stranger}, nil},
		"a new leader":    {proc.SystemID(), []proc.Process{leader, late}, nil},
		"after a reboot":  {"another boot", []proc.Process{early, late}, nil},
	} {
		keeper := rundir.KeeperState{Session: session, System: c.system, Pulse: pulse}
		if got := sessionOf(keeper, proc.Marked("NO=match"), c.all); !slices.Equal(got, c.want) {
			t.Errorf("%s: the members are %v", name, got)
		}
	}
}

func TestAKeeperThatIsJustEndingDoesNotBelongToAnotherBoard(t *testing.T) {
	const marker, dir = "just-ending", rundir.Dir("/board/runs/t_1-1")
	for range 200 {
		// This stands in for a keeper. It ends at some point during the searches.
		keeper := exec.Command("sleep", "0.005")
		keeper.Env = identity(dir, marker)
		check(t, keeper.Start())
		var ended atomic.Bool
		go func() {
			_ = keeper.Wait()
			ended.Store(true)
		}()
		for !ended.Load() {
			if OrphansOf(dir, marker).BelongToAnotherBoard() {
				t.Fatal("the board's own keeper was taken for another's")
			}
		}
	}
}

func TestAKeeperInAnotherFolderBelongsToAnotherBoard(t *testing.T) {
	r := newRun(t, hang)
	r.startUntilReady()
	wantEqual(t, "the answer in its own folder", OrphansOf(r.dir, r.marker).BelongToAnotherBoard(), false)
	elsewhere := rundir.Dir(t.TempDir())
	wantEqual(t, "the answer in a copy", OrphansOf(elsewhere, r.marker).BelongToAnotherBoard(), true)
	check(t, elsewhere.WriteExit(task.Exit{Ending: task.Exited}))
	wantEqual(t, "the answer once the run is over", OrphansOf(elsewhere, r.marker).BelongToAnotherBoard(), false)
}
