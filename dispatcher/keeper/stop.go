package keeper

import (
	"fmt"
	"slices"
	"time"

	"andon/internal/proc"
	"andon/internal/task"
	"andon/internal/text"
)

const stopCommandTimeout = 30 * time.Second

// succeeded reports whether a worker that has ended finished its work and exited with 0.
func (k *keeper) succeeded(worker int) bool {
	// Exit code 0 alone does not prove that the work finished: srun exits with 0 when its node is lost.
	finished := k.spec.Completion == task.CompleteByExit || k.verdict() != ""
	return finished && k.processes.statuses[worker] == 0
}

// stop ends every remaining process of the run. It returns the error of the stop_command, if that fails.
func (k *keeper) stop(worker int) error {
	if len(k.processes.running()) == 0 && k.succeeded(worker) {
		k.processes.terminateAll(k.spec.KillGrace) // An empty sandbox may still be closing.
		return nil
	}
	// The worker may have left work that no signal can reach, such as a job on a cluster.
	var err error
	if len(k.spec.StopCommand) > 0 {
		k.folder.maintain() // The command may need a file that has just been deleted.
		// It runs outside the sandbox, because it needs the keys or the sockets of whatever it stops.
		unconfined := command{args: k.spec.StopCommand, dir: k.spec.Workspace, env: k.spec.Env}
		err = k.processes.run(unconfined, stopCommandTimeout)
	}
	k.interruptAgent(worker)
	k.processes.terminateAll(k.spec.KillGrace)
	if err != nil {
		return fmt.Errorf("stop_command: %w", err)
	}
	return nil
}

// describeUnfinishedWork warns of work that the keeper is about to stop, although nothing in the run's outcome will
// show that. It returns "" if there is none.
func (k *keeper) describeUnfinishedWork(ending task.Ending) string {
	switch {
	case ending == task.Exited:
		return k.describeBackgroundJobs("the worker")
	case k.stopOrdered.Load() || !k.verdict().ClaimsSuccess():
		return ""
	case ending == task.Stopped:
		grace := text.ExactDuration(k.spec.ExitGrace)
		return "the worker was still running " + grace + " after its verdict, and was stopped"
	default:
		return "the worker was still running after its verdict, and was stopped"
	}
}

// describeBackgroundJobs names the processes that are left after their leader has exited, or returns "".
func (k *keeper) describeBackgroundJobs(leader string) string {
	// An agent does not always wait for `andon mcp`, which has no work of its own.
	jobs := slices.DeleteFunc(k.processes.running(), func(p proc.Process) bool {
		return k.spec.Agent != "" && p.Name == ownProgram
	})
	if len(jobs) == 0 {
		return ""
	}
	return fmt.Sprintf("%s exited while %s still running in the background, so Andon stopped %s: %s", leader,
		text.Plural(len(jobs), "a process was", "processes were"), text.Plural(len(jobs), "it", "them"), names(jobs))
}

// maxNamedProcesses is how many processes a message names.
const maxNamedProcesses = 5

// names lists processes for people. It leaves out their arguments, which may hold secrets.
func names(processes []proc.Process) string {
	return text.JoinFirst(processes, maxNamedProcesses, func(p proc.Process) string {
		return fmt.Sprintf("%s (pid %d)", text.SingleLine(p.Name), p.PID)
	})
}
