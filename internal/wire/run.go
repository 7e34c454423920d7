package wire

import (
	"encoding/json"

	"andon/internal/task"
)

// Run is one attempt at a card.
type Run struct {
	ID                task.RunID      `json:"id"`
	TaskID            task.ID         `json:"task_id"`
	Attempt           int             `json:"attempt"`
	Stage             task.Stage      `json:"stage" enum:"work,review,land"`
	Profile           string          `json:"profile"`
	Status            RunStatus       `json:"status" doc:"running while it is open. After that, done if it completed, and otherwise its outcome."`
	Outcome           *task.Outcome   `json:"outcome"`
	GaveUp            bool            `json:"gave_up"`
	StoppedBy         *string         `json:"stopped_by" doc:"Who stopped the run, if anyone did."`
	StartedAt         Unix            `json:"started_at"`
	EndedAt           *Unix           `json:"ended_at"`
	DurationMS        *int64          `json:"duration_ms"`
	LastHeartbeatAt   *Unix           `json:"last_heartbeat_at"`
	ExitCode          *int            `json:"exit_code"`
	Summary           *string         `json:"summary"`
	Error             *string         `json:"error"`
	Warning           *string         `json:"warning" doc:"Work that was stopped although the outcome does not show it."`
	Problem           *string         `json:"problem" doc:"Why the run is stuck; usually null."`
	Cause             *task.Cause     `json:"cause"`
	Metadata          json.RawMessage `json:"metadata"`
	WorkerPID         *int            `json:"worker_pid"`
	CostUSD           *float64        `json:"cost_usd" doc:"null when it is not known."`
	InputTokens       *int            `json:"input_tokens"`
	CachedInputTokens *int            `json:"cached_input_tokens" doc:"The part of input_tokens that came from the provider's cache."`
	OutputTokens      *int            `json:"output_tokens"`
	ConversationID    *string         `json:"conversation_id" doc:"The id that the agent gave its conversation."`
	Resumed           bool            `json:"resumed" doc:"Whether it continued the conversation of an earlier run."`
	Sandboxed         bool            `json:"sandboxed"`
	LatestAction      *string         `json:"latest_action" doc:"The latest tool call of an agent that is running."`
	Worktree          *string         `json:"worktree" doc:"The folder of its worktree on the server's machine."`
	Commit            *string         `json:"commit" doc:"The commit that its worktree was on when the run ended."`
	Diffstat          *Diffstat       `json:"diffstat"`
	Uncommitted       *bool           `json:"uncommitted" doc:"Whether some of its changes could not be committed."`
}

// Diffstat counts a card's own work, without what it has merged in from its base and its parents.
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
		ID:                r.ID,
		TaskID:            r.TaskID,
		Attempt:           r.Attempt,
		Stage:             stageOrWork(r.Stage),
		Profile:           r.Profile,
		Status:            runStatus(r),
		Outcome:           OrNull(r.Outcome),
		GaveUp:            r.GaveUp,
		StoppedBy:         OrNull(r.StoppedBy),
		StartedAt:         unix(r.StartedAt),
		EndedAt:           unixOrNull(r.EndedAt),
		LastHeartbeatAt:   unixOrNull(r.HeartbeatAt),
		ExitCode:          r.ExitCode,
		Summary:           OrNull(r.Summary),
		Error:             OrNull(r.Error),
		Warning:           OrNull(r.Warning),
		Problem:           OrNull(r.Problem),
		Cause:             OrNull(r.Cause),
		Metadata:          r.Metadata,
		WorkerPID:         OrNull(r.WorkerPID),
		CostUSD:           dollarsOrNull(r.CostUSD),
		InputTokens:       r.InputTokens,
		OutputTokens:      r.OutputTokens,
		ConversationID:    OrNull(r.Conversation),
		CachedInputTokens: r.CachedInputTokens,
		Resumed:           r.Resumed,
		Sandboxed:         r.Sandboxed,
		LatestAction:      OrNull(r.LatestAction),
	}
	if changes := r.Changes; changes != nil && changes.Known() {
		run.Worktree = &changes.Worktree
		run.Commit = &changes.Commit
		run.Uncommitted = &changes.Uncommitted
		run.Diffstat = &Diffstat{
			Base:       changes.Base,
			Files:      changes.Files,
			Insertions: changes.Insertions,
			Deletions:  changes.Deletions,
		}
	}
	if !r.Open() {
		run.DurationMS = new(r.EndedAt.Sub(r.StartedAt).Milliseconds())
	}
	return run
}

func runStatus(r task.Run) RunStatus {
	switch {
	case r.Outcome == task.Completed:
		return RunStatus(task.Done)
	case r.Open():
		return RunStatus(task.Running)
	default:
		return RunStatus(r.Outcome)
	}
}

func dollarsOrNull(amount *task.USD) *float64 {
	if amount == nil {
		return nil
	}
	return new(amount.Dollars())
}
