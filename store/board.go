package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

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
	Columns []Column
	Partial bool // Partial is true if the search reached [MaxMatches].
	// Archived counts the archived cards that the filter selects. It is among Columns if the filter includes them.
	Archived  Column
	Assignees []string
	Tenants   []string
	// Wholes has the card of each step in the columns, and ReadySteps the first ready step of each card in them.
	Wholes     Wholes
	ReadySteps map[task.ID]task.Card
}

// Board returns a column for each status, with as many cards as depth asks for. Steps that neither run nor need
// a person are folded into their card, and so left out, unless the filter searches or selects a card's steps.
func (ts Tasks) Board(ctx context.Context, filter TaskFilter, depth func(task.Status) int) (Board, error) {
	return read(ctx, ts.s, func(v *view) (Board, error) {
		counts, err := v.boardCounts(filter)
		if err != nil {
			return Board{}, err
		}
		columns, partial, err := v.boardColumns(filter, counts, depth)
		if err != nil {
			return Board{}, err
		}
		archived, partlyArchived, err := v.archivedColumn(filter, counts, depth(task.Archived))
		if err != nil {
			return Board{}, err
		}
		if filter.Archived {
			columns = append(columns, archived)
			partial = partial || partlyArchived
		}
		tenants, err := v.tenants()
		if err != nil {
			return Board{}, err
		}
		board := Board{
			Columns:   columns,
			Partial:   partial,
			Archived:  archived,
			Assignees: slices.Sorted(maps.Keys(counts.ByAssignee)),
			Tenants:   tenants,
		}
		err = v.relateSteps(&board)
		return board, err
	})
}

// relateSteps fills in what the board's steps show of their cards, and its cards of their steps.
func (v *view) relateSteps(board *Board) (err error) {
	var steps, withSteps []task.ID
	for _, column := range board.Columns {
		for _, card := range column.Cards {
			if card.IsStep() {
				steps = append(steps, card.ID)
			} else if card.HasSteps() {
				withSteps = append(withSteps, card.ID)
			}
		}
	}

	board.Wholes, err = v.wholes(steps)
	if err != nil {
		return err
	}
	board.ReadySteps, err = v.firstReadySteps(withSteps)
	return err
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

// boardColumns returns every column but that of the archived cards.
func (v *view) boardColumns(
	filter TaskFilter, counts Counts, depth func(task.Status) int,
) (columns []Column, partial bool, err error) {
	filter.Archived = false
	var matches map[task.Status][]int64
	if filter.Search != "" {
		matches, partial, err = v.search(filter)
		if err != nil {
			return nil, false, err
		}
	}
	for _, status := range task.Statuses {
		if status == task.Archived {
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

// archivedColumn has a search of its own, so that newer matches in other columns cannot crowd out its cards.
// Unless the filter includes archived cards, it only counts them.
func (v *view) archivedColumn(filter TaskFilter, counts Counts, depth int) (_ Column, partial bool, _ error) {
	if !filter.Archived {
		depth = 0
	}
	filter.Status = task.Archived
	if filter.Search == "" {
		column, err := v.filteredColumn(filter, counts, depth)
		return column, false, err
	}
	matches, partial, err := v.search(filter)
	if err != nil {
		return Column{}, false, err
	}
	column, err := v.searchColumn(task.Archived, matches[task.Archived], depth)
	column.HasMore = partial
	return column, partial, err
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
	cards, err := v.columnCards(filter.columnRows(), depth)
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
	cards, err := v.columnCards(taskRows{table: `tasks`, where: &where}, depth)
	if err != nil {
		return Column{}, err
	}
	return Column{Status: status, Count: len(seqs), Cards: cards}, nil
}

// taskRows selects rows of the table of cards, which may name an index.
type taskRows struct {
	table string
	where *conditions
	// order is that of the index, and by default that of the generated column place.
	order string
}

func (r taskRows) String() string {
	return `FROM ` + r.table + r.where.String()
}

// unfolds reports whether a column is the queue of one profile, or of none. That has its steps too, whoever their
// card is assigned to.
func (f TaskFilter) unfolds(status task.Status) bool {
	return (f.Assignee != "" || f.Unassigned) && status == task.Ready
}

// columnRows selects the cards of one column. Where SQLite could prefer the index of all the cards that have
// the status, it names a smaller one.
func (f TaskFilter) columnRows() taskRows {
	rows := taskRows{table: `tasks`, where: f.conditions()}
	switch {
	case f.Cause != "":
		rows.table += ` INDEXED BY tasks_by_cause`
		rows.order = `seq` // An incident lists its oldest card first.
	case f.PartOf != "":
		rows.table += ` INDEXED BY tasks_by_card`
	case f.Schedule != "":
		rows.table += ` INDEXED BY tasks_by_schedule_and_status`
	case f.unfolds(f.Status):
		rows.order = `folded, place`
	default:
		rows.where.add(`folded = 0`)
	}
	return rows
}

// countColumn uses the stored counts where it can. Otherwise it counts rows, up to maxCount.
func (v *view) countColumn(filter TaskFilter, stored Counts, maxCount int) (count int, hasMore bool, err error) {
	total := stored.ByStatus[filter.Status]
	filter.Archived = false
	switch {
	case filter.PartOf != "": // The stored counts leave out most steps.
	case total == 0 || !filter.Narrows():
		return total, false, nil
	case filter == TaskFilter{Status: filter.Status, Cause: filter.Cause}:
		count, err = queryInt[int](v, `SELECT ifnull(sum(n), 0) FROM incidents WHERE cause = ? AND status = ?`,
			filter.Cause, filter.Status)
		return count, false, err
	case filter == TaskFilter{Status: filter.Status, Assignee: filter.Assignee},
		filter == TaskFilter{Status: filter.Status, Unassigned: true}:
		count, err = queryInt[int](v, `SELECT ifnull(sum(iif(?, n, n - folded)), 0) FROM task_counts
			WHERE status = ? AND assignee = lower(?)`, filter.unfolds(filter.Status), filter.Status, filter.Assignee)
		return count, false, err
	}

	n, err := v.countTasksUpTo(maxCount+1, filter.columnRows())
	if err != nil {
		return 0, false, err
	}
	return min(n, maxCount), n > maxCount, nil
}

// columnCards sorts by the generated column place: queued cards in the order in which they run, others newest first.
func (v *view) columnCards(rows taskRows, n int) ([]task.Card, error) {
	from := rows.String() + ` ORDER BY ` + cmp.Or(rows.order, `place`) + `, seq LIMIT ?`
	tasks, err := selectRows(v, bindTaskWithoutBody, from, append(rows.where.args, n)...)
	if err != nil {
		return nil, err
	}
	return v.cards(tasks)
}
