package keeper

import (
	"context"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"andon/internal/logscan"
	"andon/internal/task"
)

// settleTime is how long a child such as tee gets to pass on the worker's last output and exit by itself.
const settleTime = 250 * time.Millisecond

// runWorker starts the worker, and returns when it and all of its descendants have ended.
func (k *keeper) runWorker(ctx context.Context, pidPipe *os.File) (task.Exit, error) {
	if k.spec.NoWorker {
		return task.Exit{Ending: task.Exited, Code: new(0)}, nil
	}
	if k.spec.AgentLaunch != nil {
		return k.runAgent(ctx, pidPipe)
	}
	return k.runProcess(ctx, pidPipe, nil, func(exit task.Exit) error { return k.stop(exit.PID) })
}

// runProcess runs the spec's command once. If stdout is nil, that goes to the log as stderr does.
// Once the process has exited or must be stopped, it calls stop, which must end all of the run's processes.
func (k *keeper) runProcess(
	ctx context.Context, pidPipe, stdout *os.File, stop func(task.Exit) error,
) (task.Exit, error) {
	out, err := captureOutput(k.folder.log, k.spec.Secrets)
	if err != nil {
		return task.Exit{}, err
	}
	if stdout == nil {
		stdout = out.writeEnd
	}
	pid, err := k.processes.start(k.workerCommand(), k.spec.Stdin, stdout, out.writeEnd)
	if err != nil {
		return task.Exit{}, err
	}
	_, _ = fmt.Fprintln(pidPipe, pid) // This fails if the server has stopped, which does not matter.

	exit := task.Exit{PID: pid}
	exit.Ending = k.watch(ctx, pid, true)
	if exit.Ending == task.Exited {
		k.processes.await(settleTime, k.processes.isEmpty)
	}
	// The tail is taken now, because what a worker prints while it is being stopped is not its result or its error.
	tail, _ := out.tailSoFar()
	exit.Warning = k.spec.Secrets.Mask(k.describeUnfinishedWork(exit.Ending))
	stopErr := stop(exit)
	out.finish()
	if exit.Warning != "" {
		k.note(exit.Warning)
	}
	if stopErr != nil {
		k.note(stopErr.Error())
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
	return exit, nil
}
