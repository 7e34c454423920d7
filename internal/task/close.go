package task

import (
	"cmp"
	"fmt"
	"time"

	"andon/internal/text"
)

// Exit is what is known about a run once its processes are gone.
type Exit struct {
	Ending       Ending
	At           time.Time // zero if nobody saw it
	PID          int
	Code         *int   // nil unless the worker exited by itself
	Signal       string // what killed it, if anything did
	ErrorLine    string // its most telling line of output, or why it could not start
	LastLine     string
	Workspace    string
	AgentOutcome Outcome   // RateLimited or Unauthorized, if an agent's output says so
	ResetAt      time.Time // of the quota that it hit, if it named one
	Usage        Usage
	Check        *Check
	Changes      *Changes
}

// Ending says what brought a worker to its end.
type Ending string

// The endings.
const (
	Exited        Ending = "exited"      // by itself
	NotStarted    Ending = "not_started" // there was no worker
	OutOfTime     Ending = "out_of_time" // it ran past its max_runtime
	Stopped       Ending = "stopped"     // on an order, or after the grace that follows a verdict
	KeeperLost    Ending = "cut_off"     // its keeper vanished, or was told to end
	NeverLaunched Ending = "unlaunched"  // the server stopped before it had started a keeper
)

// Close ends the card's open run, and moves the card if it is still running.
func Close(exit Exit) Action {
	return func(c *Change) error {
		c.settle(exit)
		run := c.Run
		c.Task.OpenRun = 0

		detail := Detail{Summary: run.Summary, Error: run.Error, Cause: run.Cause}
		if run.Outcome == RunBlocked {
			detail = run.blockage().detail()
		}
		record := func() { c.recordOfRun(EventKind(run.Outcome), detail) }

		if c.Task.Status == Running {
			c.followRun(exit, record)
			c.judgeTrial()
		} else {
			record()
		}
		c.guardProfile(exit)
		return nil
	}
}

// followRun moves the card as its run's outcome says.
func (c *Change) followRun(exit Exit, record func()) {
	switch run := c.Run; run.Outcome {
	case Completed:
		c.finish(Handoff{Summary: run.Summary, Metadata: run.Metadata})
		record()
	case ReviewRequested:
		c.clearBudget()
		c.Task.Handoff, c.Task.LastError = Handoff{Summary: run.Summary, Metadata: run.Metadata}, ""
		c.move(Review)
		record()
	case RunBlocked:
		c.block(run.blockage(), record)
	default:
		c.retryOrGiveUp(exit, record)
	}
}

func (r Run) blockage() BlockInfo {
	return BlockInfo{Reason: r.Summary, Kind: r.BlockKind, Cause: r.Cause}
}

// settle writes the run's end into it.
func (c *Change) settle(exit Exit) {
	run := c.Run
	run.Outcome = run.outcomeOf(exit)
	run.ExitCode, run.WorkerPID = exit.Code, cmp.Or(run.WorkerPID, exit.PID)
	run.Usage, run.Check, run.Changes = exit.Usage, exit.Check, exit.Changes
	if run.EndedAt = cmp.Or(exit.At, c.Now); run.EndedAt.Before(run.StartedAt) {
		run.EndedAt = run.StartedAt // the clock was set back
	}
	switch {
	case run.Outcome == Completed && run.Verdict == "":
		run.Summary = exit.LastLine
	case run.Outcome == RunBlocked:
		run.Cause = causeOfBlock(run.Summary, exit.Workspace)
	case run.Outcome == CheckFailed:
		run.Error = checkFailed + ": " + run.Check.Error
		run.Cause = causeOfFailure(run.Outcome, run.Error, exit.Workspace, "")
	case run.Outcome.Failed():
		run.Error = c.exitStatus(exit)
		var owner ID
		if exit.ErrorLine != "" {
			run.Error += ": " + exit.ErrorLine
		} else if !c.Policy.Profiles[run.Profile].SharedBreaker {
			owner = run.TaskID // unrelated programs that fail in silence have nothing in common
		}
		run.Cause = causeOfFailure(run.Outcome, run.Error, exit.Workspace, owner)
	}
}

// A script says with the codes of sysexits.h that its card is not at fault. What it prints means nothing.
var exitOutcomes = map[int]Outcome{75: RateLimited, 78: Unauthorized}

// outcomeOf lets no success stand that the profile's check has not confirmed.
func (r Run) outcomeOf(exit Exit) Outcome {
	switch outcome := r.uncheckedOutcome(exit); {
	case !r.Checked || !outcome.ClaimsSuccess():
		return outcome
	case exit.Check != nil && exit.Check.Passed:
		return outcome
	case exit.Check != nil:
		return CheckFailed
	case exit.Ending == OutOfTime && r.Stop != Reclaimed:
		return TimedOut
	default:
		return cmp.Or(r.Stop, Interrupted)
	}
}

// uncheckedOutcome weighs what the worker said, what people asked for and how it ended, in that order.
func (r Run) uncheckedOutcome(exit Exit) Outcome {
	switch {
	case r.Verdict != "":
		return r.Verdict
	case r.Stop == Reclaimed:
		return Reclaimed
	case exit.Ending == NotStarted:
		return SpawnFailed
	case exit.Ending == OutOfTime:
		return TimedOut
	case exit.Ending != Exited:
		return cmp.Or(r.Stop, Interrupted)
	case exit.AgentOutcome != "":
		return exit.AgentOutcome
	case exit.Code == nil:
		return Crashed
	case *exit.Code != 0:
		return cmp.Or(exitOutcomes[*exit.Code], Crashed)
	case r.Completion == ByExit:
		return Completed
	default:
		return ProtocolViolation
	}
}

const (
	notStarted  = "could not start"
	checkFailed = "the check failed"
)

// exitStatus is the start of a failed run's error.
func (c *Change) exitStatus(exit Exit) string {
	switch outcome := c.Run.Outcome; {
	case outcome == SpawnFailed:
		return notStarted
	case outcome == TimedOut:
		return "timed out at its limit of " + text.ExactDuration(c.Run.MaxRuntime)
	case outcome == Stale:
		return "stopped as stale, with no heartbeat for " + text.ExactDuration(c.Policy.HeartbeatTimeout)
	case exit.Ending == NeverLaunched:
		return "interrupted, as the server stopped before the worker had started"
	case outcome == Interrupted:
		return "interrupted, as its keeper was ended"
	case outcome == ProtocolViolation:
		return "exit 0 without completing or blocking the card"
	case exit.Code == nil:
		return "killed by " + exit.Signal
	default:
		return fmt.Sprintf("exit %d", *exit.Code)
	}
}
