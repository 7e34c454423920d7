package keeper

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"andon/internal/logscan"
	"andon/internal/task"
	"andon/internal/text"
)

// maxCheckOutput is how many bytes of a failed check's output are kept for the next run.
const maxCheckOutput = 16 << 10

// needsCheck reports whether the worker, which has ended, claims a success that the check must confirm.
func (k *keeper) needsCheck(exit task.Exit) bool {
	if len(k.spec.Check) == 0 || k.stopOrdered {
		return false
	}
	if exit.Ending != task.Exited && exit.Ending != task.Stopped {
		return false
	}
	if verdict := k.verdict(); verdict != "" {
		return verdict.ClaimsSuccess()
	}
	return k.spec.Completion == task.CompleteByExit && exit.Code != nil && *exit.Code == 0
}

// runCheck runs the profile's check in what remains of max_runtime, and adds its result to exit.
// If the check is stopped before it ends, there is no result, and exit's Ending gives the reason.
func (k *keeper) runCheck(exit *task.Exit) {
	exit.Fingerprint, exit.Vague = "", false // From here on, the error is the check's.
	k.folder.maintain()                      // The check may need a file that has just been deleted.
	k.note("running the check: " + strings.Join(k.spec.Check, " "))
	out, err := captureOutput(k.folder.log, k.spec.Secrets)
	if err != nil {
		exit.Check = &task.CheckResult{Error: "it could not start: " + err.Error()}
		return
	}
	defer out.finish()
	pid, err := k.processes.start(k.spec.Check, os.DevNull, out.writeEnd, out.writeEnd)
	if err != nil {
		exit.Check = &task.CheckResult{Error: "it could not start: " + k.spec.Secrets.Mask(err.Error())}
		return
	}
	ending := k.watch(pid, false)
	tail, whole := out.tailSoFar()
	if jobs := k.describeBackgroundJobs("the check"); jobs != "" && ending == task.Exited {
		k.note(jobs)
	}
	k.processes.terminateAll(k.spec.KillGrace)
	if ending != task.Exited {
		exit.Ending = ending
		exit.ErrorLine = "the check had not finished"
		return
	}
	if status := k.processes.statuses[pid]; status == 0 {
		exit.Check = &task.CheckResult{Passed: true}
	} else {
		k.recordFailedCheck(exit, status, tail)
		exit.Vague = exit.Vague || !whole // The part that was dropped may name other tests.
	}
}

func (k *keeper) recordFailedCheck(exit *task.Exit, status syscall.WaitStatus, tail string) {
	failure := logscan.FindInCheck(k.dir.ShortenPaths(tail), k.spec.Workspace)
	if failure.Error == "" {
		failure.Error = k.spec.Secrets.Mask(filepath.Base(k.spec.Check[0])) + " printed nothing"
	}
	exit.Fingerprint, exit.Vague = failure.Fingerprint, failure.Vague
	exit.Check = &task.CheckResult{
		Error:  describeStatus(status) + ": " + failure.Error,
		Output: strings.TrimSpace(text.Plain(tail[max(0, len(tail)-maxCheckOutput):])),
	}
}
