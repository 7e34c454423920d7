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
		if t.Assignee == "" {
			t.Assignee = c.Policy.DefaultAssignee
			c.record(EventAssigned, Detail{Assignee: t.Assignee})
		}

		c.move(Running)
		t.Attempts++
		t.OpenRun = id
		t.RetryAt = time.Time{}
		t.StartedAt = cmp.Or(t.StartedAt, c.Now)

		profile := c.Policy.Profiles[t.Assignee]
		c.Run = &Run{
			ID:         id,
			TaskID:     t.ID,
			Attempt:    t.Attempts,
			Profile:    t.Assignee,
			Agent:      profile.Agent,
			Completion: profile.Completion,
			HasCheck:   len(profile.Check) > 0,
			MaxRuntime: c.Policy.MaxRuntimeOf(*t),
			Marker:     marker,
			Round:      load.Guard(t.Assignee).Round,
			StartedAt:  c.Now,
		}
		c.recordForRun(EventClaimed, Detail{Assignee: t.Assignee})
		return nil
	}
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
