// Package health works out what needs a person and what else is wrong, from one snapshot.
// It is pure: no storage, network or clock.
package health

import (
	"cmp"
	"slices"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
)

// Snapshot is the state that health is judged from. Its lists are bounded, and hold the oldest cases.
type Snapshot struct {
	Now    time.Time
	Policy *task.Policy
	Counts map[task.Status]int

	Board task.Guard

	Stopped
	Flowing    []stream.Status // the subscriptions that are not halted
	Unassigned []task.Task     // ready, with no profile to run them
	Stranded   []Stranded
	OpenRuns   []task.Run

	WriteError  string // why the store's last write failed, if it did
	Dispatcher  DispatcherStatus
	BackupError string
	Disk        Disk
}

// Disk is the room on the data folder's disk, in bytes. Its zero value is unknown.
type Disk struct {
	Free, Total uint64
}

// Low reports whether less is free than both 1 GiB and a tenth.
func (d Disk) Low() bool {
	return d.Free < min(1<<30, d.Total/10)
}

// Stranded is a card that waits for a parent which was archived unfinished.
type Stranded struct {
	Child, Parent task.ID
}

// DispatcherStatus is what the dispatcher says of itself.
type DispatcherStatus struct {
	LastPass time.Time
	BusyFor  time.Duration // how long its present pass has taken; 0 while it waits
	Trouble  string        // a step that fails, and that it keeps trying
	NoRoom   bool          // that step fails for a full disk
}

// A pass takes milliseconds, so one that has taken this long is stuck.
const stalledAfter = 30 * time.Second

// Stalled reports whether the dispatcher is stuck.
func (p DispatcherStatus) Stalled() bool {
	return p.BusyFor > stalledAfter || p.Trouble != ""
}

// Report is the result of a diagnosis.
type Report struct {
	Snapshot
	Problems []Problem // worst first
}

// Healthy reports whether nothing is wrong.
func (r Report) Healthy() bool {
	return len(r.Problems) == 0
}

// Diagnose lists the problems in a snapshot.
func Diagnose(s Snapshot) Report {
	problems := slices.Concat(Outages(s.WriteError, s.Dispatcher), s.needingAPerson(), s.slowTrouble())
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Compare(slices.Index(severities, a.Severity), slices.Index(severities, b.Severity))
	})
	return Report{Snapshot: s, Problems: problems}
}
