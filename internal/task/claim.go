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
		if block, stopped := c.Policy.startBlock(*t); stopped {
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

		t.Untrusted = c.Policy.isUntrusted(*t)

		c.Run = c.Policy.newRun(*t, load)
		if c.Run.Agent != "" {
			c.Run.Allowance = c.allowance()
		}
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
	run := &Run{
		TaskID: t.ID, Attempt: t.Attempts, Stage: t.Stage, Purpose: t.NextPurpose(), Schedule: t.Schedule,
		Profile: p.runProfileOf(t), MaxRuntime: p.MaxRuntimeOf(t),
	}
	profile := p.Profiles[run.Profile]
	run.Sandboxed = p.Confines(profile) || p.NeedsSandbox(t, profile)
	switch t.Stage {
	case StageLand:
		run.Base = BaseID(t.Queue)
	case StageReview:
		run.MaxRuntime = cmp.Or(profile.MaxRuntime, run.MaxRuntime)
	default:
		run.HasCheck = len(profile.Check) > 0 && (run.Purpose == "" || run.Purpose == ToGather)
	}
	if !run.HasWorker() {
		run.Completion = CompleteByExit // As for a script, its output shows that it is alive.
		return run
	}
	run.Agent = profile.Agent
	run.Completion = profile.Completion
	run.Round = load.Guard(run.Profile).Round
	return run
}

// NextPurpose returns the purpose of the card's next run.
func (t Task) NextPurpose() Purpose {
	switch {
	case t.Stage.PastWork():
		return ""
	case t.StepsAreDone():
		return ToGather
	case t.HasSteps():
		return ToBranch
	case t.Plan:
		return ToPlan
	default:
		return ""
	}
}

// runProfileOf returns the name of the profile whose settings the card's next run has.
func (p *Policy) runProfileOf(t Task) string {
	if t.Stage == StageReview {
		return t.Queue
	}
	return p.ProfileFor(t.Assignee)
}

// startBlock returns the block that a ready card gets instead of its next run, if that run must not start.
func (p *Policy) startBlock(t Task) (BlockInfo, bool) {
	if block, stopped := p.sandboxBlock(t); stopped {
		return block, true
	}
	return p.budgetBlock(t)
}

// MustNotStart reports whether a ready card must get [BlockBeforeStart] instead of its next run.
func (p *Policy) MustNotStart(t Task) bool {
	_, stopped := p.startBlock(t)
	return stopped
}

// BlockBeforeStart blocks a ready card whose next run must not start.
func BlockBeforeStart(c *Change) error {
	if block, stopped := c.Policy.startBlock(c.Task); stopped && c.Task.Status == Ready {
		c.blockWithoutRun(block)
	}
	return nil
}

// blockWithoutRun is no sign of a loop, so the card's block history stays as it is.
func (c *Change) blockWithoutRun(block BlockInfo) {
	c.move(Blocked)
	c.Task.Block = block
	c.record(EventBlocked, block.detail())
	c.endTrial(TrialEnd{Failure: block.Reason})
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
