// Package keeper is the process that supervises one worker. It is the worker's parent and outlives the server.
// It ends only after every process of its run has ended and the exit record is written.
package keeper

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"andon/internal/proc"
	"andon/internal/rundir"
	"andon/internal/task"
)

type keeper struct {
	dir       rundir.Dir
	folder    *folder
	spec      rundir.Spec
	processes *processTree
	sandbox   confinement
	// interrupt ends the context of the run.
	interrupt context.CancelCauseFunc

	clock workerClock
	ticks chan struct{} // ticks receives a value after the clock has advanced.
	// verdictGiven receives a value when the server reports the worker's verdict.
	verdictGiven chan struct{}
	stopOrdered  atomic.Bool
	// knownVerdict is the worker's verdict once the keeper has read it, in case its file is deleted afterwards.
	knownVerdict task.Outcome
}

// Main is the main function of a keeper process that [Start] has launched.
func Main(dir rundir.Dir) error {
	// A sandbox dies with the thread that has started it, and this one lasts as long as the process.
	runtime.LockOSThread()
	// The worker must not inherit these.
	for _, fd := range []int{lockFD, ordersFD, pidFD} {
		if _, err := unix.FcntlInt(uintptr(fd), unix.F_SETFD, unix.FD_CLOEXEC); err != nil {
			return fmt.Errorf("only the server can start a keeper: %w", err)
		}
	}
	k := &keeper{
		dir:          dir,
		folder:       newFolder(dir, os.NewFile(lockFD, "lock"), os.NewFile(ordersFD, "orders")),
		sandbox:      confinement{gitFolders: map[string][]string{}},
		ticks:        make(chan struct{}, 1),
		verdictGiven: make(chan struct{}, 1),
	}
	terminate := notifyOfTermination()
	k.clock.lastTick = time.Now()
	go k.keepTime()

	exit := k.run(terminate, os.NewFile(pidFD, "pid"))
	exit = k.reportSandboxFailure(exit)
	k.sandbox.setMirrors(nil)
	exit.At = time.Now()
	exit.Workspace = k.spec.Workspace
	err := k.folder.writeExit(exit)
	return errors.Join(err, k.folder.release())
}

// keepTime does the keeper's regular work, for as long as the process lives.
func (k *keeper) keepTime() {
	lastSearch := time.Now()
	for now := range time.Tick(tick) {
		k.folder.maintain()
		k.sandbox.syncMirrors()
		k.clock.advance(time.Now(), k.dir.WorkerIsWaiting())
		if now.Sub(lastSearch) >= maxTickDelay {
			continuePausedTools()
			lastSearch = now
		}
		select {
		case k.ticks <- struct{}{}:
		default:
		}
	}
}

// ownProgram is the name of the processes through which a worker calls its tools: `andon mcp` and `andon worker`.
const ownProgram = "andon"

// continuePausedTools continues those of Andon's own processes in the run that a signal has paused,
// because the worker would wait for them until it timed out.
func continuePausedTools() {
	for _, p := range proc.PausedDescendants() {
		if p.Name == ownProgram {
			p.Signal(syscall.SIGCONT)
		}
	}
}

// note adds a line of Andon's own to the log.
func (k *keeper) note(message string) {
	_, _ = fmt.Fprintf(k.folder.log, "\n[andon: %s]\n", k.spec.Secrets.Mask(message))
}

// verdict returns the worker's verdict, or "" if it has given none.
func (k *keeper) verdict() task.Outcome {
	if k.knownVerdict == "" {
		k.knownVerdict = k.dir.Verdict()
	}
	return k.knownVerdict
}

// run does all of a run: a landing, or else the worktree, the worker and the check, as far as it has those.
func (k *keeper) run(terminate <-chan os.Signal, pidPipe *os.File) task.Exit {
	defer pidPipe.Close()
	if err := k.prepare(); err != nil {
		// The fault is in Andon's own files, so the card is not charged.
		return task.Exit{Ending: task.NeverLaunched, ErrorLine: k.describe(err)}
	}
	defer unix.Close(processLockFD)
	ctx := k.enforceLimits(terminate)
	if k.spec.WhyUnconfined != "" {
		k.note("running without the sandbox, as " + k.spec.WhyUnconfined)
	}

	if k.stage() == task.StageLand {
		return k.land(ctx)
	}
	if exit, ready := k.prepareWorktree(ctx); !ready {
		return exit
	}
	exit, err := k.runWorker(ctx, pidPipe)
	if err != nil {
		return task.Exit{Ending: task.NotStarted, ErrorLine: k.describe(err)}
	}
	if k.needsCheck(exit) {
		k.checkWork(ctx, &exit)
	}
	return exit
}

func (k *keeper) describe(err error) string {
	return k.spec.Secrets.Mask(k.dir.ShortenPaths(err.Error()))
}

func (k *keeper) prepare() error {
	var err error
	k.spec, err = k.folder.readSpec()
	if err != nil {
		return err
	}
	if err := proc.AdoptOrphans(); err != nil {
		return err
	}
	k.processes = newProcessTree(k.folder.setProblem)
	return shareProcessLock(k.dir, os.Getenv(keeperMarkerVariable))
}

// shareProcessLock opens the lock that every process of the run inherits. The server can then tell whether any of them
// is alive, even if this keeper is killed and the process has changed its title and its session.
func shareProcessLock(dir rundir.Dir, marker string) error {
	lock, err := dir.LockForProcesses(marker)
	if err != nil {
		return err
	}
	defer lock.Close()
	return unix.Dup2(int(lock.Fd()), processLockFD)
}
