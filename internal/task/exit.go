package task

import (
	"cmp"
	"time"
)

// Exit is what is known about a run once all of its processes have ended.
type Exit struct {
	Ending Ending
	// At is when the run ended. It is zero if no keeper was there to see it.
	At time.Time
	// PID is the worker's process id, or zero if it is not known.
	PID int
	// Code is the worker's exit code. It is nil unless the worker exited by itself.
	Code *int
	// Signal is the name of the signal that killed the worker, if one did.
	Signal string
	// ErrorLine quotes the output that best explains a failure, or is the reason why the worker could not start.
	ErrorLine string
	// Fingerprint identifies the fault where the text of the error is not enough, and is empty otherwise.
	// Like Vague, it describes the check's error if the check failed, and otherwise the worker's.
	Fingerprint string
	// Vague is true if the output does not identify the fault, so that no other card may get the same cause.
	Vague bool
	// LastLine is the last line of output. It becomes the summary of a run that completes its card by exiting 0.
	LastLine string
	// Warning describes work that the keeper stopped although the outcome does not show it, such as a background job.
	Warning string
	// Workspace is the path of the worker's folder. The cause of a failure ignores it.
	Workspace string
	// AgentOutcome is [RateLimited] or [Unauthorized] if a coding agent's output reported that problem.
	AgentOutcome Outcome
	// ResetAt is when the coding agent said that its quota resets, or zero if it did not say.
	ResetAt time.Time
	Usage   Usage
	// Check is the result of the profile's check. It is nil unless a check ran to its end.
	Check *CheckResult
	// Git is set if git, and not a worker, has decided how the run ends.
	Git *GitResult
	// Committed is added by the server, once the keeper has ended.
	Committed Committed
}

// Ending says why a worker is no longer running. It is one of the facts that decide a run's [Outcome].
type Ending string

// The ways in which a worker ends. The values are stored in the run's folder.
const (
	Exited        Ending = "exited"        // The worker ended without being stopped by its keeper.
	NotStarted    Ending = "not_started"   // The worker could not be started.
	OutOfTime     Ending = "out_of_time"   // The run exceeded its max_runtime.
	OutOfBudget   Ending = "out_of_budget" // The run used up its allowance before its agent gave a verdict.
	NoSandbox     Ending = "no_sandbox"    // The machine could not run the sandbox, so nothing was started.
	Stopped       Ending = "stopped"       // The server asked for a stop, or the worker kept running after its verdict.
	KeeperLost    Ending = "cut_off"       // The keeper disappeared, or was told to terminate.
	NeverLaunched Ending = "unlaunched"    // The server stopped, or the keeper failed, before the worker started.
)

// BeforeLaunch reports whether the run ended before any of its work could start, through no fault of its card.
func (e Ending) BeforeLaunch() bool {
	return e == NeverLaunched || e == NoSandbox
}

// CheckResult is the result of a profile's check.
type CheckResult struct {
	Passed bool `json:"passed"`
	// Error is the exit status of a failed check, with the output that best explains it.
	Error string `json:"error,omitempty"`
	// Output is the end of the check's output, which the next worker receives.
	Output string `json:"output,omitempty"`
	// Proof is the [GitJob.Proof] of a check that passed on exactly the files of a commit.
	Proof string `json:"proof,omitempty"`
}

// A script uses these exit codes, from sysexits.h, to report a problem that is not its card's fault.
// What it prints never affects the outcome.
const (
	exitRateLimited  = 75 // EX_TEMPFAIL
	exitUnauthorized = 78 // EX_CONFIG
)

// decideOutcome returns the run's outcome.
// Work succeeds only if it has reached the card's branch, with no conflict left.
func (r Run) decideOutcome(exit Exit) Outcome {
	if exit.Git != nil {
		return exit.Git.Outcome
	}
	switch outcome := r.outcomeWithCheck(exit); {
	case outcome.ClaimsSuccess() && exit.Committed.Error != "":
		return Crashed
	case outcome.ClaimsSuccess() && len(exit.Committed.Markers) > 0:
		return CheckFailed
	case outcome == Completed && r.Purpose == ToBranch:
		return Prepared
	default:
		return outcome
	}
}

// outcomeWithCheck returns the worker's outcome. If the profile has a check, a success stands only if that passed.
func (r Run) outcomeWithCheck(exit Exit) Outcome {
	outcome := r.outcomeWithoutCheck(exit)
	if !r.HasCheck || !outcome.ClaimsSuccess() {
		return outcome
	}
	if exit.Check != nil {
		if exit.Check.Passed {
			return outcome
		}
		return CheckFailed
	}

	// The check did not finish, so the outcome is whatever cut it short.
	if exit.Ending == OutOfTime && r.StopReason != Reclaimed {
		return TimedOut
	}
	return cmp.Or(r.StopReason, Interrupted)
}

// outcomeWithoutCheck returns the outcome that the worker itself earned. Its verdict takes precedence,
// then a person's request to stop it, and then the way in which its process ended.
func (r Run) outcomeWithoutCheck(exit Exit) Outcome {
	switch {
	case r.Verdict != "":
		return r.Verdict
	case r.StopReason == Reclaimed:
		return Reclaimed
	case exit.Ending == NotStarted:
		return SpawnFailed
	case exit.Ending == OutOfTime:
		return TimedOut
	case exit.Ending == OutOfBudget:
		return OverBudget
	case exit.Ending != Exited:
		return cmp.Or(r.StopReason, Interrupted)
	case exit.AgentOutcome != "":
		return exit.AgentOutcome
	case exit.Code == nil:
		return Crashed
	case *exit.Code == exitRateLimited:
		return RateLimited
	case *exit.Code == exitUnauthorized:
		return Unauthorized
	case *exit.Code != 0:
		return Crashed
	case r.Completion == CompleteByExit && !r.Stage.PastWork() && r.Purpose != ToPlan:
		return Completed
	default:
		return ProtocolViolation
	}
}
