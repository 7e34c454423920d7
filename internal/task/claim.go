package task

import (
	"cmp"
	"time"

	"andon/internal/fault"
)

// Claim opens a new run of a ready card. It returns an error if the card still has anything to wait for.
func Claim(load Load, id RunID, marker string) Action {
	return func(c *Change) error {
		t := &c.Task
		if t.Status != Ready {
			return c.statusError("claim", "only a ready card runs")
		}
		if waiting := c.Policy.WhyWaiting(*t, Ref{}, load, c.Now); waiting != nil {
			return fault.New(fault.Conflict, "cannot claim %s: %s", t.ID, waiting.Detail)
		}
		if block, stopped := c.Policy.budgetBlock(*t); stopped {
			return fault.New(fault.Conflict, "cannot claim %s: %s", t.ID, block.Reason)
		}
		if t.Assignee == "" {
			t.Assignee = c.Policy.DefaultAssignee
			c.record(EventAssigned, Detail{Assignee: t.Assignee})
		}

		c.move(Running)
		t.Attempts++
		t.OpenRun = id
		t.RetryAt = time.Time{}
		t.StartedAt = cmp.Or(t.StartedAt, c.Now)

		c.Run = c.Policy.newRun(*t, load)
		c.Run.ID = id
		c.Run.Marker = marker
		c.Run.StartedAt = c.Now
		detail := Detail{Assignee: c.Run.Profile}
		if t.Stage.PastWork() {
			detail.Stage = t.Stage
		}
		c.recordForRun(EventClaimed, detail)
		return nil
	}
}

// newRun returns the settings of a run at the card's stage.
func (p *Policy) newRun(t Task, load Load) *Run {
	run := &Run{TaskID: t.ID, Attempt: t.Attempts, Stage: t.Stage, Profile: t.Assignee, MaxRuntime: p.MaxRuntimeOf(t)}
	switch t.Stage {
	case StageLand:
		run.Sandboxed = p.Confines(p.Profiles[t.Assignee])
		run.Base = BaseID(t.Queue)
		run.Completion = CompleteByExit // As for a script, its output shows that it is alive.
		return run
	case StageReview:
		run.Profile = t.Queue
		run.MaxRuntime = cmp.Or(p.Profiles[t.Queue].MaxRuntime, run.MaxRuntime)
	default:
		run.HasCheck = len(p.Profiles[t.Assignee].Check) > 0
	}
	run.Agent = p.Profiles[run.Profile].Agent
	run.Completion = p.Profiles[run.Profile].Completion
	run.Sandboxed = p.Confines(p.Profiles[run.Profile])
	if run.Agent != "" {
		run.Allowance, _ = p.allowanceOf(t)
	}
	run.Round = load.Guard(run.Profile).Round
	return run
}

// Precedes reports whether t is claimed before other. The higher priority goes first, and then the older card.
func (t Task) Precedes(other Task) bool {
	if t.Priority != other.Priority {
		return t.Priority > other.Priority
	}
	return t.Seq < other.Seq
}

// RecordSpawn records that the run's worker has started.
func RecordSpawn(pid int) Action {
	return func(c *Change) error {
		c.Run.WorkerPID = pid
		c.recordForRun(EventSpawned, Detail{PID: pid})
		return nil
	}
}
