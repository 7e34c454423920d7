package store

import (
	"cmp"

	"andon/internal/task"
)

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
