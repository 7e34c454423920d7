package store

import (
	"context"
	"time"

	"andon/internal/search"
	"andon/internal/task"
)

// TaskFilter selects cards. Its zero value selects all that are not archived.
type TaskFilter struct {
	Status   task.Status
	Assignee string
	// Unassigned selects the cards that have no assignee.
	Unassigned bool
	Tenant     string
	Search     string
	// PartOf selects a card's steps, and Schedule the cards that a schedule has created, without their steps.
	PartOf   task.ID
	Schedule string
	// Trigger selects the cards that a trigger has created, without their steps and the cards of their workers.
	Trigger string
	// Cause selects the cards that are blocked, or in triage, for that cause now.
	Cause    task.Cause
	Archived bool // Archived includes archived cards.
}

// Narrows reports whether the filter selects by anything other than status.
func (f TaskFilter) Narrows() bool {
	f.Status, f.Archived = "", false
	return f != TaskFilter{}
}

func (f TaskFilter) conditions() *conditions {
	var c conditions
	c.addIf(f.Status != "", `status = ?`, f.Status)
	c.addIf(f.Status == "" && !f.Archived, `status != 'archived'`)
	c.addIf(f.Assignee != "", `assignee = lower(?)`, f.Assignee)
	c.addIf(f.Unassigned, `assignee = ''`)
	c.addIf(f.Tenant != "", `tenant = ? AND tenant != ''`, f.Tenant)
	c.addIf(f.PartOf != "", `part_of = ? AND part_of != '' AND NOT dropped`, f.PartOf)
	c.addIf(f.Schedule != "", `schedule = lower(?) AND schedule != '' AND part_of = ''`, f.Schedule)
	c.addIf(f.Trigger != "", `trigger_name = lower(?) AND `+isTriggersOwn, f.Trigger)
	c.addIf(f.Cause != "", `cause = ? AND cause != ''`, f.Cause)
	c.addIf(f.Search != "", `seq IN (SELECT docid FROM task_search WHERE words MATCH ?)`,
		search.Prefixes(f.Search))
	return &c
}

// tableScanThreshold is the number of matches from which a list reads the table in order.
// With an index, SQLite would have to sort all the matches for each page.
const tableScanThreshold = 5000

// List returns up to n cards that were created after the one with this Seq, oldest first.
func (ts Tasks) List(ctx context.Context, filter TaskFilter, after int64, n int) ([]task.Card, error) {
	return read(ctx, ts.s, func(v *view) ([]task.Card, error) {
		if filter.PartOf != "" {
			if _, err := v.task(filter.PartOf); err != nil {
				return nil, err
			}
		}
		where := filter.conditions()
		where.add(`seq > ?`, after)
		matches, err := v.countTasksUpTo(tableScanThreshold, taskRows{table: `tasks`, where: where})
		if err != nil {
			return nil, err
		}
		from := `FROM tasks`
		hasOrderedIndex := filter.Schedule != "" || filter.Trigger != ""
		if matches == tableScanThreshold && !hasOrderedIndex {
			from += ` NOT INDEXED`
		}
		tasks, err := selectRows(v, bindTask, from+where.String()+` ORDER BY seq LIMIT ?`, append(where.args, n)...)
		if err != nil {
			return nil, err
		}
		return v.cards(tasks)
	})
}

func (v *view) countTasksUpTo(maxCount int, rows taskRows) (int, error) {
	query := `SELECT count(*) FROM (SELECT 1 ` + rows.String() + ` LIMIT ?)`
	return queryInt[int](v, query, append(rows.where.args, maxCount)...)
}

// FoldersInUse lists the workspaces of profiles and of unfinished cards,
// and every repository that holds a card's branch.
func (ts Tasks) FoldersInUse(ctx context.Context) ([]string, error) {
	return read(ctx, ts.s, func(v *view) ([]string, error) {
		folders, err := queryStrings[string](v, `SELECT DISTINCT workspace_path FROM tasks
			WHERE workspace_path != '' AND (status NOT IN ('done', 'archived') OR workspace_kind = 'worktree')`)
		if err != nil {
			return nil, err
		}
		for _, profile := range v.policy.Profiles {
			if profile.Workspace.Path != "" {
				folders = append(folders, profile.Workspace.Path)
			}
		}
		return folders, nil
	})
}

// RecentWorkspaces lists the workspaces that are named by cards which were done or archived after a time.
func (ts Tasks) RecentWorkspaces(ctx context.Context, after time.Time) ([]UsedFolder, error) {
	bind := func(f *UsedFolder) []column {
		return []column{stringColumn("workspace_path", &f.Path), stringColumn("min(id)", &f.Card)}
	}
	folders, err := read(ctx, ts.s, func(v *view) ([]UsedFolder, error) {
		return selectRows(v, bind, `FROM tasks WHERE workspace_path != '' AND status IN ('done', 'archived')
			AND since > ? GROUP BY workspace_path`, timeArg(after))
	})
	for i, f := range folders {
		folders[i].Reason = "it is the workspace of " + string(f.Card) + ", which finished too recently"
	}
	return folders, err
}
