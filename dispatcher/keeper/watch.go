package keeper

import (
	"slices"
	"syscall"
	"time"

	"andon/internal/rundir"
	"andon/internal/task"
)

// shutdownLag is how much earlier than the keeper a worker may get its signal when the machine shuts down.
const shutdownLag = 250 * time.Millisecond

// watch returns when a process has exited or must be stopped. Its limits are measured on the worker's clock,
// and max_runtime covers the worker and the check together.
func (k *keeper) watch(pid int, stopAfterVerdict bool) task.Ending {
	var inGrace bool
	var graceEnd time.Duration
	for !k.processes.hasEnded(pid) {
		switch now := k.clock.now(); {
		case k.spec.MaxRuntime > 0 && now >= k.spec.MaxRuntime:
			return task.OutOfTime
		case inGrace && now >= graceEnd:
			return task.Stopped
		}
		select {
		case <-k.processes.sigchld:
		case <-k.ticks:
		case <-k.terminate:
			return task.KeeperLost
		case order := <-k.folder.orders:
			if order == rundir.OrderStop {
				k.stopOrdered = true
				return task.Stopped
			}
			if order == rundir.OrderVerdict && stopAfterVerdict && !inGrace {
				k.verdict()
				// The clock is up to a tick behind, which must not shorten the grace.
				inGrace, graceEnd = true, k.clock.now()+tick+k.spec.ExitGrace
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
