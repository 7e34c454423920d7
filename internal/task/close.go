package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"andon/internal/text"
)

// Close records the outcome of the card's open run, and applies it to the card and to the profile's circuit breaker.
// If a person has already moved the card out of running, the card stays where it is.
func Close(exit Exit) Action {
	return func(c *Change) error {
		c.fillRunResult(exit)
		c.Task.OpenRun = 0
		c.recordCost()
		c.recordGit(exit)
		if c.Task.Status == Running {
			c.moveAfterRun(exit)
			c.endTrialAfterRun()
		} else {
			c.recordOutcome()
		}
		if c.Run.HasWorker() {
			c.updateGuard(exit)
		}
		return nil
	}
}

// recordOutcome adds the event that says how the run ended.
func (c *Change) recordOutcome() {
	run := c.Run
	detail := Detail{Summary: run.Summary, Error: run.Error, Warning: run.Warning, Cause: run.Cause}
	if run.Outcome == RunBlocked {
		detail = run.blockInfo().detail()
	}
	if run.Outcome == Landed {
		detail.Commit = c.Task.Landing.Commit
	}
	c.recordForRun(EventKind(run.Outcome), detail)
}

func (r Run) handoff() Handoff {
	return Handoff{Summary: r.Summary, Metadata: r.Metadata}
}

func (r Run) blockInfo() BlockInfo {
	return BlockInfo{Reason: r.Summary, Kind: r.BlockKind, Cause: r.Cause}
}

// fillRunResult closes the run: it sets the outcome, and the other fields that describe the result.
func (c *Change) fillRunResult(exit Exit) {
	run := c.Run
	if exit.Committed.NoWorktree && run.outcomeWithCheck(exit).ClaimsSuccess() {
		exit.Committed.Error = ErrNoWorktree.Error()
	}
	run.Outcome = run.decideOutcome(exit)
	if run.Outcome != run.StopReason {
		run.StoppedBy = ""
	}
	run.ExitCode = exit.Code
	run.WorkerPID = cmp.Or(run.WorkerPID, exit.PID)
	run.setUsage(cmp.Or(exit.Usage, run.Usage)) // The exit has none if the run's folder is gone, as after a restore.
	run.LatestAction = ""
	run.Check = exit.Check
	run.Changes = exit.Committed.WorktreeChanges
	run.Warning = joinWarnings(run.Warning, exit.Warning, exit.Committed.LeftOut)
	run.setProblem("", c.Now)
	run.setEndedAt(cmp.Or(exit.At, c.Now))

	commitError := commitFailedPrefix + ": " + exit.Committed.Error
	switch {
	case exit.Git != nil:
		run.fillFromGit(*exit.Git)
		return
	case exit.Committed.Error != "" && run.outcomeWithCheck(exit).ClaimsSuccess():
		run.Error = commitError
		run.Cause = causeOfFailure(run.Outcome, run.Error, exit.Workspace, "")
		return
	case exit.Committed.Error != "":
		run.Warning = joinWarnings(run.Warning, commitError)
	case run.Outcome == CheckFailed && len(exit.Committed.Markers) > 0:
		run.Check = &CheckResult{Error: DescribeMarkers(exit.Committed.Markers)}
		exit.Vague = true
	}
	c.describeResult(exit)
}

func joinWarnings(warnings ...string) string {
	return strings.Join(slices.DeleteFunc(warnings, func(warning string) bool { return warning == "" }), "; ")
}

// describeResult gives a run that its worker has ended a summary, or an error and a cause.
func (c *Change) describeResult(exit Exit) {
	run := c.Run
	switch {
	case run.Outcome == Prepared:
		run.Summary = "Prepared its branch for its steps"
	case run.Outcome == Completed && run.Purpose == ToGather:
		run.Summary = "Gathered the work of " + text.Count(c.Task.Steps.Total, "step")
	case run.Outcome == Completed && run.Verdict == "":
		run.Summary = exit.LastLine
	case run.Outcome == RunBlocked:
		run.Cause = run.causeOfBlock(exit.Workspace)
	case run.Outcome == OverBudget && run.StopReason == OverBudget:
		run.Error = "stopped once its card's steps had together spent the card's limit"
	case run.Outcome == OverBudget:
		run.Error = fmt.Sprintf("stopped once it had spent the %s that the card had left", run.Allowance)
	case run.Outcome == CheckFailed:
		run.Error = checkFailedPrefix + ": " + run.Check.Error
		run.Cause = run.failureCause(checkFailedPrefix, exit)
	case run.Outcome.Failed():
		prefix := c.errorPrefix(exit)
		run.Error = prefix
		if exit.ErrorLine != "" {
			run.Error += ": " + exit.ErrorLine
		} else if !c.runProfile().SharedBreaker {
			// The profile's cards are unrelated programs, so an exit code alone does not show a common cause.
			exit.Vague = true
		}
		run.Cause = run.failureCause(prefix, exit)
	}
}

// failureCause returns the cause of a failed run, whose error starts with prefix.
func (r Run) failureCause(prefix string, exit Exit) Cause {
	switch {
	case exit.Vague:
		return causeOfFailure(r.Outcome, r.Error, exit.Workspace, r.TaskID)
	case exit.Fingerprint != "":
		// The error is left out, because which of several failed tests it names can vary from run to run.
		return hashCause(string(r.Outcome), prefix, exit.Fingerprint)
	default:
		return causeOfFailure(r.Outcome, r.Error, exit.Workspace, "")
	}
}

// QuotedOutput returns the part of a run's error that comes from its log, or "" if there is none.
func QuotedOutput(runError string) string {
	if strings.HasPrefix(runError, spawnFailedPrefix) || strings.HasPrefix(runError, landFailedPrefix) {
		return ""
	}
	_, quoted, _ := strings.Cut(strings.TrimPrefix(runError, checkFailedPrefix+": "), ": ")
	return quoted
}

// The text of a run's error is hashed into its [Cause], so these prefixes and those in errorPrefix must never change.
const (
	spawnFailedPrefix  = "could not start"
	checkFailedPrefix  = "the check failed"
	landFailedPrefix   = "could not land"
	commitFailedPrefix = "its work could not be committed"
)

// errorPrefix returns the first part of a failed run's error, which says how the worker ended.
func (c *Change) errorPrefix(exit Exit) string {
	outcome := c.Run.Outcome
	switch {
	case outcome == SpawnFailed:
		return spawnFailedPrefix
	case outcome == TimedOut:
		return "timed out at its limit of " + text.ExactDuration(c.Run.MaxRuntime)
	case outcome == Stale:
		return "stopped as stale, with no heartbeat for " + text.ExactDuration(c.Policy.HeartbeatTimeout)
	case exit.Ending == NoSandbox:
		return "interrupted, as its sandbox could not start"
	case exit.Ending == NeverLaunched && exit.ErrorLine != "":
		return "interrupted, as its keeper failed before the worker had started"
	case exit.Ending == NeverLaunched:
		return "interrupted, as the server stopped before the worker had started"
	case outcome == Interrupted:
		return "interrupted, as its keeper was ended"
	case outcome == ProtocolViolation && c.Run.Stage == StageReview:
		return "exit 0 without approving or requesting changes"
	case outcome == ProtocolViolation && c.Run.Purpose == ToPlan:
		return "exit 0 without the plan that the card asks for"
	case outcome == ProtocolViolation:
		return "exit 0 without completing or blocking the card"
	case exit.Code == nil:
		return "killed by " + exit.Signal
	default:
		return fmt.Sprintf("exit %d", *exit.Code)
	}
}
