package wire

import "andon/internal/task"

// Task is a card.
type Task struct {
	ID                  task.ID            `json:"id"`
	Title               string             `json:"title"`
	Body                *string            `json:"body"`
	Assignee            *string            `json:"assignee"`
	Status              task.Status        `json:"status"`
	Version             task.Version       `json:"version" doc:"Grows whenever the card changes. Send it as an action's if_version."`
	Priority            int                `json:"priority"`
	Tenant              *string            `json:"tenant"`
	WorkspaceKind       task.WorkspaceKind `json:"workspace_kind" doc:"The card's own setting. If it has none, its profile's, or else scratch."`
	WorkspacePath       *string            `json:"workspace_path"`
	BranchName          *string            `json:"branch_name"`
	IdempotencyKey      *string            `json:"idempotency_key"`
	CreatedBy           string             `json:"created_by"`
	CreatedAt           Unix               `json:"created_at"`
	ScheduledAt         *Unix              `json:"scheduled_at"`
	StartedAt           *Unix              `json:"started_at"`
	CompletedAt         *Unix              `json:"completed_at"`
	Result              *string            `json:"result"`
	MaxRetries          *int               `json:"max_retries"`
	MaxRuntimeSeconds   *float64           `json:"max_runtime_seconds"`
	AtMostOnce          bool               `json:"at_most_once"`
	ConsecutiveFailures int                `json:"consecutive_failures"`
	EffectiveLimit      int                `json:"effective_limit"`
	LimitSource         task.LimitSource   `json:"limit_source"`
	LastFailureError    *string            `json:"last_failure_error"`
	BlockReason         *string            `json:"block_reason"`
	BlockKind           *task.BlockKind    `json:"block_kind"`
	Cause               *task.Cause        `json:"cause"`
	Waiting             *Waiting           `json:"waiting"`
	Stuck               *string            `json:"stuck" doc:"Why the card's open run cannot close; usually null."`
	Warnings            []string           `json:"warnings" doc:"What will keep the card from running, and work that its last run left unfinished."`
}

// Waiting says why a queued card is not running.
type Waiting struct {
	_      struct{}        `nullable:"true"`
	Reason task.WaitReason `json:"reason"`
	Detail string          `json:"detail"`
	Until  *Unix           `json:"until"`
}

// FromCard converts a card.
func FromCard(c task.Card) Task {
	t := Task{
		ID:                  c.ID,
		Title:               c.Title,
		Body:                OrNull(c.Body),
		Assignee:            OrNull(c.Assignee),
		Status:              c.Status,
		Version:             c.Version,
		Priority:            c.Priority,
		Tenant:              OrNull(c.Tenant),
		WorkspaceKind:       c.EffectiveWorkspace.Kind,
		WorkspacePath:       OrNull(c.EffectiveWorkspace.Path),
		BranchName:          OrNull(c.BranchName()),
		IdempotencyKey:      OrNull(c.IdempotencyKey),
		CreatedBy:           c.CreatedBy,
		CreatedAt:           unix(c.CreatedAt),
		ScheduledAt:         unixOrNull(c.ScheduledAt),
		StartedAt:           unixOrNull(c.StartedAt),
		CompletedAt:         unixOrNull(c.CompletedAt),
		Result:              OrNull(c.Result),
		MaxRetries:          OrNull(c.MaxRetries),
		MaxRuntimeSeconds:   OrNull(c.MaxRuntime.Seconds()),
		AtMostOnce:          c.AtMostOnce,
		ConsecutiveFailures: c.Failures,
		EffectiveLimit:      c.Limit.Attempts,
		LimitSource:         c.Limit.Source,
		LastFailureError:    OrNull(c.LastError),
		BlockReason:         OrNull(c.Block.Reason),
		BlockKind:           OrNull(c.Block.Kind),
		Cause:               OrNull(c.Block.Cause),
		Warnings:            c.Warnings(),
	}
	if c.Run.Stuck() {
		t.Stuck = &c.Run.Problem
	}
	if w := c.Waiting; w != nil {
		t.Waiting = &Waiting{Reason: w.Reason, Detail: w.Detail, Until: unixOrNull(w.Until)}
	}
	return t
}
