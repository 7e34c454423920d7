package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"andon/internal/search"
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

// RunFilter selects runs. Its zero value selects all.
type RunFilter struct {
	TaskID   task.ID
	Outcome  task.OutcomeFilter
	Profile  string
	Schedule string
	Cause    task.Cause
	// Search is what a person typed, as [search.Terms] reads it.
	Search string
	// Since and Until bound the time at which a run started. Until itself is left out.
	Since, Until time.Time
	// OfAgents selects the runs that [Runs.Costs] adds up.
	OfAgents    bool
	OldestFirst bool
}

// startedSince has two placeholders, and both take the start time.
// Its bound on the id lets SQLite stop early, whichever index it scans.
// That bound is not enough by itself, because an imported run is older than its id suggests.
const startedSince = `+started_at >= ? AND id >= (SELECT min(id) FROM (
	SELECT first_run AS id FROM run_counts WHERE grain = 3600000 AND started_at > ? - 3600000
	UNION ALL SELECT id FROM runs WHERE outcome = ''))`

func (f RunFilter) conditions() *conditions {
	var c conditions
	c.addIf(f.TaskID != "", `task_id = ?`, f.TaskID)
	c.addOutcome(f.Outcome)
	c.addIf(f.Profile != "", `profile = lower(?)`, f.Profile)
	c.addIf(f.Schedule != "", `schedule = lower(?) AND schedule != ''`, f.Schedule)
	c.addIf(f.Cause != "", `cause = ? AND cause != ''`, f.Cause)
	c.addIf(f.Search != "", `id IN (SELECT docid FROM run_search WHERE words MATCH ?)`, search.Terms(f.Search))
	c.addIf(!f.Since.IsZero(), startedSince, timeArg(f.Since), timeArg(f.Since))
	if !f.Until.IsZero() {
		// The bound on the id saves reading every later run.
		period := f.Scope().within(`started_at`)
		c.add(`+started_at < ?`, timeArg(f.Until))
		c.add(`id <= (SELECT max(+id) FROM runs INDEXED BY runs_by_start`+period.String()+`)`, period.args...)
	}
	if f.OfAgents {
		scope := f.Scope().ofRuns()
		scope.add(`agent != '' AND (worker_pid != 0 OR usage ->> 'cost_usd' NOTNULL)`)
		c.add(`id IN (SELECT id FROM runs INDEXED BY runs_of_agents`+scope.String()+`)`, scope.args...)
	}
	return &c
}

// Scope returns the filter's period and profile.
func (f RunFilter) Scope() Scope {
	return Scope{Since: f.Since, Until: f.Until, Profile: f.Profile}
}

// otherOutcomes takes a [listArg], and selects the stored outcomes that are not in it, with one seek for each.
const otherOutcomes = `WITH RECURSIVE stored (name) AS (
		VALUES ('') UNION ALL SELECT (SELECT min(outcome) FROM runs WHERE outcome > name) FROM stored WHERE name NOTNULL
	) SELECT name FROM stored WHERE name != '' AND NOT name` + inList

func (c *conditions) addOutcome(f task.OutcomeFilter) {
	known := slices.Concat(task.Outcomes, task.ImportedOutcomes)
	switch group, isGroup := f.Group(); {
	case !isGroup:
		c.addIf(f != "", `outcome = ?`, f)
	case group == task.GroupRunning:
		c.add(`outcome = ''`)
	case group == task.GroupStopped: // It also has any outcome that only another board knows.
		c.add(`outcome IN (`+otherOutcomes+`)`, listArg(slices.DeleteFunc(known, f.Selects)))
	default:
		c.add(`outcome`+inList, listArg(slices.DeleteFunc(known, func(o task.Outcome) bool { return !f.Selects(o) })))
	}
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
	where := f.conditions()
	direction := `DESC`
	if f.OldestFirst {
		direction = `ASC`
		where.addIf(after != 0, `id > ?`, after)
	} else {
		where.addIf(after != 0, `id < ?`, after)
	}
	from := `FROM (SELECT * FROM runs` + where.String() + ` ORDER BY id ` + direction + ` LIMIT ?) AS page
		JOIN tasks ON tasks.id = page.task_id ORDER BY page.id ` + direction

	return read(ctx, rs.s, func(v *view) ([]RunWithCard, error) {
		if f.TaskID != "" {
			if _, err := v.task(f.TaskID); err != nil {
				return nil, err
			}
		}
		return selectRows(v, bindRunWithCard, from, append(where.args, n)...)
	})
}
