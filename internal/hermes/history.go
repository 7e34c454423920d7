package hermes

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"andon/internal/limit"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
)

// readHistory adds to a card its runs, comments and attachments.
func (b *Board) readHistory(ctx context.Context, notes *cardNotes, c *Card) error {
	err := b.eachHistoryRow(ctx, notes, "task_runs", "run", func(r cardRow) {
		c.Runs = append(c.Runs, runOf(r, c.Task))
	})
	if err != nil {
		return err
	}
	err = b.eachHistoryRow(ctx, notes, "task_comments", "comment", func(r cardRow) {
		c.Comments = append(c.Comments, commentOf(r, c.Task))
	})
	if err != nil {
		return err
	}
	return b.eachHistoryRow(ctx, notes, "task_attachments", "attachment", func(r cardRow) {
		c.addFile(b.fileOf(r, c.Task), &b.Report)
	})
}

// eachHistoryRow visits one card's rows of a table. The report calls each of them by the noun and a number.
func (b *Board) eachHistoryRow(ctx context.Context, notes *cardNotes, table, noun string, visit func(cardRow)) error {
	// The copy numbers its rows from 1, in Hermes's order, whatever ids they had.
	query := `SELECT rowid AS place, * FROM ` + table + ` WHERE task_id = ? ORDER BY rowid`
	n := 0
	return b.eachRow(ctx, query, []any{notes.cardID}, func(r row) error {
		n++
		visit(cardRow{row: r, cardNotes: notes, prefix: fmt.Sprintf("%s-%d-", noun, n)})
		return nil
	})
}

func commentOf(r cardRow, card task.Task) task.Comment {
	return task.Comment{
		Author:    cmp.Or(r.line("author"), defaultActor),
		Body:      r.text("body", limit.Note),
		CreatedAt: cmp.Or(r.time("created_at"), card.CreatedAt),
	}
}

func runOf(r cardRow, card task.Task) task.Run {
	run := task.Run{
		ID:          task.RunID(r.number("place")),
		Profile:     r.name("profile"),
		MaxRuntime:  runtimeOf(r),
		WorkerPID:   r.number("worker_pid"),
		StartedAt:   cmp.Or(r.time("started_at"), card.CreatedAt),
		HeartbeatAt: r.time("last_heartbeat_at"),
		EndedAt:     r.time("ended_at"),
		Summary:     r.text("summary", limit.Note),
		Error:       r.text("error", limit.Note),
		Metadata:    r.object("metadata", limit.Note),
		Outcome:     task.Outcome(r.name("outcome")),
	}
	if run.Open() && !run.EndedAt.IsZero() {
		run.Outcome = outcomeOfStatus(r.name("status"))
	}
	if run.Outcome == task.Crashed && marksProtocolViolation(run.Metadata) {
		run.Outcome = task.ProtocolViolation
	}
	return run
}

// outcomeOfStatus is for a run that has ended without an outcome, so that only its status says how.
func outcomeOfStatus(status string) task.Outcome {
	switch status {
	case "done":
		return task.Completed
	case "running":
		return ""
	default:
		return task.Outcome(status)
	}
}

func marksProtocolViolation(metadata json.RawMessage) bool {
	var fields struct {
		ProtocolViolation bool `json:"protocol_violation"`
	}
	err := json.Unmarshal(metadata, &fields)
	return err == nil && fields.ProtocolViolation
}

// EachEvent visits the chosen cards' events in Hermes's order. Run ids are those of [Card].
func (b *Board) EachEvent(ctx context.Context, visit func(stream.Event) error) error {
	const events = `SELECT id, task_id, kind, payload, created_at,
		(SELECT min(rowid) FROM task_runs AS run WHERE run.task_id = event.task_id AND run.id = event.run_id) AS run
		FROM task_events AS event WHERE task_id IN (SELECT id FROM chosen) ORDER BY rowid`
	return b.eachRow(ctx, events, nil, func(r row) error {
		notes := &cardNotes{report: &b.Report, cardID: r.raw("task_id")}
		prefix := "event-" + text.Truncate(r.raw("id"), 20) + "-"
		return visit(eventOf(cardRow{row: r, cardNotes: notes, prefix: prefix}))
	})
}

func eventOf(r cardRow) stream.Event {
	e := stream.Event{
		Stream:    stream.Imported,
		Kind:      stream.ValidKind(r.raw("kind")),
		Payload:   r.object("payload", limit.Body),
		Actor:     defaultActor,
		TaskID:    r.cardID,
		RunID:     int64(r.number("run")),
		CreatedAt: createdAt(r.row),
	}
	if e.Kind != r.raw("kind") {
		r.reportChange("names that were respelled", "kind")
	}
	if e.CreatedAt.Unix() == 0 {
		r.reportUnusable("created_at")
	}
	if e.Payload == nil {
		e.Payload = json.RawMessage(`{}`)
	}
	return e
}
