package tools

import (
	"context"
	"os"
	"time"

	"andon/internal/rundir"
	"andon/internal/wait"
)

// promptReply is how long a call may take before the worker counts as waiting for the server.
// Without it, a worker that called a tool in a tight loop would never reach its max_runtime.
const promptReply = 100 * time.Millisecond

// reportWaiting tells the run's keeper that the worker is waiting for the server, until ctx ends.
// The keeper does not count that time as the worker's.
func reportWaiting(ctx context.Context) {
	if wait.Sleep(ctx, promptReply) != nil {
		return
	}
	// The lock is taken afresh from time to time, in case the run's folder was deleted and has been put back.
	var held *os.File
	for ctx.Err() == nil {
		// This fails on a machine that cannot see the run's folder, and the time then counts.
		lock, _ := rundir.HoldWaitLock(os.Getenv("ANDON_WAIT_LOCK"))
		held.Close()
		held = lock
		_ = wait.Sleep(ctx, time.Second)
	}
	held.Close()
}
