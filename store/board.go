package store

import (
	"context"
	"maps"
	"slices"
	"strings"

	"andon/internal/task"
)

// Column holds the first cards of one status.
type Column struct {
	Status  task.Status
	Count   int
	HasMore bool        // HasMore is true if counting stopped at Count, and there are more cards.
	Cards   []task.Card // Cards have no bodies.
}

// Board holds the columns, and the values by which they can be filtered.
type Board struct {
	Columns   []Column
	Partial   bool // Partial is true if the search reached [MaxMatches].
	Archived  int
	Assignees []string
	Tenants   []string
}

// Board returns a column for each status, with as many cards as depth asks for.
func (ts Tasks) Board(ctx context.Context, filter TaskFilter, depth func(task.Status) int) (Board, error) {
	return read(ctx, ts.s, func(v *view) (Board, error) {
		counts, err := v.counts()
		if err != nil {
			return Board{}, err
		}
		columns, partial, err := v.boardColumns(filter, counts, depth)
		if err != nil {
			return Board{}, err
		}
		tenants, err := v.tenants()
		if err != nil {
			return Board{}, err
		}
		return Board{
			Columns:   columns,
			Partial:   partial,
			Archived:  counts.ByStatus[task.Archived],
			Assignees: slices.Sorted(maps.Keys(counts.ByAssignee)),
			Tenants:   tenants,
		}, nil
	})
}

// MaxListedTenants is how many tenants a board offers as filters.
const MaxListedTenants = 200

// tenants lists the first tenants. It skips through the index from one name to the next,
// so its cost does not depend on the number of cards.
func (v *view) tenants() ([]string, error) {
	return queryStrings[string](v, `
		WITH RECURSIVE names (name) AS (
			SELECT min(tenant) FROM tasks WHERE tenant != ''
			UNION ALL
			SELECT (SELECT min(tenant) FROM tasks WHERE tenant != '' AND tenant > name)
			FROM names WHERE name NOT NULL LIMIT ?)
		SELECT name FROM names WHERE name NOT NULL`, MaxListedTenants)
}

func (v *view) boardColumns(
	filter TaskFilter, counts Counts, depth func(task.Status) int,
) (columns []Column, partial bool, err error) {
	var matches map[task.Status][]int64
	if filter.Search != "" {
		matches, partial, err = v.search(filter)
		if err != nil {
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
			c, err = v.searchColumn(status, matches[status], depth(status))
		} else {
			c, err = v.filteredColumn(filter, counts, depth(status))
		}
		if err != nil {
			return nil, false, err
		}
		columns = append(columns, c)
	}
	return columns, partial, nil
}

// countLookahead is how far past the visible cards a column is counted, when no stored count fits its filter.
const countLookahead = 950

func (v *view) filteredColumn(filter TaskFilter, counts Counts, depth int) (Column, error) {
	count, hasMore, err := v.countColumn(filter, counts, depth+countLookahead)
	if err != nil {
		return Column{}, err
	}
	if count == 0 {
		return Column{Status: filter.Status}, nil
	}
	cards, err := v.columnCards(filter.conditions(), depth)
	if err != nil {
		return Column{}, err
	}
	return Column{Status: filter.Status, Count: count, HasMore: hasMore, Cards: cards}, nil
}

// searchColumn builds a column from the Seq of each card that a search has matched.
func (v *view) searchColumn(status task.Status, seqs []int64, depth int) (Column, error) {
	if len(seqs) == 0 {
		return Column{Status: status}, nil
	}
	var where conditions
	where.add(`seq IN (SELECT value FROM json_each(?))`, listArg(seqs[:min(len(seqs), depth)]))
	cards, err := v.columnCards(&where, depth)
	if err != nil {
		return Column{}, err
	}
	return Column{Status: status, Count: len(seqs), Cards: cards}, nil
}

// countColumn uses the stored counts where it can. Otherwise it counts rows, up to maxCount.
func (v *view) countColumn(filter TaskFilter, stored Counts, maxCount int) (count int, hasMore bool, err error) {
	total := stored.ByStatus[filter.Status]
	if total == 0 || !filter.Narrows() {
		return total, false, nil
	}
	if filter.Tenant == "" && filter.Status != task.Archived {
		return stored.ByAssignee[strings.ToLower(filter.Assignee)][filter.Status], false, nil
	}
	n, err := v.countTasksUpTo(maxCount+1, filter.conditions())
	if err != nil {
		return 0, false, err
	}
	return min(n, maxCount), n > maxCount, nil
}

// columnCards sorts by the generated column place: queued cards in the order in which they run, others newest first.
func (v *view) columnCards(where *conditions, n int) ([]task.Card, error) {
	from := `FROM tasks` + where.String() + ` ORDER BY place, seq LIMIT ?`
	tasks, err := selectRows(v, bindTaskWithoutBody, from, append(where.args, n)...)
	if err != nil {
		return nil, err
	}
	return v.cards(tasks)
}
