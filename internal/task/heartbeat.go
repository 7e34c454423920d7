package task

import (
	"strings"
	"time"

	"andon/internal/limit"
)

// Heartbeat records that a running card's worker is alive. It adds an event only if there is a note.
func Heartbeat(note string) Action {
	return func(c *Change) error {
		if !c.Task.Status.Allows(VerbHeartbeat) {
			return c.statusError("send a heartbeat for", "only a running card has one")
		}
		if err := limit.Note.Check("note", note); err != nil {
			return err
		}
		c.Run.HeartbeatAt = c.Now
		if note := strings.TrimSpace(note); note != "" {
			c.Run.HeartbeatNote = note
			c.recordForRun(EventHeartbeat, Detail{Note: note})
		}
		return nil
	}
}

// RecordOutput counts a script's output, or a coding agent's activity, as a heartbeat.
func RecordOutput(at time.Time) Action {
	return func(c *Change) error {
		c.Run.HeartbeatAt = at
		return nil
	}
}

// NeedsHeartbeats reports whether a long silence from the run is a problem.
// It is not if something else is sure to stop the run.
func (r Run) NeedsHeartbeats() bool {
	switch {
	case !r.Live() || r.Stuck():
		return false
	case r.Verdict != "" && !r.HasCheck:
		// The keeper stops the worker soon after its verdict, and no check follows.
		return false
	case r.OutputIsHeartbeat() && r.MaxRuntime != 0:
		// A script or a check may work in silence, and its timeout stops it if it hangs.
		return false
	default:
		return true
	}
}

// OutputIsHeartbeat reports whether any output counts as a heartbeat, which it does for a script and for a check.
func (r Run) OutputIsHeartbeat() bool {
	return r.Completion == CompleteByExit || (r.HasCheck && r.Verdict.ClaimsSuccess())
}

// LastSeenAt returns the time of the run's latest heartbeat, or of its start if it has had none.
func (r Run) LastSeenAt() time.Time {
	if r.HeartbeatAt.IsZero() {
		return r.StartedAt
	}
	return r.HeartbeatAt
}
