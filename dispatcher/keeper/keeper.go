// Package keeper is the process that supervises one worker. It is the worker's parent and outlives the server.
// It ends only after every process of its run has ended and the exit record is written.
package keeper

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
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
	stopCommandTimeout = 30 * time.Second
	// shutdownLag is how much earlier than the keeper a worker may get its signal when the machine shuts down.
	shutdownLag = 250 * time.Millisecond
	// settleTime is how long a child such as tee gets to pass on the worker's last output and exit by itself.
	settleTime = 250 * time.Millisecond
)

type keeper struct {
	dir       rundir.Dir
	spec      rundir.Spec
	processes *processTree

	orders      <-chan rundir.Order
	terminate   chan os.Signal   // terminate receives the signals that tell the keeper itself to end.
	maxRuntime  <-chan time.Time // maxRuntime is one timer for the worker and the check together.
	stopOrdered bool
}

// Main is the main function of a keeper process that [Start] has launched.
func Main(dir rundir.Dir) error {
	// The worker must not inherit these. The lock is never wrapped in an os.File, which a finalizer could close.
	for _, fd := range []int{lockFD, ordersFD, pidFD} {
		if _, err := unix.FcntlInt(uintptr(fd), unix.F_SETFD, unix.FD_CLOEXEC); err != nil {
			return fmt.Errorf("only the server can start a keeper: %w", err)
		}
	}
	k := &keeper{dir: dir, terminate: make(chan os.Signal, 1), orders: readOrders(os.NewFile(ordersFD, "orders"))}
	signal.Notify(k.terminate, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)

	exit, err := k.run(os.NewFile(pidFD, "pid"))
	if err != nil {
		exit = task.Exit{Ending: task.NotStarted, ErrorLine: k.spec.Secrets.Mask(dir.ShortenPaths(err.Error()))}
	}
	exit.At = time.Now()
	exit.Workspace = k.spec.Workspace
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

// run runs the worker, and then the check if one is needed. An error means that the worker never started.
func (k *keeper) run(pidPipe *os.File) (task.Exit, error) {
	defer pidPipe.Close()
	spec, err := k.dir.Spec()
	if err != nil {
		return task.Exit{}, err
	}
	k.spec = spec
	if err := proc.AdoptOrphans(); err != nil {
		return task.Exit{}, err
	}
	k.processes = newProcessTree(spec.Workspace, spec.Env)
	log := k.dir.LogWriter()
	defer log.Close()
	if spec.MaxRuntime > 0 {
		k.maxRuntime = time.After(spec.MaxRuntime)
	}

	exit, err := k.runWorker(log, pidPipe)
	if err != nil {
		return task.Exit{}, err
	}
	if k.needsCheck(exit) {
		k.runCheck(log, &exit)
	}
	return exit, nil
}

// runWorker starts the worker, and returns when it and all of its descendants have ended.
func (k *keeper) runWorker(log *rundir.LogWriter, pidPipe *os.File) (task.Exit, error) {
	out, err := captureOutput(log, k.spec.Secrets)
	if err != nil {
		return task.Exit{}, err
	}
	stdout := out.writeEnd
	var events *transcript
	if k.spec.Agent != "" {
		events, err = startTranscript(k.dir, k.spec, log)
		if err != nil {
			return task.Exit{}, err
		}
		stdout = events.writeEnd
	}
	pid, err := k.processes.start(k.spec.Command, k.spec.Stdin, stdout, out.writeEnd)
	if err != nil {
		return task.Exit{}, err
	}
	_, _ = fmt.Fprintln(pidPipe, pid) // This fails if the server has stopped, which does not matter.

	exit := task.Exit{PID: pid}
	exit.Ending = k.watch(pid, true)
	if exit.Ending == task.Exited {
		k.processes.await(settleTime, k.processes.isEmpty)
	}
	// The tail is taken now, because what a worker prints while it is being stopped is not its result or its error.
	tail, _ := out.tailSoFar()
	stopErr := k.stop(pid)
	out.finish()
	if stopErr != nil {
		_, _ = fmt.Fprintf(log, "\n[andon: %v]\n", stopErr)
	}

	if status := k.processes.statuses[pid]; status.Signaled() {
		exit.Signal = unix.SignalName(status.Signal())
	} else {
		exit.Code = new(status.ExitStatus())
	}
	exit.LastLine = logscan.LastLine(tail)
	if exit.Ending != task.Exited || !k.succeeded(pid) {
		failure := logscan.Find(k.dir.ShortenPaths(tail), k.spec.Workspace)
		exit.ErrorLine, exit.Fingerprint, exit.Vague = failure.Error, failure.Fingerprint, failure.Vague
	}
	if events != nil {
		events.finish(&exit, k.spec.Secrets)
	}
	return exit, nil
}

// watch returns when a process has exited or must be stopped. Its timers use the monotonic clock.
func (k *keeper) watch(pid int, stopAfterVerdict bool) task.Ending {
	var exitGrace <-chan time.Time
	for !k.processes.hasEnded(pid) {
		select {
		case <-k.processes.sigchld:
		case <-k.terminate:
			return task.KeeperLost
		case <-k.maxRuntime:
			return task.OutOfTime
		case <-exitGrace:
			return task.Stopped
		case order := <-k.orders:
			if order == rundir.OrderStop {
				k.stopOrdered = true
				return task.Stopped
			}
			if order == rundir.OrderVerdict && stopAfterVerdict && exitGrace == nil {
				exitGrace = time.After(k.spec.ExitGrace)
			}
		}
	}
	// If the keeper is signalled too, the machine is shutting down and the worker is not at fault.
	if looksLikeShutdown(k.processes.statuses[pid]) {
		select {
		case <-k.terminate:
			return task.KeeperLost
		case <-time.After(shutdownLag):
		}
	}
	return task.Exited
}

var shutdownSignals = []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL, syscall.SIGHUP, syscall.SIGINT}

// looksLikeShutdown reports whether a process died of a signal that a shutdown sends.
// A shell whose child died of a signal exits with 128 plus the signal's number, which counts too.
func looksLikeShutdown(status syscall.WaitStatus) bool {
	if status.Signaled() {
		return slices.Contains(shutdownSignals, status.Signal())
	}
	return slices.Contains(shutdownSignals, syscall.Signal(status.ExitStatus()-128))
}

// succeeded reports whether a worker that has ended finished its work and exited with 0.
func (k *keeper) succeeded(worker int) bool {
	// Exit code 0 alone does not prove that the work finished: srun exits with 0 when its node is lost.
	finished := k.spec.Completion == task.CompleteByExit || k.dir.Verdict() != ""
	return finished && k.processes.statuses[worker] == 0
}

// stop ends every remaining process of the run. It returns the error of the stop_command, if that fails.
func (k *keeper) stop(worker int) error {
	if k.processes.isEmpty() && k.succeeded(worker) {
		return nil
	}
	// The worker may have left work that no signal can reach, such as a job on a cluster.
	var err error
	if len(k.spec.StopCommand) > 0 {
		err = k.processes.run(k.spec.StopCommand, stopCommandTimeout)
	}
	k.processes.terminateAll(k.spec.KillGrace)
	if err != nil {
		return fmt.Errorf("stop_command: %w", err)
	}
	return nil
}
