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
	taskColumns = identityColumns + ", " + settingsColumns + ", " + stateColumns

	selectTasks = `SELECT seq, ` + string(taskColumns) + ` FROM tasks`
)

var insertTask = (taskColumns + ", wake_at").insertInto("tasks")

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
	identity := []any{&t.Seq, &t.ID, &t.IdempotencyKey, &t.CreatedBy, at(&t.CreatedAt), &t.MadeBy, &t.Generation}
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
	var wakeAt time.Time
	if card.Status == task.Ready && card.NotBefore().After(t.now) {
		wakeAt = card.NotBefore()
	}
	if card.Seq == 0 {
		card.Seq, err = t.insert(insertTask, append(bindTask(card)[1:], at(&wakeAt))...)
	} else {
		var oldWake any = at(new(time.Time))
		if !old.NotBefore().IsZero() {
			oldWake = nil // a pass may have cleared it since, so it is set again
		}
		err = t.amend("tasks", card.Seq, taskColumns+", wake_at", append(bindTask(&old)[1:], oldWake), append(bindTask(card)[1:], at(&wakeAt)))
	}
	if searchable(old) != searchable(*card) {
		t.reindex = append(t.reindex, card.Seq)
	}
	t.news.Topics |= TopicCards
	return err
}
