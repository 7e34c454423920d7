package health

import (
	"time"

	"andon/internal/stream"
	"andon/internal/task"
)

// MaxProblemsPerKind limits each list in a snapshot, because a person can act on only so many problems at a time.
const MaxProblemsPerKind = 100

// Snapshot is the state that [Diagnose] examines. On a large board, its lists may be incomplete.
type Snapshot struct {
	Now    time.Time
	Policy *task.Policy
	// Counts is the number of cards in each status.
	Counts map[task.Status]int
	// Board says whether the whole board is paused.
	Board task.Guard

	AttentionState
	// UnhaltedSubscriptions lists the subscriptions that are not halted.
	UnhaltedSubscriptions []stream.Status
	// Unassigned lists the ready cards that have no profile to run them.
	Unassigned []task.Task
	// AbandonedLinks lists the links whose child will never start.
	AbandonedLinks []AbandonedLink
	OpenRuns       []task.Run

	// WriteError says why the store's latest write failed. It is empty if that write succeeded.
	WriteError string
	Dispatcher DispatcherStatus
}

// Partial reports whether any of the snapshot's lists has reached its limit.
func (s Snapshot) Partial() bool {
	longest := max(len(s.Incidents), len(s.Triage), len(s.Reviews), len(s.Unassigned), len(s.AbandonedLinks))
	return longest >= MaxProblemsPerKind
}

// AbandonedLink is a link from a parent that was archived unfinished. The child waits until a person intervenes.
type AbandonedLink struct {
	Child, Parent task.ID
}

// DispatcherStatus is what the dispatcher reports about itself. A pass is one iteration of its loop.
type DispatcherStatus struct {
	// LastPassAt is the time of the latest pass.
	LastPassAt time.Time
	// BusyFor is how long the current pass has taken. It is zero between passes.
	BusyFor time.Duration
	// StepError describes a step that has failed, and that the dispatcher keeps retrying. It is usually empty.
	StepError string
	// DiskFull is true if that step fails because the disk is full.
	DiskFull bool
}

// stalledAfter is the time after which a pass is considered stuck. A pass normally takes milliseconds.
const stalledAfter = 30 * time.Second

// Stalled reports whether the dispatcher is stuck in a pass, or keeps failing at a step.
func (d DispatcherStatus) Stalled() bool {
	return d.BusyFor > stalledAfter || d.StepError != ""
}
