package hermes

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
)

// actor is who did the things for which Hermes names nobody.
const actor = "hermes"

// Card is one of Hermes's cards, ready to be stored. Run ids count from 1 over the whole board.
type Card struct {
	task.ImportedCard
	Comments []task.Comment
	Files    []File
}

// EachCard visits the chosen cards, oldest first. It holds one at a time.
func (b *Board) EachCard(ctx context.Context, visit func(Card) error) error {
	const cards = `SELECT tasks.* FROM tasks WHERE rowid IN (SELECT place FROM chosen) ORDER BY created_at, rowid`
	return b.each(ctx, cards, nil, func(r row) error {
		card, err := b.card(ctx, part{row: r, fitter: &fitter{report: &b.Report, id: r.raw("id")}})
		if err != nil {
			return err
		}
		return visit(card)
	})
}

func (b *Board) card(ctx context.Context, p part) (c Card, err error) {
	c.Task = task.Task{
		ID: task.ID(p.id), IdempotencyKey: p.line("idempotency_key"),
		CreatedBy: cmp.Or(p.line("created_by"), actor), CreatedAt: createdAt(p.row), Settings: settingsOf(p),
		State: task.State{
			StartedAt: p.time("started_at"), CompletedAt: p.time("completed_at"),
			Failures: max(0, p.number("consecutive_failures")), LastError: p.text("last_failure_error", limit.Note),
			Handoff: task.Handoff{Result: p.text("result", limit.Note)},
		},
	}
	if c.CreatedAt.Unix() == 0 {
		p.unusable("created_at")
	}
	if err := b.readHistory(ctx, p.fitter, &c); err != nil {
		return c, err
	}
	if err := b.readStatus(ctx, p, &c); err != nil {
		return c, err
	}
	c.Normalize()

	if c.Workspace.Kind == task.Scratch && p.raw("workspace_path") != "" && c.Status != task.Done && c.Status != task.Archived {
		b.Report.LeftOut.Add("scratch folders of unfinished cards", p.id)
	}
	if err := b.keepTheRest(ctx, p); err != nil {
		return c, err
	}
	for _, whole := range p.whole {
		whole.CreatedAt = c.CreatedAt
		c.addFile(whole, &b.Report)
	}
	return c, nil
}

func settingsOf(p part) task.Settings {
	s := task.Settings{
		Title: cmp.Or(p.line("title"), "Untitled"), Body: text.LF(p.text("body", limit.Body)),
		Assignee: p.name("assignee"), Priority: p.number("priority"), Tenant: p.line("tenant"),
		Workspace: workspaceOf(p), Branch: p.utf8("branch_name"), MaxRuntime: runtimeOf(p),
	}
	if p.raw("max_retries") != "" {
		s.MaxRetries = max(1, p.number("max_retries")) // as it counts attempts, 0 stops a card as soon as 1 does
	}
	if fault.FieldOf(task.Draft{Settings: s}.Check()) == "branch_name" {
		p.unusable("branch_name")
		s.Branch = ""
	}
	return s
}

func workspaceOf(p part) task.Workspace {
	spec := p.word("workspace_kind")
	if spec != "" && spec != string(task.Scratch) { // the path of a scratch folder is Hermes's own
		spec += ":" + p.raw("workspace_path")
	}
	workspace, err := task.ParseWorkspace(spec, "")
	if err != nil {
		p.unusable("workspace_kind")
		p.unusable("workspace_path")
		return task.Workspace{}
	}
	return workspace
}

func runtimeOf(p part) time.Duration {
	seconds := p.number("max_runtime_seconds")
	runtime, err := input.Seconds("max_runtime_seconds", float64(seconds))
	if err != nil && seconds != 0 {
		p.unusable("max_runtime_seconds")
	}
	return runtime
}

// readStatus parks a card whose status Andon lacks, so that it waits for a person.
func (b *Board) readStatus(ctx context.Context, p part, c *Card) (err error) {
	c.Blocks = p.number("block_recurrences")
	if c.Block, err = b.lastBlock(ctx, p, c); err != nil {
		return err
	}
	c.Status, err = task.ParseStatus(p.raw("status"))
	switch {
	case p.word("status") == "scheduled":
		b.Report.Changed.Add("scheduled cards, which are now blocked", p.id)
		reason := strings.TrimSuffix("scheduled in Hermes, with no time to wake: "+c.Block.Reason, ": ")
		c.Status, c.Block = task.Blocked, task.BlockInfo{Reason: cut(reason, limit.Note)}
	case err != nil:
		p.keep("cards of an unknown status, which are now blocked", "status")
		c.Status, c.Block = task.Blocked, task.BlockInfo{Reason: "its status in Hermes was " + text.Quote(p.raw("status"))}
	case c.Status == task.Running:
		b.Report.Changed.Add("running cards, which are queued again", p.id)
	}
	return nil
}

// isStop picks the events that say why a card stopped.
const isStop = `kind IN ('blocked', 'block_loop_detected', 'scheduled', 'gave_up')`

// lastBlock finds why a card last stopped. Hermes has no column for that, and may have pruned the event.
func (b *Board) lastBlock(ctx context.Context, p part, c *Card) (task.BlockInfo, error) {
	var event string
	var said struct{ Reason, Error string }
	err := b.each(ctx, `SELECT kind, payload FROM task_events WHERE task_id = ? AND `+isStop+` ORDER BY rowid DESC LIMIT 1`, []any{p.id},
		func(r row) error {
			event = r.raw("kind")
			_ = json.Unmarshal([]byte(r.raw("payload")), &said) // the run may still say why
			return nil
		})
	var last task.Run
	if len(c.Runs) > 0 {
		last = c.Runs[len(c.Runs)-1]
	}
	asked := last.Outcome == task.RunBlocked || last.Outcome == task.RunScheduled
	if event == "gave_up" || (event == "" && !asked && c.Failures > 0) {
		return task.BlockInfo{Reason: cut(cmp.Or(c.LastError, said.Error, last.Error), limit.Note), Kind: task.GaveUp}, err
	}
	if asked {
		said.Reason = cmp.Or(said.Reason, last.Summary)
	}
	why := task.BlockInfo{Reason: cut(strings.TrimSpace(said.Reason), limit.Note)}
	if kind := task.BlockKind(p.word("block_kind")); slices.Contains([]task.BlockKind{task.NeedsInput, task.Capability, task.Transient}, kind) {
		why.Kind = kind
	} else if kind != "" {
		p.unusable("block_kind")
	}
	return why, err
}
