package store

import (
	"database/sql"
	"errors"
	"slices"
	"time"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
)

const (
	identityColumns columns = `id, idempotency_key, created_by, created_at, made_by, generation`
	settingsColumns columns = `title, assignee, priority, tenant, workspace_kind, workspace_path, branch,
		max_retries, max_runtime, scheduled_at, at_most_once, body`
	stateColumns columns = `status, since, started_at, completed_at, open_parents, open_run, attempts, failures,
		lost_runs, rate_limits, retry_at, last_error, last_outcome, block_reason, block_kind, cause, block_history, on_trial, summary, result, metadata`
	taskColumns        = identityColumns + ", " + settingsColumns + ", " + stateColumns
	writtenTaskColumns = taskColumns + ", wake_at"

	selectTasks = `SELECT seq, ` + string(taskColumns) + ` FROM tasks`
)

var insertTask = writtenTaskColumns.insertInto("tasks")

func bindSettings(s *task.Settings) []any {
	return []any{
		&s.Title, &s.Assignee, &s.Priority, &s.Tenant, &s.Workspace.Kind, &s.Workspace.Path, &s.Branch,
		&s.MaxRetries, lasting(&s.MaxRuntime), at(&s.ScheduledAt), &s.AtMostOnce, &s.Body,
	}
}

func bindState(s *task.State) []any {
	return []any{
		&s.Status, at(&s.Since), at(&s.StartedAt), at(&s.CompletedAt), &s.OpenParents, &s.OpenRun, &s.Attempts, &s.Failures,
		&s.LostRuns, &s.RateLimits, at(&s.RetryAt), &s.LastError, &s.LastOutcome, &s.Block.Reason, &s.Block.Kind, &s.Block.Cause, asJSON(&s.BlockHistory),
		&s.OnTrial, &s.Summary, &s.Result, raw(&s.Metadata),
	}
}

func bindTask(t *task.Task) []any {
	identity := []any{&t.Seq, &t.ID, &t.IdempotencyKey, &t.CreatedBy, at(&t.CreatedAt), &t.CreatorCard, &t.Generation}
	return slices.Concat(identity, bindSettings(&t.Settings), bindState(&t.State))
}

func bindRef(r *task.Ref) []any {
	return []any{&r.ID, &r.Title, &r.Status}
}

func (v *view) task(id task.ID) (task.Task, error) {
	t, err := one(v, bindTask, selectTasks+` WHERE id = ?`, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.New(fault.NotFound, "there is no card %s: `andon list` shows the ids", text.Quote(string(id)))
	}
	return t, err
}

// saveTask writes a new card, or what has changed of an old one.
func (t *tx) saveTask(old task.Task, card *task.Task) (err error) {
	fields := bindTask(card)[1:]
	fields = append(fields, at(new(card.WakeAt(t.now))))
	if card.Seq == 0 {
		card.Seq, err = t.insert(insertTask, fields...)
	} else {
		err = t.amend("tasks", card.Seq, writtenTaskColumns, append(bindTask(&old)[1:], storedWakeAt(old)), fields)
	}
	if searchable(old) != searchable(*card) {
		t.reindex = append(t.reindex, card.Seq)
	}
	t.changes.Topics |= TopicCards
	return err
}

// storedWakeAt is what a card's row holds for wake_at, which is never read and which a pass may have cleared.
// Only a card that has no time to wait for is sure to have none.
func storedWakeAt(card task.Task) any {
	if card.NotBefore().IsZero() {
		return at(&time.Time{})
	}
	return unknown{}
}
