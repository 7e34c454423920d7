// Package keeper is the process that guards one worker. It is the worker's parent, outlives
// the server, and ends only after every process of its run has, and the exit record is written.
package keeper

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"andon/internal/logscan"
	"andon/internal/proc"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/internal/wait"
)

const (
	stopCommandLimit = 30 * time.Second
	// When a machine shuts down, the worker may get its signal a moment before the keeper does.
	shutdownLag = 250 * time.Millisecond
	// A helper such as tee gets this long to pass on the worker's last words and end by itself.
	settling = 250 * time.Millisecond
)

type keeper struct {
	dir    rundir.Dir
	spec   rundir.Spec
	family *family
	orders <-chan rundir.Order
	ending chan os.Signal

	outOfTime <-chan time.Time // the worker and the check share it
	ordered   bool             // to stop
}

// Main is the whole life of a keeper that [Start] has launched.
func Main(dir rundir.Dir) error {
	// The lock stays a bare descriptor, which no garbage collector will close.
	for _, fd := range []int{lockFD, ordersFD, reportFD} {
		if _, err := unix.FcntlInt(uintptr(fd), unix.F_SETFD, unix.FD_CLOEXEC); err != nil {
			return fmt.Errorf("only the server can start a keeper: %w", err)
		}
	}
	k := &keeper{dir: dir, ending: make(chan os.Signal, 1), orders: readOrders(os.NewFile(ordersFD, "orders"))}
	signal.Notify(k.ending, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)

	exit, err := k.guard(os.NewFile(reportFD, "report"))
	if err != nil {
		exit = task.Exit{Ending: task.NotStarted, ErrorLine: k.spec.Secrets.Mask(err.Error())}
	}
	exit.At, exit.Workspace = time.Now(), k.spec.Workspace
	err = writeExit(dir, exit)
	// Releasing the lock here saves the server from waiting for this process to be torn down.
	return errors.Join(err, unix.Close(lockFD))
}

// writeExit retries until the exit record is stored, for example on a full disk. Meanwhile the keeper still holds
// the lock, so the run stays open. It fails only if the run's folder has been deleted.
func writeExit(dir rundir.Dir, exit task.Exit) error {
	return wait.Until(context.Background(), wait.RetryInterval, func() (bool, error) {
		err := dir.WriteExit(exit)
		if os.IsNotExist(err) {
			return false, err
		}
		return err == nil, nil
	})
}

func readOrders(pipe *os.File) <-chan rundir.Order {
	orders := make(chan rundir.Order)
	go func() {
		var order [1]byte
		for {
			if _, err := pipe.Read(order[:]); err != nil {
				return
			}
			orders <- rundir.Order(order[0])
		}
	}()
	return orders
}

// guard runs the worker and all that it starts to their end. An error means that it never started.
func (k *keeper) guard(report *os.File) (exit task.Exit, err error) {
	defer report.Close()
	if k.spec, err = k.dir.Spec(); err != nil {
		return exit, err
	}
	if err := proc.AdoptOrphans(); err != nil {
		return exit, err
	}
	k.family = newFamily(k.spec.Workspace, k.spec.Env)
	log := k.dir.LogWriter()
	defer log.Close()
	if k.spec.MaxRuntime > 0 {
		k.outOfTime = time.After(k.spec.MaxRuntime)
	}
	if exit, err = k.work(log, report); err == nil && k.owesCheck(exit) {
		k.check(log, &exit)
	}
	return exit, err
}

func (k *keeper) work(log *rundir.LogWriter, report *os.File) (exit task.Exit, err error) {
	out, err := capture(log, k.spec.Secrets)
	if err != nil {
		return exit, err
	}
	stdout := out.pipe
	if k.spec.Agent != "" {
		t, err := transcribe(k.dir, k.spec, log)
		if err != nil {
			return exit, err
		}
		defer t.finish(&exit, k.spec.Secrets)
		stdout = t.pipe
	}
	if exit.PID, err = k.family.start(k.spec.Command, k.spec.Stdin, stdout, out.pipe); err != nil {
		return exit, err
	}
	_, _ = fmt.Fprintln(report, exit.PID) // the server may have gone

	if exit.Ending = k.watch(exit.PID, true); exit.Ending == task.Exited {
		k.family.await(settling, k.family.gone)
	}
	tail := out.soFar() // what is printed while being stopped is neither result nor error
	trouble := k.stop(exit.PID)
	out.finish()
	if trouble != nil {
		_, _ = fmt.Fprintf(log, "\n[andon: %v]\n", trouble)
	}

	if status := k.family.ended[exit.PID]; status.Signaled() {
		exit.Signal = unix.SignalName(status.Signal())
	} else {
		exit.Code = new(status.ExitStatus())
	}
	exit.LastLine = logscan.LastLine(tail)
	// A shell names its script in errors, and that path says nothing to a person.
	exit.ErrorLine = logscan.ErrorLine(strings.ReplaceAll(tail, string(k.dir)+"/", ""))
	return exit, nil
}

// watch returns when a process has exited or must be stopped. Its timers are monotonic.
func (k *keeper) watch(worker int, graceAfterVerdict bool) task.Ending {
	var graceOver <-chan time.Time
	for !k.family.hasEnded(worker) {
		select {
		case <-k.family.changed:
		case <-k.ending:
			return task.KeeperLost
		case <-k.outOfTime:
			return task.OutOfTime
		case <-graceOver:
			return task.Stopped
		case order := <-k.orders:
			if k.ordered = order == rundir.OrderStop; k.ordered {
				return task.Stopped
			} else if order == rundir.OrderVerdict && graceAfterVerdict && graceOver == nil {
				graceOver = time.After(k.spec.ExitGrace)
			}
		}
	}
	if endedFromOutside(k.family.ended[worker]) {
		select {
		case <-k.ending:
			return task.KeeperLost
		case <-time.After(shutdownLag):
		}
	}
	return task.Exited
}

// endedFromOutside reports a signal that a shutdown sends, or the exit code with which a shell passes it on.
func endedFromOutside(status syscall.WaitStatus) bool {
	signal := syscall.Signal(status.ExitStatus() - 128)
	if status.Signaled() {
		signal = status.Signal()
	}
	return slices.Contains([]syscall.Signal{syscall.SIGTERM, syscall.SIGKILL, syscall.SIGHUP, syscall.SIGINT}, signal)
}

// stop ends whatever is left of the run. Its error is that of the stop_command.
func (k *keeper) stop(worker int) error {
	// Exit 0 alone is no proof of an orderly end: srun gives it when its node is lost.
	finished := k.spec.Completion == task.ByExit || k.dir.Verdict() != ""
	if k.family.gone() && k.family.ended[worker] == 0 && finished {
		return nil
	}
	// After any other end, the worker may have left something where no signal reaches.
	var err error
	if len(k.spec.StopCommand) > 0 {
		if err = k.family.run(k.spec.StopCommand, stopCommandLimit); err != nil {
			err = fmt.Errorf("stop_command: %w", err)
		}
	}
	k.family.end(k.spec.KillGrace)
	return err
}
