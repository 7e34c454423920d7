package store

import (
	"context"
	"maps"
	"slices"
	"strings"

	"andon/internal/task"
)

// Column is the first cards of one status.
type Column struct {
	Status task.Status
	Count  int
	AtMost bool        // there are more than Count, which is where the counting stopped
	Cards  []task.Card // without their bodies
}

// Board is the columns, and what they can be filtered by.
type Board struct {
	Columns   []Column
	Archived  int
	Assignees []string
	Tenants   []string
}

// selectFaces leaves out the body, which the board does not show.
var selectFaces = strings.Replace(selectTasks, "body", "''", 1)

// Board returns a column for each status, with as many cards as depth asks for.
// Queued cards stand in the order in which they run, and the others newest first.
func (ts Tasks) Board(ctx context.Context, filter TaskFilter, depth func(task.Status) int) (Board, error) {
	return read(ctx, ts.s, func(v *view) (b Board, err error) {
		counts, err := v.counts()
		if err != nil {
			return b, err
		}
		b.Archived, b.Assignees = counts.ByStatus[task.Archived], slices.Sorted(maps.Keys(counts.ByAssignee))
		for _, filter.Status = range task.Statuses {
			if filter.Status == task.Archived && !filter.Archived {
				continue
			}
			column, err := v.column(filter, counts, depth(filter.Status))
			if err != nil {
				return b, err
			}
			b.Columns = append(b.Columns, column)
		}
		b.Tenants, err = all(v, value[string], `WITH RECURSIVE hops (name) AS (
				SELECT min(tenant) FROM tasks WHERE tenant != ''
				UNION ALL SELECT (SELECT min(tenant) FROM tasks WHERE tenant != '' AND tenant > name) FROM hops WHERE name NOT NULL LIMIT 200)
			SELECT name FROM hops WHERE name NOT NULL`)
		return b, err
	})
}

// The matches of a filter are counted only this far past those that are shown.
const countedAhead = 950

func (v *view) column(filter TaskFilter, counts Counts, depth int) (c Column, err error) {
	c = Column{Status: filter.Status, Count: counts.ByStatus[filter.Status]}
	if c.Count == 0 {
		return c, nil
	}
	where, order := filter.conditions(), `since DESC, seq DESC`
	if c.Status.Queued() {
		order = `priority DESC, seq`
	}
	if filter.Narrows() {
		most := depth + countedAhead
		if c.Count, err = one(v, value[int], `SELECT count(*) FROM (SELECT 1 FROM tasks`+where.String()+` LIMIT ?)`, append(where.args, most+1)...); err != nil {
			return c, err
		}
		c.Count, c.AtMost = min(c.Count, most), c.Count > most
	}
	tasks, err := all(v, bindTask, selectFaces+where.String()+` ORDER BY `+order+` LIMIT ?`, append(where.args, depth)...)
	if err != nil {
		return c, err
	}
	c.Cards, err = v.cards(tasks)
	return c, err
}
