package task

import (
	"cmp"
	"strings"

	"andon/internal/fault"
	"andon/internal/limit"
)

// ErrRunOver refuses a worker whose run has been stopped or has closed.
var ErrRunOver = fault.New(fault.Unauthorized, "this run is over, so its token no longer works: stop working on the card and exit")

// Live reports whether the run's token still works.
func (r Run) Live() bool {
	return r.Open() && r.Stop == ""
}

// ByWorker applies a tool call of the open run's worker. Every call is a heartbeat.
func ByWorker(tool Action) Action {
	return func(c *Change) error {
		if !c.Run.Live() {
			return ErrRunOver
		}
		c.Actor, c.Run.HeartbeatAt = c.Run.Profile, c.Now
		c.Guard.provenBy(*c.Run)
		return tool(c)
	}
}

// Heartbeat shows that a running card is alive. Only a note makes an event of it.
func Heartbeat(note string) Action {
	return func(c *Change) error {
		if !c.Task.Status.Allows(VerbHeartbeat) {
			return c.refuse("send a heartbeat for", "only a running card has one")
		}
		if err := limit.Note.Check("note", note); err != nil {
			return err
		}
		c.Run.HeartbeatAt = c.Now
		if note = strings.TrimSpace(note); note != "" {
			c.Run.HeartbeatNote = note
			c.recordOfRun(EventHeartbeat, Detail{Note: note})
		}
		return nil
	}
}

// ReportComplete is the verdict that the work is done. The card moves when the run closes.
func ReportComplete(h Handoff) Action {
	return reportSuccess(Completed, h)
}

// RequestReview is the verdict that the work is done, if a person approves.
func RequestReview(h Handoff) Action {
	return reportSuccess(ReviewRequested, h)
}

func reportSuccess(verdict Outcome, h Handoff) Action {
	return func(c *Change) error {
		h, err := h.clean()
		if err := cmp.Or(limit.Note.Require("summary", h.Summary), err); err != nil {
			return err
		}
		return c.giveVerdict(verdict, func(r *Run) { r.Summary, r.Metadata = h.Summary, h.Metadata })
	}
}

// ReportBlock is the verdict that the work needs a person. The card moves when the run closes.
func ReportBlock(reason string, kind BlockKind) Action {
	return func(c *Change) error {
		why, err := askedBlockage(reason, kind)
		if err != nil {
			return err
		}
		return c.giveVerdict(RunBlocked, func(r *Run) { r.Summary, r.BlockKind = why.Reason, why.Kind })
	}
}

// giveVerdict lets the first verdict stand. Repeating it is harmless.
func (c *Change) giveVerdict(verdict Outcome, fill func(*Run)) error {
	switch c.Run.Verdict {
	case "":
		c.Run.Verdict = verdict
		fill(c.Run)
		return nil
	case verdict:
		return nil
	default:
		return fault.New(fault.Conflict, "this run has already reported %s as %s, and its first verdict stands: exit now", c.Task.ID, c.Run.Verdict.Label())
	}
}
