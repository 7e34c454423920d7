package store

import (
	"database/sql"
	"errors"
	"time"

	"andon/internal/fault"
	"andon/internal/task"
)

func bindRun(r *task.Run) []column {
	return []column{
		rowIDColumn("id", &r.ID),
		stringColumn("task_id", &r.TaskID),
		intColumn("attempt", &r.Attempt),
		stringColumn("stage", &r.Stage),
		stringColumn("purpose", &r.Purpose),
		stringColumn("schedule", &r.Schedule),
		stringColumn("base", &r.Base),
		stringColumn("profile", &r.Profile),
		stringColumn("agent", &r.Agent),
		stringColumn("completion", &r.Completion),
		boolColumn("checked", &r.HasCheck),
		durationColumn("max_runtime", &r.MaxRuntime),
		intColumn("allowance", &r.Allowance),
		boolColumn("sandboxed", &r.Sandboxed),
		stringColumn("marker", &r.Marker),
		blobColumn("token_hash", &r.TokenHash),
		intColumn("round", &r.Round),
		timeColumn("started_at", &r.StartedAt),

		intColumn("worker_pid", &r.WorkerPID),
		timeColumn("heartbeat_at", &r.HeartbeatAt),
		stringColumn("heartbeat_note", &r.HeartbeatNote),
		stringColumn("latest_action", &r.LatestAction),
		intColumn("last_comment", &r.LastComment),
		boolColumn("has_unread_comments", &r.HasUnreadComments),
		stringColumn("verdict", &r.Verdict),
		stringColumn("block_kind", &r.BlockKind),
		intColumn("made", &r.CardsCreated),
		stringColumn("stop", &r.StopReason),
		stringColumn("stopped_by", &r.StoppedBy),
		stringColumn("problem", &r.Problem),
		timeColumn("stuck_at", &r.StuckAt),

		stringColumn("outcome", &r.Outcome),
		boolColumn("gave_up", &r.GaveUp),
		timeColumn("ended_at", &r.EndedAt),
		nullIntColumn("exit_code", &r.ExitCode),
		stringColumn("summary", &r.Summary),
		rawJSONColumn("metadata", &r.Metadata),
		stringColumn("error", &r.Error),
		stringColumn("warning", &r.Warning),
		stringColumn("cause", &r.Cause),
		jsonColumn("usage", &r.Usage, task.Usage.Equal),
		jsonColumn("changes", &r.Changes, (*task.WorktreeChanges).Equal),
		jsonColumn("check_result", &r.Check, equalPointers),
	}
}

func (v *view) run(id task.RunID) (task.Run, error) {
	run, err := selectRow(v, bindRun, `FROM runs WHERE id = ?`, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.New(fault.NotFound, "there is no run %d", id)
	}
	return run, err
}

func (v *view) openRuns() ([]task.Run, error) {
	return selectRows(v, bindRun, `FROM runs WHERE outcome = '' ORDER BY id`)
}

// lastRun returns a card's latest run, or nil if it has had none.
func (v *view) lastRun(card task.Task) (*task.Run, error) {
	return v.lastRunWhere(`task_id = ?`, card.ID)
}

// lastWorkRun is like [view.lastRun], but passes over reviews and landings.
func (v *view) lastWorkRun(card task.Task) (*task.Run, error) {
	return v.lastRunWhere(`task_id = ? AND stage = 'work'`, card.ID)
}

func (v *view) lastRunWhere(condition string, id task.ID) (*task.Run, error) {
	run, err := selectRow(v, bindRun, `FROM runs WHERE `+condition+` ORDER BY attempt DESC LIMIT 1`, id)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &run, nil
}

func (t *tx) insertRun(run *task.Run) error {
	t.changes.Topics |= TopicRuns
	if err := t.insertRow("runs", bindRun(run)); err != nil {
		return err
	}
	return t.countRunIfClosed(run)
}

// updateRun stores the fields of an open run that have changed. If none has, it writes nothing and notifies nobody.
func (t *tx) updateRun(old, run *task.Run) error {
	if err := t.keepLatestActionBlank(old, run); err != nil {
		return err
	}
	changed := changedColumns(bindRun, old, run)
	if len(changed) == 0 {
		return nil
	}
	t.changes.Topics |= TopicRuns
	if run.StopReason != old.StopReason || run.Verdict != old.Verdict {
		t.changes.Topics |= TopicStopsAndVerdicts
	}
	if err := t.updateRows("runs", changed, `WHERE id = ?`, int64(old.ID)); err != nil {
		return err
	}
	if err := t.markCommentsReceived(old, run); err != nil {
		return err
	}
	return t.countRunIfClosed(run)
}

// countRunIfClosed adds a closed run to the counts of the minute and the hour in which it started.
func (t *tx) countRunIfClosed(run *task.Run) error {
	if run.Open() {
		return nil
	}
	for _, grain := range []time.Duration{time.Minute, time.Hour} {
		err := t.upsertRow("run_counts", []column{
			durationColumn("grain", &grain),
			timeColumn("started_at", new(run.StartedAt.Truncate(grain))),
			stringColumn("profile", &run.Profile),
			stringColumn("outcome", &run.Outcome),
			intColumn("n", new(1)),
			intColumn("first_run", &run.ID),
		}, `ON CONFLICT DO UPDATE SET n = n + 1, first_run = min(first_run, excluded.first_run)`)
		if err != nil {
			return err
		}
	}
	return nil
}
