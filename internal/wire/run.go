package wire

import (
	"encoding/json"

	"andon/internal/task"
)

// Run is one attempt at a card.
type Run struct {
	ID              task.RunID      `json:"id"`
	TaskID          task.ID         `json:"task_id"`
	Attempt         int             `json:"attempt"`
	Profile         string          `json:"profile"`
	Status          RunStatus       `json:"status" doc:"running while it is open, then done for a completion, else its outcome."`
	Outcome         *task.Outcome   `json:"outcome"`
	GaveUp          bool            `json:"gave_up"`
	StartedAt       Unix            `json:"started_at"`
	EndedAt         *Unix           `json:"ended_at"`
	DurationMS      *int64          `json:"duration_ms"`
	LastHeartbeatAt *Unix           `json:"last_heartbeat_at"`
	ExitCode        *int            `json:"exit_code"`
	Summary         *string         `json:"summary"`
	Error           *string         `json:"error"`
	Cause           *task.Cause     `json:"cause"`
	Metadata        json.RawMessage `json:"metadata"`
	WorkerPID       *int            `json:"worker_pid"`
	CostUSD         *float64        `json:"cost_usd" doc:"null when it is not known."`
	InputTokens     *int            `json:"input_tokens"`
	OutputTokens    *int            `json:"output_tokens"`
	ConversationID  *string         `json:"conversation_id" doc:"The agent's own name for it."`
	Worktree        *string         `json:"worktree" doc:"Its folder on the server's machine."`
	Commit          *string         `json:"commit" doc:"That its worktree was on when it ended."`
	Diffstat        *Diffstat       `json:"diffstat"`
	Uncommitted     *bool           `json:"uncommitted" doc:"It left changes that no commit holds."`
}

// Diffstat compares a worktree with the commit that its card started from, uncommitted files included.
type Diffstat struct {
	_          struct{} `nullable:"true"`
	Base       string   `json:"base"`
	Files      int      `json:"files"`
	Insertions int      `json:"insertions"`
	Deletions  int      `json:"deletions"`
}

// RunStatus is running, done, or an outcome other than completed.
type RunStatus string

// FromRun converts a run.
func FromRun(r task.Run) Run {
	run := Run{
		ID: r.ID, TaskID: r.TaskID, Attempt: r.Attempt, Profile: r.Profile,
		Status: RunStatus(task.Running), Outcome: OrNull(r.Outcome), GaveUp: r.GaveUp,
		StartedAt: unix(r.StartedAt), EndedAt: unixOrNull(r.EndedAt), LastHeartbeatAt: unixOrNull(r.HeartbeatAt),
		ExitCode: r.ExitCode, Summary: OrNull(r.Summary), Error: OrNull(r.Error), Cause: OrNull(r.Cause),
		Metadata: r.Metadata, WorkerPID: OrNull(r.WorkerPID),
		CostUSD: r.CostUSD, InputTokens: r.InputTokens, OutputTokens: r.OutputTokens, ConversationID: OrNull(r.Conversation),
	}
	if c := r.Changes; c != nil && c.Known() {
		run.Worktree, run.Commit, run.Uncommitted = &c.Worktree, &c.Commit, &c.Uncommitted
		run.Diffstat = &Diffstat{Base: c.Base, Files: c.Files, Insertions: c.Insertions, Deletions: c.Deletions}
	}
	if !r.Open() {
		run.Status, run.DurationMS = RunStatus(r.Outcome), new(r.EndedAt.Sub(r.StartedAt).Milliseconds())
	}
	if r.Outcome == task.Completed {
		run.Status = RunStatus(task.Done)
	}
	return run
}
