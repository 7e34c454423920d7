package keeper

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"andon/internal/logscan"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/internal/text"
)

const checkOutputKept = 16 << 10 // bytes, for the next attempt

// owesCheck reports whether the worker, which has ended, claims a success that the check must confirm.
func (k *keeper) owesCheck(exit task.Exit) bool {
	if len(k.spec.Check) == 0 || k.ordered || (exit.Ending != task.Exited && exit.Ending != task.Stopped) {
		return false
	}
	if verdict := k.dir.Verdict(); verdict != "" {
		return verdict.ClaimsSuccess()
	}
	return k.spec.Completion == task.ByExit && exit.Code != nil && *exit.Code == 0
}

// check runs the profile's check in the time that is left. If that is cut short, there is no result and the ending says why.
func (k *keeper) check(log *rundir.LogWriter, exit *task.Exit) {
	_, _ = fmt.Fprintf(log, "\n[andon: running the check: %s]\n", k.spec.Secrets.Mask(strings.Join(k.spec.Check, " ")))
	out, err := capture(log, k.spec.Secrets)
	if err != nil {
		exit.Check = &task.Check{Error: "it could not start: " + err.Error()}
		return
	}
	defer out.finish()
	pid, err := k.family.start(k.spec.Check, os.DevNull, out.pipe, out.pipe)
	if err != nil {
		exit.Check = &task.Check{Error: "it could not start: " + k.spec.Secrets.Mask(err.Error())}
		return
	}
	ending := k.watch(pid, false)
	tail := out.soFar()
	k.family.end(k.spec.KillGrace)
	if ending != task.Exited {
		exit.Ending, exit.ErrorLine = ending, "the check had not finished"
		return
	}

	status := k.family.ended[pid]
	exit.Check = &task.Check{Passed: status == 0}
	if exit.Check.Passed {
		return
	}
	words := fmt.Sprint("exit ", status.ExitStatus())
	if status.Signaled() {
		words = "killed by " + unix.SignalName(status.Signal())
	}
	exit.Check.Error = words + ": " + cmp.Or(logscan.ErrorLine(tail), k.spec.Secrets.Mask(filepath.Base(k.spec.Check[0]))+" printed nothing")
	exit.Check.Output = strings.TrimSpace(text.Plain(tail[max(0, len(tail)-checkOutputKept):]))
}
