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
	Status  task.Status
	Count   int
	HasMore bool        // there are more than Count, which is where the counting stopped
	Cards   []task.Card // without their bodies
}

// Board is the columns, and what they can be filtered by.
type Board struct {
	Columns   []Column
	Partial   bool // the search has more matches than [MaxMatches]
	Archived  int
	Assignees []string
	Tenants   []string
}

// selectWithoutBody leaves out the body, which the board does not show.
var selectWithoutBody = strings.Replace(selectTasks, "body", "''", 1)

// Board returns a column for each status, with as many cards as depth asks for.
func (ts Tasks) Board(ctx context.Context, filter TaskFilter, depth func(task.Status) int) (Board, error) {
	return read(ctx, ts.s, func(v *view) (b Board, err error) {
		counts, err := v.counts()
		if err != nil {
			return b, err
		}
		b.Archived, b.Assignees = counts.ByStatus[task.Archived], slices.Sorted(maps.Keys(counts.ByAssignee))
		if b.Columns, b.Partial, err = v.columns(filter, counts, depth); err != nil {
			return b, err
		}
		b.Tenants, err = all(v, value[string], `WITH RECURSIVE hops (name) AS (
				SELECT min(tenant) FROM tasks WHERE tenant != ''
				UNION ALL SELECT (SELECT min(tenant) FROM tasks WHERE tenant != '' AND tenant > name) FROM hops WHERE name NOT NULL LIMIT 200)
			SELECT name FROM hops WHERE name NOT NULL`)
		return b, err
	})
}

func (v *view) columns(filter TaskFilter, counts Counts, depth func(task.Status) int) (columns []Column, partial bool, err error) {
	var found map[task.Status][]int64
	if filter.Search != "" {
		if found, partial, err = v.search(filter); err != nil {
			return nil, false, err
		}
	}
	for _, status := range task.Statuses {
		if status == task.Archived && !filter.Archived {
			continue
		}
		filter.Status = status
		var c Column
		if filter.Search != "" {
			c, err = v.searchColumn(status, found[status], depth(status))
		} else {
			c, err = v.column(filter, counts, depth(status))
		}
		if err != nil {
			return nil, false, err
		}
		columns = append(columns, c)
	}
	return columns, partial, nil
}

func (v *view) column(filter TaskFilter, counts Counts, depth int) (c Column, err error) {
	c.Status = filter.Status
	if c.Count, c.HasMore, err = v.count(filter, counts, depth+countedAhead); err == nil && c.Count > 0 {
		c.Cards, err = v.columnCards(filter.conditions(), depth)
	}
	return c, err
}

// searchColumn is the column of a search's matches.
func (v *view) searchColumn(status task.Status, seqs []int64, depth int) (c Column, err error) {
	c = Column{Status: status, Count: len(seqs)}
	if c.Count > 0 {
		var where conditions
		where.add(`seq IN (SELECT value FROM json_each(?))`, asJSON(new(seqs[:min(len(seqs), depth)])))
		c.Cards, err = v.columnCards(&where, depth)
	}
	return c, err
}

// No counts are kept by tenant, so they are counted only this far past the cards that are shown.
const countedAhead = 950

func (v *view) count(filter TaskFilter, kept Counts, most int) (n int, more bool, err error) {
	if n = kept.ByStatus[filter.Status]; n == 0 || !filter.Narrows() {
		return n, false, nil
	}
	if filter.Tenant == "" && filter.Status != task.Archived {
		return kept.ByAssignee[strings.ToLower(filter.Assignee)][filter.Status], false, nil
	}
	n, err = v.countUpTo(most+1, filter.conditions())
	return min(n, most), n > most, err
}

func (v *view) columnCards(where *conditions, n int) ([]task.Card, error) {
	tasks, err := all(v, bindTask, selectWithoutBody+where.String()+` ORDER BY place, seq LIMIT ?`, append(where.args, n)...)
	if err != nil {
		return nil, err
	}
	return v.cards(tasks)
}
