package keeper

import (
	"context"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// maxCheckOutput is how many bytes of a failed check's output are kept for the next run.
const maxCheckOutput = 16 << 10

// needsCheck reports whether the worker, which has ended, claims a success that the check must confirm.
func (k *keeper) needsCheck(exit task.Exit) bool {
	if len(k.spec.Check) == 0 || k.stopOrdered.Load() {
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

// checkWork runs the profile's check in what remains of max_runtime, and adds its result to exit.
// If the check is stopped before it ends, there is no result, and exit's Ending gives the reason.
func (k *keeper) checkWork(ctx context.Context, exit *task.Exit) {
	commands := &profileCommands{keeper: k, ctx: ctx}
	var result task.CheckResult
	var err error
	if k.spec.Git == nil {
		result, err = commands.Check(k.spec.Workspace)
	} else {
		job := k.gitJob(ctx)
		job.Commands = commands
		result, err = job.Check(ctx)
	}
	// From here on, the error is the check's.
	exit.Fingerprint, exit.Vague = commands.failure.Fingerprint, commands.failure.Vague
	switch {
	case err != nil && ctx.Err() != nil:
		exit.Ending = interruptedBy(ctx)
		exit.ErrorLine = "the check had not finished"
	case err != nil:
		exit.Check = &task.CheckResult{Error: "it could not start: " + k.describe(err)}
	default:
		exit.Check = &result
	}
}

// Check runs the profile's check in a folder. It returns an error only if the run was stopped.
func (c *profileCommands) Check(dir string) (task.CheckResult, error) {
	failure, tail, err := c.run("the check", c.spec.Check, dir)
	if err != nil {
		return task.CheckResult{}, err
	}
	if failure == "" {
		return task.CheckResult{Passed: true}, nil
	}
	output := strings.TrimSpace(text.Plain(tail[max(0, len(tail)-maxCheckOutput):]))
	return task.CheckResult{Error: failure, Output: output}, nil
}
