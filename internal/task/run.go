package task

import (
	"encoding/json"
	"time"
)

// RunID identifies a run among all the runs of the board. Ids are never reused.
type RunID int64

// Run is one attempt at a card. It is open until its outcome is recorded, and never changes after that.
type Run struct {
	// These fields are set when the card is claimed. Editing the card or reloading its profile does not affect them.

	ID     RunID
	TaskID ID
	// Attempt numbers the runs of one card, starting at 1.
	Attempt int
	Stage   Stage
	// Purpose sets a run of work apart from the usual one, which has none.
	Purpose Purpose
	// Schedule is the [Origin.Schedule] of the run's card.
	Schedule string
	// Base is the base that the run lands in. It is empty unless the run is a landing.
	Base BaseID
	// Profile is the reviewer's profile for a review, and otherwise the card's assignee.
	Profile    string
	Agent      Agent
	Completion Completion
	// HasCheck is true if the profile has a check, which must pass before the run can succeed.
	// The JSON key is the one that results stored by earlier releases have (see store/receipts.go).
	HasCheck bool `json:"Checked"`
	// MaxRuntime is the run's timeout. Zero means no timeout.
	MaxRuntime time.Duration
	// Allowance is what was left of the card's cost limit. Zero means that it had none.
	Allowance USD
	// Sandboxed is true if the run's worker, setup and check take place in the sandbox.
	Sandboxed bool
	// Marker is a random string in the environment of each of the run's processes, by which orphans are found.
	Marker string
	// TokenHash is the hash of the token with which the worker calls the API.
	TokenHash []byte
	// Round is the value that the profile's [Guard.Round] had when the run started.
	Round     int
	StartedAt time.Time

	// These fields change while the run is open.

	// WorkerPID is only displayed. It is never signalled, because another process may have been given the same pid.
	WorkerPID int
	// HeartbeatAt is when the worker last showed that it was alive, or zero if it has not yet.
	HeartbeatAt time.Time
	// HeartbeatNote is the latest note that came with a heartbeat.
	HeartbeatNote string
	// LatestAction is a coding agent's latest tool call. It is cleared when the run closes.
	LatestAction string
	// LastComment is the id of the latest comment that is in the worker's context, or in a reply to its tools.
	LastComment int64
	// HasUnreadComments is true if a person has commented since then.
	HasUnreadComments bool
	// Verdict is the outcome that the worker has reported, or empty if it has reported none.
	Verdict Outcome
	// BlockKind is the kind of block that the worker asked for, if its verdict is a block.
	BlockKind BlockKind
	// CardsCreated is the number of cards that the worker has created.
	CardsCreated int
	// StopReason is the outcome that a stop gives, once the worker is to be stopped. Until then it is empty.
	StopReason Outcome
	// StoppedBy is the actor who had the worker stopped. It is cleared if the run ends with an outcome of its own.
	StoppedBy string
	// Problem says why the run is stuck, which means that it cannot close without a person. It is usually empty.
	Problem string
	// StuckAt is when the run became stuck.
	StuckAt time.Time

	// These fields describe the result. The summary and the metadata may arrive earlier, with the verdict.

	// Outcome is empty while the run is open.
	Outcome Outcome
	// GaveUp is true if this is the failure after which Andon stopped retrying the card.
	GaveUp  bool
	EndedAt time.Time
	// ExitCode is nil unless the worker exited by itself.
	ExitCode *int
	// Summary is the worker's account of its work, or its reason for blocking the card.
	Summary  string
	Metadata json.RawMessage
	// Error says in one line why the run failed.
	Error string
	// Warning describes work that was stopped although the outcome does not show it, such as a background job.
	Warning string
	// Cause is set if the run failed or blocked its card.
	Cause Cause
	// Usage grows while the run is open.
	Usage
	// Check is the result of the profile's check. It is nil unless a check ran to its end.
	Check *CheckResult
	// Changes is the state in which the run left its worktree. It is nil if the run had no worktree.
	Changes *WorktreeChanges
}

// Purpose says what a run at the stage of work is for, if that is not to do the card's work.
type Purpose string

// The purposes. Only the first has a worker.
const (
	ToPlan   Purpose = "plan"   // The worker must give a plan, and is asked for no edits.
	ToBranch Purpose = "branch" // Git creates the card's branch, from its base and its parents, for its steps.
	ToGather Purpose = "gather" // Git merges the base into what the steps have landed, and the check runs on that.
)

// HasWorker reports whether the run starts its profile's command or agent. Any other has only git, setup and check.
func (r Run) HasWorker() bool {
	return r.Stage != StageLand && r.Purpose != ToBranch && r.Purpose != ToGather
}

// Open reports whether the run has no outcome yet, which means that it may still have processes.
func (r Run) Open() bool {
	return r.Outcome == ""
}

// Live reports whether the run is open and is not being stopped. The token of a run works only while it is live.
func (r Run) Live() bool {
	return r.Open() && r.StopReason == ""
}

// Duration returns how long the run took, or how long it has taken so far.
func (r Run) Duration(now time.Time) time.Duration {
	if r.Open() {
		return max(0, now.Sub(r.StartedAt))
	}
	return r.EndedAt.Sub(r.StartedAt)
}

// setEndedAt records when the run ended. A clock that was set back cannot give the run a negative duration.
func (r *Run) setEndedAt(at time.Time) {
	if at.Before(r.StartedAt) {
		at = r.StartedAt
	}
	r.EndedAt = at
}
