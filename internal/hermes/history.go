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

func (b *Board) readHistory(ctx context.Context, f *fitter, c *Card) error {
	eachOf := func(noun string, read func(part)) error {
		n := 0
		// The copy numbers its rows from 1, in Hermes's order, whatever ids they had.
		return b.each(ctx, `SELECT rowid AS place, * FROM task_`+noun+`s WHERE task_id = ? ORDER BY rowid`, []any{f.id}, func(r row) error {
			n++
			read(part{row: r, fitter: f, prefix: fmt.Sprintf("%s-%d-", noun, n)})
			return nil
		})
	}
	return cmp.Or(
		eachOf("run", func(p part) { c.Runs = append(c.Runs, runOf(p, c.Task)) }),
		eachOf("comment", func(p part) { c.Comments = append(c.Comments, commentOf(p, c.Task)) }),
		eachOf("attachment", func(p part) { c.addFile(b.fileOf(p, c.Task), &b.Report) }),
	)
}

func commentOf(p part, card task.Task) task.Comment {
	return task.Comment{
		Author: cmp.Or(p.line("author"), actor), Body: p.text("body", limit.Note), CreatedAt: cmp.Or(p.time("created_at"), card.CreatedAt),
	}
}

func runOf(p part, card task.Task) task.Run {
	run := task.Run{
		ID: task.RunID(p.number("place")), Profile: p.name("profile"), MaxRuntime: runtimeOf(p), WorkerPID: p.number("worker_pid"),
		StartedAt: cmp.Or(p.time("started_at"), card.CreatedAt), HeartbeatAt: p.time("last_heartbeat_at"), EndedAt: p.time("ended_at"),
		Summary: p.text("summary", limit.Note), Error: p.text("error", limit.Note), Metadata: p.object("metadata", limit.Note),
		Outcome: task.Outcome(p.name("outcome")),
	}
	if run.Open() && !run.EndedAt.IsZero() { // only its status says how it ended
		switch status := p.name("status"); status {
		case "done":
			run.Outcome = task.Completed
		case "running":
		default:
			run.Outcome = task.Outcome(status)
		}
	}
	var facts struct {
		ProtocolViolation bool `json:"protocol_violation"`
	}
	if run.Outcome == task.Crashed && json.Unmarshal(run.Metadata, &facts) == nil && facts.ProtocolViolation {
		run.Outcome = task.ProtocolViolation
	}
	return run
}

// EachEvent visits the chosen cards' events in Hermes's order. Run ids are those of [Card].
func (b *Board) EachEvent(ctx context.Context, visit func(stream.Event) error) error {
	const events = `SELECT id, task_id, kind, payload, created_at,
		(SELECT min(rowid) FROM task_runs AS run WHERE run.task_id = event.task_id AND run.id = event.run_id) AS run
		FROM task_events AS event WHERE task_id IN (SELECT id FROM chosen) ORDER BY rowid`
	return b.each(ctx, events, nil, func(r row) error {
		p := part{row: r, fitter: &fitter{report: &b.Report, id: r.raw("task_id")}, prefix: "event-" + text.Truncate(r.raw("id"), 20) + "-"}
		e := stream.Event{
			Stream: stream.Imported, Kind: stream.ImportedKind(r.raw("kind")), Payload: p.object("payload", limit.Body),
			Actor: actor, TaskID: p.id, RunID: int64(p.number("run")), CreatedAt: createdAt(r),
		}
		if e.Kind != r.raw("kind") {
			p.changed("names that were respelled", "kind")
		}
		if e.CreatedAt.Unix() == 0 {
			p.unusable("created_at")
		}
		if e.Payload == nil {
			e.Payload = json.RawMessage(`{}`)
		}
		return visit(e)
	})
}
