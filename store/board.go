package store

import (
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
		var archived Column
		var partlyArchived bool
		if partial && !filter.Archived {
			archived, err = v.countRecentlyArchived(filter)
		} else {
			archived, partlyArchived, err = v.archivedColumn(filter, counts, depth(task.Archived))
		}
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
