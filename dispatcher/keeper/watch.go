package keeper

import (
	"context"
	"slices"
	"syscall"
	"time"

	"andon/internal/task"
	"andon/internal/wait"
)

// shutdownLag is how much earlier than the keeper a worker may get its signal when the machine shuts down.
const shutdownLag = 250 * time.Millisecond

// watch returns when a process has exited or must be stopped. A worker must also stop soon after its verdict.
func (k *keeper) watch(ctx context.Context, pid int, stopAfterVerdict bool) task.Ending {
	var graceEnd time.Duration
	var graceTicks <-chan time.Time
	for !k.processes.hasEnded(pid) {
		select {
		case <-k.processes.sigchld:
		case <-ctx.Done():
			return interruptedBy(ctx)
		case <-k.verdictGiven:
			if stopAfterVerdict && graceTicks == nil {
				k.verdict()
				// The clock is up to a tick behind, which must not shorten the grace.
				graceEnd, graceTicks = k.clock.now()+tick+k.spec.ExitGrace, time.Tick(tick)
			}
		case <-graceTicks:
			if k.clock.now() >= graceEnd {
				return task.Stopped
			}
		}
	}
	// If the keeper is signalled too, the machine is shutting down and the worker is not at fault.
	if looksLikeShutdown(k.processes.statuses[pid]) {
		_ = wait.Sleep(ctx, shutdownLag)
		if interruptedBy(ctx) == task.KeeperLost {
			return task.KeeperLost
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
