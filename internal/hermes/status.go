package hermes

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
)

// readStatus sets a card's status and block. A status that Andon lacks becomes blocked, so that a person decides.
func (b *Board) readStatus(ctx context.Context, r cardRow, c *Card) error {
	c.Blocks = r.number("block_recurrences")
	stop, err := b.lastStopEvent(ctx, r.cardID)
	if err != nil {
		return err
	}
	c.Block = lastBlock(r, c, stop)

	status, err := task.ParseStatus(r.raw("status"))
	switch {
	case r.word("status") == "scheduled":
		b.Report.Changed.Add("scheduled cards, which are now blocked", r.cardID)
		reason := strings.TrimSuffix("scheduled in Hermes, with no time to wake: "+c.Block.Reason, ": ")
		status = task.Blocked
		c.Block = task.BlockInfo{Reason: truncateBytes(reason, limit.Note)}
	case err != nil:
		r.keepOriginal("cards of an unknown status, which are now blocked", "status")
		status = task.Blocked
		c.Block = task.BlockInfo{Reason: "its status in Hermes was " + text.Quote(r.raw("status"))}
	case status == task.Running:
		b.Report.Changed.Add("running cards, which are queued again", r.cardID)
	}
	c.Status = status
	return nil
}

// isStopEvent is the SQL condition for the events that say why a card stopped.
const isStopEvent = `kind IN ('blocked', 'block_loop_detected', 'scheduled', 'gave_up')`

// stopEvent is an event that says why a card stopped.
type stopEvent struct {
	kind    string
	payload struct{ Reason, Error string }
}

// lastStopEvent returns the zero value if the card has no such event.
func (b *Board) lastStopEvent(ctx context.Context, cardID string) (stopEvent, error) {
	const query = `SELECT kind, payload FROM task_events
		WHERE task_id = ? AND ` + isStopEvent + ` ORDER BY rowid DESC LIMIT 1`
	var stop stopEvent
	err := b.eachRow(ctx, query, []any{cardID}, func(r row) error {
		stop.kind = r.raw("kind")
		// A broken payload is not an error, because the last run may still give the reason.
		_ = json.Unmarshal([]byte(r.raw("payload")), &stop.payload)
		return nil
	})
	return stop, err
}

// lastBlock works out why a card last stopped. Hermes has no column for that, and may have pruned the event.
func lastBlock(r cardRow, c *Card, stop stopEvent) task.BlockInfo {
	var lastRun task.Run
	if len(c.Runs) > 0 {
		lastRun = c.Runs[len(c.Runs)-1]
	}
	stoppedByWorker := lastRun.Outcome == task.RunBlocked || lastRun.Outcome == task.RunScheduled
	if stop.kind == "gave_up" || (stop.kind == "" && !stoppedByWorker && c.Failures > 0) {
		reason := cmp.Or(c.LastError, stop.payload.Error, lastRun.Error)
		return task.BlockInfo{Reason: truncateBytes(reason, limit.Note), Kind: task.GaveUp}
	}

	reason := stop.payload.Reason
	if reason == "" && stoppedByWorker {
		reason = lastRun.Summary
	}
	block := task.BlockInfo{Reason: truncateBytes(strings.TrimSpace(reason), limit.Note)}
	switch kind := task.BlockKind(r.word("block_kind")); kind {
	case "", task.NeedsInput, task.Capability, task.Transient:
		block.Kind = kind
	default:
		r.reportUnusable("block_kind")
	}
	return block
}
