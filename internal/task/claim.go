package task

import (
	"cmp"

	"andon/internal/fault"
)

// Claim starts a new run of a card that has nothing to wait for.
func Claim(load Load, id RunID, marker string) Action {
	return func(c *Change) error {
		t := &c.Task
		if t.Status != Ready {
			return c.refuse("claim", "only a ready card runs")
		}
		if why := c.Policy.WhyWaiting(*t, Ref{}, load, c.Now); why != nil {
			return fault.New(fault.Conflict, "cannot claim %s: %s", t.ID, why.Detail)
		}
		if t.Assignee == "" {
			t.Assignee = c.Policy.DefaultAssignee
			c.record(EventAssigned, Detail{Assignee: t.Assignee})
		}
		c.move(Running)
		t.Attempts++
		t.OpenRun, t.RetryAt, t.StartedAt = id, never, cmp.Or(t.StartedAt, c.Now)
		profile := c.Policy.Profiles[t.Assignee]
		c.Run = &Run{
			ID: id, TaskID: t.ID, Attempt: t.Attempts, Profile: t.Assignee, Marker: marker, StartedAt: c.Now,
			Agent: profile.Agent, Completion: profile.Completion, Checked: len(profile.Check) > 0,
			MaxRuntime: c.Policy.MaxRuntimeOf(*t),
			Round:      load.Guard(t.Assignee).Round,
		}
		c.recordOfRun(EventClaimed, Detail{Assignee: t.Assignee})
		return nil
	}
}

// Precedes reports whether t is claimed ahead of other: the highest priority goes first, then the oldest.
func (t Task) Precedes(other Task) bool {
	return cmp.Or(cmp.Compare(other.Priority, t.Priority), cmp.Compare(t.Seq, other.Seq)) < 0
}

// Spawned records that the run's worker has started.
func Spawned(pid int) Action {
	return func(c *Change) error {
		c.Run.WorkerPID = pid
		c.recordOfRun(EventSpawned, Detail{PID: pid})
		return nil
	}
}
