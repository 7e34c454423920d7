package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"andon/internal/stream"
	"andon/internal/task"
)

// Runs reads and changes runs. A run is one attempt at a card.
type Runs struct{ s *Store }

// Get returns one run.
func (rs Runs) Get(ctx context.Context, id task.RunID) (task.Run, error) {
	return read(ctx, rs.s, func(v *view) (task.Run, error) { return v.run(id) })
}

// Open returns the runs that have not closed.
func (rs Runs) Open(ctx context.Context) ([]task.Run, error) {
	return read(ctx, rs.s, (*view).openRuns)
}

// ByToken returns the run that a worker's token belongs to.
// If the token is unknown or no longer works, the error is [task.ErrRunOver].
func (rs Runs) ByToken(ctx context.Context, token string) (task.Run, error) {
	id, _, _ := strings.Cut(strings.TrimPrefix(token, runTokenPrefix), "_")
	run, err := read(ctx, rs.s, func(v *view) (task.Run, error) {
		return selectRow(v, bindRun, `FROM runs WHERE id = ? AND token_hash = ?`, id, hashSecret(token))
	})
	if errors.Is(err, sql.ErrNoRows) {
		return task.Run{}, task.ErrRunOver
	}
	if err != nil {
		return task.Run{}, err
	}
	if !run.Live() {
		return task.Run{}, task.ErrRunOver
	}
	return run, nil
}

// Apply applies an action to a run's card, and returns the updated run.
// If the run has closed in the meantime, the error is [task.ErrRunOver].
func (rs Runs) Apply(ctx context.Context, run task.Run, action task.Action) (task.Run, error) {
	return write(ctx, rs.s, func(t *tx) (task.Run, error) { return t.changeRun(run, action) })
}

func (t *tx) changeRun(run task.Run, action task.Action) (task.Run, error) {
	c, err := t.changeByID(run.TaskID, task.Dispatcher, func(c *task.Change) error {
		if c.Task.OpenRun != run.ID {
			return task.ErrRunOver
		}
		return action(c)
	})
	if err != nil {
		return task.Run{}, err
	}
	return *c.Run, nil
}

// Emit appends an event at the request of a run's worker, and returns its id.
func (rs Runs) Emit(ctx context.Context, run task.Run, name string, draft stream.Draft) (int64, error) {
	name, drafts, err := stream.CleanAppend(name, []stream.Draft{draft})
	if err != nil {
		return 0, err
	}
	event := stream.Event{
		Stream:  name,
		Kind:    drafts[0].Kind,
		Payload: drafts[0].Payload,
		Actor:   run.Profile,
		TaskID:  string(run.TaskID),
		RunID:   int64(run.ID),
	}
	return write(ctx, rs.s, func(t *tx) (int64, error) {
		if _, err := t.changeRun(run, task.ByWorker(task.Heartbeat(""))); err != nil {
			return 0, err
		}
		card, err := t.taskWithoutBody(run.TaskID)
		if err != nil {
			return 0, err
		}
		event.TriggerDepth = card.TriggerDepth
		return t.appendEventWithKey(event, "")
	})
}

// RunWithCard is a run with the current state of its card.
type RunWithCard struct {
	task.Run
	Card   task.Ref
	Latest bool // Latest is true if the card has had no run since.
	// Asks is true if the card is stopped on a question.
	Asks bool
	// AtCostLimit is true if the card is blocked because it has reached its cost limit.
	AtCostLimit bool
}

func bindRunWithCard(r *RunWithCard) []column {
	columns := qualify("page", bindRun(&r.Run))
	columns = append(columns, bindRef(&r.Card)...)
	return append(columns,
		boolColumn("page.attempt = tasks.attempts", &r.Latest),
		boolColumn("tasks.block_kind = 'needs_input'", &r.Asks),
		boolColumn("tasks.block_kind = 'over_budget'", &r.AtCostLimit),
	)
}

// List returns up to n runs that follow the one with this id, or the first n if the id is 0.
func (rs Runs) List(ctx context.Context, f RunFilter, after task.RunID, n int) ([]RunWithCard, error) {
	if err := runIndex.prepare(ctx, rs.s, f.Search); err != nil {
		return nil, err
	}
	tables, key := f.source()
	where := f.conditions()
	direction := `DESC`
	if f.OldestFirst {
		direction = `ASC`
		where.addIf(after != 0, key+` > ?`, after)
	} else {
		where.addIf(after != 0, key+` < ?`, after)
	}
	from := `FROM (SELECT runs.* FROM ` + tables + where.String() + ` ORDER BY ` + key + ` ` + direction + ` LIMIT ?)
		AS page JOIN tasks ON tasks.id = page.task_id ORDER BY page.id ` + direction

	return read(ctx, rs.s, func(v *view) ([]RunWithCard, error) {
		if f.TaskID != "" {
			if _, err := v.task(f.TaskID); err != nil {
				return nil, err
			}
		}
		return selectRows(v, bindRunWithCard, from, append(where.args, n)...)
	})
}
