package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
)

// Runs is the attempts at cards.
type Runs struct{ s *Store }

// Get returns one run.
func (rs Runs) Get(ctx context.Context, id task.RunID) (task.Run, error) {
	return read(ctx, rs.s, func(v *view) (task.Run, error) { return v.run(id) })
}

// Open returns the runs that have not closed.
func (rs Runs) Open(ctx context.Context) ([]task.Run, error) {
	return read(ctx, rs.s, (*view).openRuns)
}

// ByToken returns the run that a worker's token belongs to, for as long as the token works.
func (rs Runs) ByToken(ctx context.Context, token string) (task.Run, error) {
	id, _, _ := strings.Cut(strings.TrimPrefix(token, runTokenPrefix), "_")
	run, err := read(ctx, rs.s, func(v *view) (task.Run, error) {
		return one(v, bindRun, selectRuns+` WHERE id = ? AND token_hash = ?`, id, hashSecret(token))
	})
	if errors.Is(err, sql.ErrNoRows) || (err == nil && !run.Live()) {
		return task.Run{}, task.ErrRunOver
	}
	return run, err
}

// Apply applies a rule to a run's card, and returns the run as it then stands.
// If the run has closed meanwhile, its error is [task.ErrRunOver].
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
	return write(ctx, rs.s, func(t *tx) (int64, error) {
		if _, err := t.changeRun(run, task.ByWorker(task.Heartbeat(""))); err != nil {
			return 0, err
		}
		return t.appendWithKey(stream.Event{
			Stream: name, Kind: drafts[0].Kind, Payload: drafts[0].Payload, Actor: run.Profile, TaskID: string(run.TaskID), RunID: int64(run.ID),
		}, nil)
	})
}

// RunFilter picks runs. Its zero value picks all.
type RunFilter struct {
	TaskID      task.ID
	Outcome     task.Outcome
	Profile     string
	Cause       task.Cause
	Since       time.Time
	OldestFirst bool
}

func (f RunFilter) conditions() *conditions {
	var c conditions
	c.when(f.TaskID != "", `task_id = ?`, f.TaskID)
	c.when(f.Outcome != "", `outcome = ?`, f.Outcome)
	c.when(f.Profile != "", `profile = lower(?)`, f.Profile)
	c.when(f.Cause != "", `cause = ? AND cause != ''`, f.Cause)
	// The bound on the id ends a walk down any index. It is not enough, as an imported run is older than its id says.
	c.when(!f.Since.IsZero(), `+started_at >= ? AND id >= (SELECT min(id) FROM (
		SELECT first_run AS id FROM run_counts WHERE grain = 3600000 AND started_at > ? - 3600000 UNION ALL SELECT id FROM runs WHERE outcome = ''))`, at(&f.Since), at(&f.Since))
	return &c
}

// RunWithCard is a run with the card that it belongs to, as that card is now.
type RunWithCard struct {
	task.Run
	Card   task.Ref
	Latest bool // the card has had no run since
}

// List returns up to n runs that follow the one with this id, or the first n if that is 0.
func (rs Runs) List(ctx context.Context, f RunFilter, after task.RunID, n int) ([]RunWithCard, error) {
	where := f.conditions()
	beyond, order := `id < ?`, ` ORDER BY 1 DESC`
	if f.OldestFirst {
		beyond, order = `id > ?`, ` ORDER BY 1`
	}
	where.when(after != 0, beyond, after)

	return read(ctx, rs.s, func(v *view) ([]RunWithCard, error) {
		if f.TaskID != "" {
			if _, err := v.task(f.TaskID); err != nil {
				return nil, err
			}
		}
		return all(v, func(a *RunWithCard) []any {
			return append(bindRun(&a.Run), &a.Card.ID, &a.Card.Title, &a.Card.Status, &a.Latest)
		}, `SELECT page.*, tasks.id, title, status, attempt = attempts
			FROM (`+selectRuns+where.String()+order+` LIMIT ?) AS page JOIN tasks ON tasks.id = task_id`+order,
			append(where.args, n)...)
	})
}
