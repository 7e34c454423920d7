package e2e

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"andon/cli/client"
	"andon/internal/health"
	"andon/internal/proc"
	"andon/internal/task"
	"andon/internal/wire"
)

// victim is a run that is under way.
type victim struct {
	attempt
	marker    string
	keeperPID int
}

// disturb does up to two random things to one run, or to the server.
func (tt *torture) disturb(rng *rand.Rand) {
	v, found := tt.pickVictim(rng)
	if !found {
		return
	}
	faults := []func(victim){
		tt.killKeeper, tt.killKeeper, tt.killWorker, tt.pauseKeeper, tt.deleteFolder, tt.pauseServer,
	}
	for range rng.IntN(3) {
		faults[rng.IntN(len(faults))](v)
	}
}

func (tt *torture) pickVictim(rng *rand.Rand) (victim, bool) {
	lines, order := tt.readLedger()
	// An attempt that is under way has written exactly three words: "start", its run marker and its keeper's pid.
	recent := order[max(0, len(order)-12):]
	live := slices.DeleteFunc(recent, func(a attempt) bool { return len(lines[a]) != 3 || tt.killed[a] })
	if len(live) == 0 {
		return victim{}, false
	}
	a := live[rng.IntN(len(live))]
	return victim{attempt: a, marker: lines[a][1], keeperPID: must(strconv.Atoi(lines[a][2]))(tt.t)}, true
}

// signalKeeper reports whether the keeper was still there to be signalled.
func (tt *torture) signalKeeper(v victim, signal syscall.Signal) bool {
	keepers := must(proc.Find(proc.Where(func(p proc.Process) bool {
		return p.PID == v.keeperPID && p.HasVariable("ANDON_KEEPER_MARKER="+v.marker)
	})))(tt.t)
	for _, keeper := range keepers {
		keeper.Signal(signal)
	}
	return len(keepers) > 0
}

func (tt *torture) killKeeper(v victim) {
	if tt.signalKeeper(v, syscall.SIGKILL) {
		tt.killed[v.attempt] = true
		tt.keepersKilled++
	}
}

// pauseKeeper leaves it to the server to continue the keeper.
func (tt *torture) pauseKeeper(v victim) {
	if tt.signalKeeper(v, syscall.SIGSTOP) {
		tt.keeperPauses++
	}
}

func (tt *torture) killWorker(v victim) {
	tt.killed[v.attempt] = true
	noError(tt.t, proc.EndMarked(context.Background(), "ANDON_RUN_MARKER="+v.marker, 0))
	tt.workersKilled++
}

func (tt *torture) deleteFolder(v victim) {
	pattern := filepath.Join(tt.home.Runs(), string(v.card)+"-*", v.marker+".lock")
	for _, lock := range must(filepath.Glob(pattern))(tt.t) {
		_ = os.RemoveAll(filepath.Dir(lock)) // This fails if the keeper puts a file back half way through.
		tt.foldersDeleted++
	}
}

func (tt *torture) pauseServer(victim) {
	noError(tt.t, tt.cmd.Process.Signal(syscall.SIGSTOP))
	time.Sleep(600 * time.Millisecond)
	noError(tt.t, tt.cmd.Process.Signal(syscall.SIGCONT))
	time.Sleep(100 * time.Millisecond)
	tt.serverPauses++
}

// longOutage keeps the server down for longer than any card may run, while a worker is sure to be waiting for it.
func (tt *torture) longOutage() {
	script := "echo > ~/$ANDON_TASK; " + shellWaitFor("$ANDON_TASK.go") + "andon worker complete --summary ok"
	id := tt.createCard("script", script, "--priority", "100", "--max-runtime", tortureMaxRuntime.String())
	tt.waitForLine(id)
	tt.kill()
	tt.touch(id + ".go")
	time.Sleep(tortureMaxRuntime + time.Second)
	tt.start()
	tt.waitForCard(id, task.Done, task.Completed)
	tt.andon("archive", id)
}

// killStuckRuns does what a person would: it presses the button of each stuck run.
func (tt *torture) killStuckRuns(*rand.Rand) error {
	ctx := context.Background()
	page, err := client.Get[wire.Page[wire.Item]](ctx, tt.api, "/attention?limit=10")
	for _, item := range page.Items {
		if item.Type != health.Stuck {
			continue
		}
		// The run may have closed since it was listed.
		if _, err := client.Post[wire.Task](ctx, tt.api, "/tasks/"+item.Key+"/kill", nil); err == nil {
			tt.stuckRunsKilled[item.Key+item.Title] = true
		}
	}
	return err
}
