package store

import (
	"database/sql"
	"errors"

	"andon/internal/fault"
	"andon/internal/task"
)

const (
	launchColumns   columns = `id, task_id, attempt, profile, agent, completion, checked, max_runtime, marker, token_hash, round, started_at`
	progressColumns columns = `worker_pid, heartbeat_at, heartbeat_note, verdict, block_kind, stop,
		outcome, gave_up, ended_at, exit_code, summary, metadata, error, cause, made, usage, changes, check_result`
	runColumns = launchColumns + ", " + progressColumns

	selectRuns = `SELECT ` + string(runColumns) + ` FROM runs`
)

var insertRun = runColumns.insertInto("runs")

func bindProgress(r *task.Run) []any {
	return []any{
		&r.WorkerPID, at(&r.HeartbeatAt), &r.HeartbeatNote, &r.Verdict, &r.BlockKind, &r.Stop,
		&r.Outcome, &r.GaveUp, at(&r.EndedAt), &r.ExitCode, &r.Summary, raw(&r.Metadata), &r.Error, &r.Cause,
		&r.CardsCreated, asJSON(&r.Usage), asJSON(&r.Changes), asJSON(&r.Check),
	}
}

func bindRun(r *task.Run) []any {
	launch := []any{
		&r.ID, &r.TaskID, &r.Attempt, &r.Profile, &r.Agent, &r.Completion, &r.Checked,
		lasting(&r.MaxRuntime), &r.Marker, &r.TokenHash, &r.Round, at(&r.StartedAt),
	}
	return append(launch, bindProgress(r)...)
}

func (v *view) run(id task.RunID) (task.Run, error) {
	run, err := one(v, bindRun, selectRuns+` WHERE id = ?`, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.New(fault.NotFound, "there is no run %d", id)
	}
	return run, err
}

func (v *view) openRuns() ([]task.Run, error) {
	return all(v, bindRun, selectRuns+` WHERE outcome = '' ORDER BY id`)
}

// saveRun writes a new run, for which old is nil, or the progress of an old one.
func (t *tx) saveRun(old, run *task.Run) (err error) {
	t.changes.Topics |= TopicHeartbeats
	if old == nil {
		err = t.exec(insertRun, bindRun(run)...)
	} else {
		if run.Stop != old.Stop || run.Verdict != old.Verdict {
			t.changes.Topics |= TopicOrders
		}
		err = t.amend("runs", int64(run.ID), progressColumns, bindProgress(old), bindProgress(run))
	}
	if err != nil || run.Open() {
		return err
	}
	return t.exec(`INSERT INTO run_counts VALUES (60000, ?1 / 60000 * 60000, ?2, ?3, 1, ?4), (3600000, ?1 / 3600000 * 3600000, ?2, ?3, 1, ?4)
		ON CONFLICT DO UPDATE SET n = n + 1, first_run = min(first_run, ?4)`, at(&run.StartedAt), run.Profile, run.Outcome, run.ID)
}

// lastRun returns a card's latest run, or nil if it has had none.
func (v *view) lastRun(t task.Task) (*task.Run, error) {
	runs, err := all(v, bindRun, selectRuns+` WHERE task_id = ? ORDER BY attempt DESC LIMIT 1`, t.ID)
	if len(runs) == 0 {
		return nil, err
	}
	return &runs[0], nil
}
