package hermes

import (
	"cmp"
	"context"
	"time"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
)

// defaultActor stands in wherever Hermes does not say who did something.
const defaultActor = "hermes"

// Card is one of Hermes's cards, ready to be stored. Run ids count from 1 over the whole board.
type Card struct {
	task.ImportedCard
	Comments []task.Comment
	Files    []File
}

// EachCard visits the chosen cards, oldest first. Only one is in memory at a time.
func (b *Board) EachCard(ctx context.Context, visit func(Card) error) error {
	const cards = `SELECT tasks.* FROM tasks WHERE rowid IN (SELECT place FROM chosen) ORDER BY created_at, rowid`
	return b.eachRow(ctx, cards, nil, func(r row) error {
		notes := &cardNotes{report: &b.Report, cardID: r.raw("id")}
		card, err := b.readCard(ctx, cardRow{row: r, cardNotes: notes})
		if err != nil {
			return err
		}
		return visit(card)
	})
}

func (b *Board) readCard(ctx context.Context, r cardRow) (Card, error) {
	var c Card
	c.Task = taskOf(r)
	if err := b.readHistory(ctx, r.cardNotes, &c); err != nil {
		return Card{}, err
	}
	if err := b.readStatus(ctx, r, &c); err != nil {
		return Card{}, err
	}
	c.Normalize()

	unfinished := c.Status != task.Done && c.Status != task.Archived
	if unfinished && c.Workspace.Kind == task.Scratch && r.raw("workspace_path") != "" {
		b.Report.LeftOut.Add("scratch folders of unfinished cards", r.cardID)
	}
	if err := b.addKeptEvent(ctx, r); err != nil {
		return Card{}, err
	}
	for _, file := range r.fullTexts {
		file.CreatedAt = c.CreatedAt
		c.addFile(file, &b.Report)
	}
	return c, nil
}

func taskOf(r cardRow) task.Task {
	t := task.Task{
		ID:             task.ID(r.cardID),
		IdempotencyKey: r.line("idempotency_key"),
		CreatedBy:      cmp.Or(r.line("created_by"), defaultActor),
		CreatedAt:      createdAt(r.row),
		Settings:       settingsOf(r),
		State: task.State{
			StartedAt:   r.time("started_at"),
			CompletedAt: r.time("completed_at"),
			Failures:    max(0, r.number("consecutive_failures")),
			LastError:   r.text("last_failure_error", limit.Note),
			Handoff:     task.Handoff{Result: r.text("result", limit.Note)},
		},
	}
	if t.CreatedAt.Unix() == 0 {
		r.reportUnusable("created_at")
	}
	return t
}

func settingsOf(r cardRow) task.Settings {
	s := task.Settings{
		Title:      cmp.Or(r.line("title"), "Untitled"),
		Body:       text.NormalizeNewlines(r.text("body", limit.Body)),
		Assignee:   r.name("assignee"),
		Priority:   r.number("priority"),
		Tenant:     r.line("tenant"),
		Workspace:  workspaceOf(r),
		Branch:     r.utf8("branch_name"),
		MaxRuntime: runtimeOf(r),
	}
	if r.raw("max_retries") != "" {
		// The limit counts attempts, so in Hermes 0 has the same effect as 1. Here 0 would mean the board's limit.
		s.MaxRetries = max(1, r.number("max_retries"))
	}
	if fault.FieldOf(task.Draft{Settings: s}.Check()) == "branch_name" {
		r.reportUnusable("branch_name")
		s.Branch = ""
	}
	return s
}

func workspaceOf(r cardRow) task.Workspace {
	spec := r.word("workspace_kind")
	if spec != "" && spec != string(task.Scratch) { // The path of a scratch folder means nothing outside Hermes.
		spec += ":" + r.raw("workspace_path")
	}
	workspace, err := task.ParseWorkspace(spec, "")
	if err != nil {
		r.reportUnusable("workspace_kind")
		r.reportUnusable("workspace_path")
		return task.Workspace{}
	}
	return workspace
}

func runtimeOf(r cardRow) time.Duration {
	seconds := r.number("max_runtime_seconds")
	runtime, err := input.Seconds("max_runtime_seconds", float64(seconds))
	if err != nil && seconds != 0 {
		r.reportUnusable("max_runtime_seconds")
	}
	return runtime
}
