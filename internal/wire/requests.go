package wire

import (
	"cmp"
	"encoding/json"
	"time"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/task"
)

// TaskPatch changes the fields that it has. Null clears one.
type TaskPatch struct {
	Title             Clearable[string]  `json:"title,omitzero"`
	Body              Clearable[string]  `json:"body,omitzero"`
	Assignee          Clearable[string]  `json:"assignee,omitzero"`
	Priority          Clearable[int]     `json:"priority,omitzero" doc:"Higher runs first."`
	Tenant            Clearable[string]  `json:"tenant,omitzero"`
	WorkspaceKind     Clearable[string]  `json:"workspace_kind,omitzero" doc:"scratch, dir or worktree."`
	WorkspacePath     Clearable[string]  `json:"workspace_path,omitzero"`
	BranchName        Clearable[string]  `json:"branch_name,omitzero" doc:"Of a worktree; andon/ID by default."`
	MaxRetries        Clearable[int]     `json:"max_retries,omitzero" doc:"Attempts before the card is blocked; at least 1."`
	MaxRuntimeSeconds Clearable[float64] `json:"max_runtime_seconds,omitzero"`
	ScheduledAt       Clearable[Unix]    `json:"scheduled_at,omitzero"`
	AtMostOnce        Clearable[bool]    `json:"at_most_once,omitzero" doc:"Any failed run blocks the card."`
}

// Apply writes the patch into a card's settings.
func (p TaskPatch) Apply(s *task.Settings) error {
	patch(&s.Title, p.Title)
	patch(&s.Body, p.Body)
	patch(&s.Assignee, p.Assignee)
	patch(&s.Priority, p.Priority)
	patch(&s.Tenant, p.Tenant)
	patch(&s.Branch, p.BranchName)
	patch(&s.AtMostOnce, p.AtMostOnce)
	if p.WorkspaceKind.Sent {
		s.Workspace = task.Workspace{Kind: task.WorkspaceKind(OrZero(p.WorkspaceKind.Value))}
	}
	patch(&s.Workspace.Path, p.WorkspacePath)
	return cmp.Or(
		patchWith(&s.MaxRetries, p.MaxRetries, func(n int) (int, error) { return n, task.CheckLimit("max_retries", n) }),
		patchWith(&s.MaxRuntime, p.MaxRuntimeSeconds, func(n float64) (time.Duration, error) { return input.Seconds("max_runtime_seconds", n) }),
		patchWith(&s.ScheduledAt, p.ScheduledAt, func(u Unix) (time.Time, error) { return input.UnixTime("scheduled_at", int64(u)) }),
	)
}

func patch[T any](into *T, field Clearable[T]) {
	if field.Sent {
		*into = OrZero(field.Value)
	}
}

func patchWith[From, To any](into *To, field Clearable[From], convert func(From) (To, error)) (err error) {
	if field.Value != nil {
		*into, err = convert(*field.Value)
	} else if field.Sent {
		*into = *new(To)
	}
	return err
}

// NewTask asks for a card. Only its title is needed.
type NewTask struct {
	TaskPatch
	Parents        []string `json:"parents,omitempty"`
	IdempotencyKey string   `json:"idempotency_key,omitempty" doc:"If an unarchived card has this key, that card is returned, with status 200."`
	Triage         bool     `json:"triage,omitempty"`
	InitialStatus  string   `json:"initial_status,omitempty" doc:"blocked or triage."`
}

// Draft converts the request.
func (n NewTask) Draft() (d task.Draft, err error) {
	d = task.Draft{Parents: List(n.Parents, task.ParseID), IdempotencyKey: n.IdempotencyKey}
	if n.InitialStatus != "" {
		if d.Status, err = task.ParseStatus(n.InitialStatus); err != nil {
			return d, fault.Field("initial_status", "initial_status must be blocked or triage")
		}
	}
	if n.Triage {
		if d.Status == task.Blocked {
			return d, fault.Field("triage", "a card cannot start both in triage and blocked")
		}
		d.Status = task.Triage
	}
	err = n.Apply(&d.Settings)
	return d, err
}

// NewComment is the body of a comment.
type NewComment struct {
	Body string `json:"body" doc:"The note."`
}

// Note is the body of a heartbeat or a promotion.
type Note struct {
	Note string `json:"note,omitempty" doc:"How far the work has come, or what has changed."`
}

// Unblock is the body of an unblock.
type Unblock struct {
	Reason string `json:"reason,omitempty" doc:"Left as a comment, which the next worker reads."`
}

// Block is the body of a block.
type Block struct {
	Reason string `json:"reason" doc:"The question, or what is missing. It must make sense to someone who has not seen the work."`
	Kind   string `json:"kind,omitempty" doc:"needs_input for a question, capability for missing access or tools, transient for what may pass."`
}

// Complete is the body of a completion by a person.
type Complete struct {
	Summary  string          `json:"summary,omitempty"`
	Result   string          `json:"result,omitempty" doc:"By default, the summary."`
	Metadata json.RawMessage `json:"metadata,omitempty" doc:"A JSON object, which the card's children get."`
}

// RequestChanges is the body of a request for changes.
type RequestChanges struct {
	Reason string `json:"reason" doc:"Left as a comment, which the next worker reads."`
}

// Link names a parent and a child.
type Link struct {
	ParentID string `json:"parent_id"`
	ChildID  string `json:"child_id"`
}
