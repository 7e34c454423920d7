package wire

import (
	"encoding/json"

	"andon/internal/stream"
	"andon/internal/task"
)

// Task is a card.
type Task struct {
	ID                  task.ID            `json:"id"`
	Title               string             `json:"title"`
	Body                *string            `json:"body"`
	Assignee            *string            `json:"assignee"`
	Status              task.Status        `json:"status"`
	Version             task.Version       `json:"version" doc:"Changes whenever the card moves. Send it as an action's if_version."`
	Priority            int                `json:"priority"`
	Tenant              *string            `json:"tenant"`
	WorkspaceKind       task.WorkspaceKind `json:"workspace_kind" doc:"The card's own, else its profile's, else scratch."`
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
	Warnings            []string           `json:"warnings" doc:"What will keep the card from running."`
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
		ID: c.ID, Title: c.Title, Body: OrNull(c.Body), Assignee: OrNull(c.Assignee), Status: c.Status, Version: c.StatusVersion(),
		Priority: c.Priority, Tenant: OrNull(c.Tenant), WorkspaceKind: c.EffectiveWorkspace.Kind, WorkspacePath: OrNull(c.EffectiveWorkspace.Path),
		BranchName: OrNull(c.BranchName()), IdempotencyKey: OrNull(c.IdempotencyKey), CreatedBy: c.CreatedBy, CreatedAt: unix(c.CreatedAt),
		ScheduledAt: unixOrNull(c.ScheduledAt), StartedAt: unixOrNull(c.StartedAt), CompletedAt: unixOrNull(c.CompletedAt),
		Result: OrNull(c.Result), MaxRetries: OrNull(c.MaxRetries), MaxRuntimeSeconds: OrNull(c.MaxRuntime.Seconds()),
		AtMostOnce: c.AtMostOnce, ConsecutiveFailures: c.Failures, EffectiveLimit: c.Limit.Attempts, LimitSource: c.Limit.Source,
		LastFailureError: OrNull(c.LastError), BlockReason: OrNull(c.Block.Reason), BlockKind: OrNull(c.Block.Kind),
		Cause: OrNull(c.Block.Cause), Warnings: []string{},
	}
	if w := c.Waiting; w != nil {
		t.Waiting = &Waiting{Reason: w.Reason, Detail: w.Detail, Until: unixOrNull(w.Until)}
	}
	if c.Warning != "" {
		t.Warnings = []string{c.Warning}
	}
	return t
}

// Show is a card with all that has happened to it.
type Show struct {
	Task          Task         `json:"task"`
	LatestSummary *string      `json:"latest_summary"`
	Parents       []task.ID    `json:"parents"`
	Children      []task.ID    `json:"children"`
	Comments      []Comment    `json:"comments" doc:"The latest 500, oldest first."`
	Events        []Event      `json:"events" doc:"The latest 500, oldest first."`
	Runs          []Run        `json:"runs" doc:"The latest 500, oldest first."`
	Attachments   []Attachment `json:"attachments" doc:"The latest 500, oldest first."`
}

// Comment is a note on a card.
type Comment struct {
	Author    string `json:"author"`
	Body      string `json:"body"`
	CreatedAt Unix   `json:"created_at"`
}

// FromHistory converts a card's history and its events.
func FromHistory(h task.History, events []stream.Event) Show {
	return Show{
		Task:          FromCard(h.Card),
		LatestSummary: OrNull(h.LatestSummary()),
		Parents:       List(h.Parents, func(p task.Parent) task.ID { return p.ID }),
		Children:      List(h.Children, func(r task.Ref) task.ID { return r.ID }),
		Comments:      List(h.Comments, func(c task.Comment) Comment { return Comment{c.Author, c.Body, unix(c.CreatedAt)} }),
		Events:        List(events, FromEvent),
		Runs:          List(h.Runs, FromRun),
		Attachments:   List(h.Attachments, FromAttachment),
	}
}

// WorkerShow is what a worker sees of its card.
type WorkerShow struct {
	Show
	ParentResults []ParentResult `json:"parent_results"`
	WorkerContext string         `json:"worker_context"`
}

// ParentResult is what a parent card handed over.
type ParentResult struct {
	ID       task.ID         `json:"id"`
	Title    string          `json:"title"`
	Summary  *string         `json:"summary"`
	Result   *string         `json:"result"`
	Metadata json.RawMessage `json:"metadata"`
}

// FromParent converts a parent.
func FromParent(p task.Parent) ParentResult {
	return ParentResult{ID: p.ID, Title: p.Title, Summary: OrNull(p.Summary), Result: OrNull(p.Result), Metadata: p.Metadata}
}

// Context is what a worker is told, as Markdown.
type Context struct {
	Context string `json:"context"`
}

// Attachment is a file on a card.
type Attachment struct {
	ID         int64   `json:"id"`
	TaskID     task.ID `json:"task_id"`
	Filename   string  `json:"filename"`
	Size       int64   `json:"size"`
	UploadedBy string  `json:"uploaded_by"`
	CreatedAt  Unix    `json:"created_at"`
}

// FromAttachment converts an attachment.
func FromAttachment(a task.Attachment) Attachment {
	return Attachment{ID: a.ID, TaskID: a.TaskID, Filename: a.Filename, Size: a.Size, UploadedBy: a.UploadedBy, CreatedAt: unix(a.CreatedAt)}
}
