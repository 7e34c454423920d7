package task

import (
	"andon/internal/fault"
	"andon/internal/limit"
)

// ErrRunOver is returned to a worker whose run has closed, or is being stopped.
var ErrRunOver = fault.New(fault.Unauthorized,
	"this run is over, so its token no longer works: stop working on the card and exit")

var errReviewerOnly = fault.New(fault.Forbidden,
	"this run is a review, which changes nothing: end it with approve, request-changes or block")

// ByWorker applies an action on behalf of the open run's worker. Every such call counts as a heartbeat,
// and as proof that the profile works and that the model of an agent which has started has answered.
func ByWorker(action Action) Action {
	return func(c *Change) error {
		// In a run that has no worker, the check runs a card's code, which must not be able to decide the outcome.
		if !c.Run.Live() || !c.Run.HasWorker() {
			return ErrRunOver
		}
		c.Actor = c.Run.Profile
		c.byWorker = true
		c.Run.HeartbeatAt = c.Now
		c.Run.Answered = c.Run.AgentHasStarted()
		c.Guard.endProbation(*c.Run)
		return action(c)
	}
}

// ReportComplete records the verdict that the work is done. The card moves only when the run closes.
func ReportComplete(h Handoff) Action {
	return reportSuccess(Completed, h)
}

// RequestReview records the verdict that the work is done, and needs a person's approval.
// The card moves only when the run closes.
func RequestReview(h Handoff) Action {
	return reportSuccess(ReviewRequested, h)
}

func reportSuccess(verdict Outcome, h Handoff) Action {
	return func(c *Change) error {
		if c.Run.Stage.PastWork() {
			return errReviewerOnly
		}
		if c.Run.Purpose == ToPlan {
			return errPlanOnly
		}
		if err := limit.Note.Require("summary", h.Summary); err != nil {
			return err
		}
		handoff, err := h.clean()
		if err != nil {
			return err
		}
		if c.Run.Verdict != "" {
			return c.checkRepeatedVerdict(verdict)
		}
		if c.Run.MustReadComments() {
			return ErrUnreadComments
		}
		c.Run.Verdict = verdict
		c.Run.Warning = ""
		c.Run.Summary = handoff.Summary
		c.Run.Metadata = handoff.Metadata
		return nil
	}
}

// RecordRefusal warns that a call to complete or plan was refused, unless the worker goes on to give a verdict.
// A script may ignore the refusal and exit 0, and its card is then done without the artifacts or the steps.
func RecordRefusal(tool, reason string) Action {
	return func(c *Change) error {
		if c.Run.Verdict == "" || c.Run.Verdict == Planned { // A second plan has steps that the first lacks.
			c.Run.Warning = "its call to " + tool + " was refused: " + reason
		}
		return nil
	}
}

// ReportBlock records the verdict that the work needs a person. The card moves only when the run closes.
func ReportBlock(reason string, kind BlockKind) Action {
	return func(c *Change) error {
		block, err := parseBlock(reason, kind)
		if err != nil {
			return err
		}
		if c.Run.Verdict != "" {
			return c.checkRepeatedVerdict(RunBlocked)
		}
		c.Run.Verdict = RunBlocked
		c.Run.Summary = block.Reason
		c.Run.BlockKind = block.Kind
		return nil
	}
}

// checkRepeatedVerdict answers a worker that has already given its verdict. The first verdict is final,
// so repeating it is harmless and contradicting it is an error.
func (c *Change) checkRepeatedVerdict(verdict Outcome) error {
	if verdict == c.Run.Verdict {
		return nil
	}
	return fault.New(fault.Conflict, "this run has already reported %s as %s, and its first verdict stands: exit now",
		c.Task.ID, c.Run.Verdict.Label())
}
