package store

import (
	"slices"
	"time"

	"andon/internal/search"
	"andon/internal/task"
)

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

// source returns the tables that [RunFilter.conditions] are about, and the column in whose order they can be read.
// A search is read in the order of its index, so that it stops once a page is full.
func (f RunFilter) source() (tables, key string) {
	if f.Search != "" {
		return `run_search CROSS JOIN runs ON id = docid`, `docid`
	}
	return `runs`, `id`
}

func (f RunFilter) conditions() *conditions {
	var c conditions
	c.addIf(f.TaskID != "", `task_id = ?`, f.TaskID)
	c.addOutcome(f.Outcome)
	if f.Outcome == "" || f.Outcome.Selects(task.Completed) {
		c.addIf(f.Profile != "", `profile = lower(?)`, f.Profile)
	} else { // Most runs complete, so any other outcome has fewer entries in its index than a profile has.
		c.addIf(f.Profile != "", `+profile = lower(?)`, f.Profile)
	}
	c.addIf(f.Schedule != "", `schedule = lower(?) AND schedule != ''`, f.Schedule)
	c.addIf(f.Cause != "", `cause = ? AND cause != ''`, f.Cause)
	c.addIf(f.Search != "", `words MATCH ?`, search.Terms(f.Search))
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
