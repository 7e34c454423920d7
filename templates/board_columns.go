package templates

import (
	"net/url"
	"slices"

	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// ColumnParam is the query parameter that names the one column which a phone shows.
const ColumnParam = "column"

// NoAssignee is the value of the assignee filter that selects unassigned cards. No profile can have this name.
const NoAssignee = "(none)"

// columnsByUrgency is the order in which a phone looks for a column to start on.
var columnsByUrgency = []task.Status{
	task.Blocked, task.Triage, task.Review, task.Running, task.Ready, task.Todo, task.Done, task.Archived,
}

// chosenColumn returns the column that a phone shows. It passes over an empty one, even if the address names it,
// so that a filter never seems to have found nothing.
func (v BoardView) chosenColumn() task.Status {
	for _, status := range slices.Concat([]task.Status{v.AskedColumn}, columnsByUrgency) {
		if slices.ContainsFunc(v.Columns, func(c store.Column) bool { return c.Status == status && c.Count > 0 }) {
			return status
		}
	}
	return ""
}

// describeCount returns the number of cards in a column, with a "+" if there may be more.
func (v BoardView) describeCount(c store.Column) string {
	isPartial := v.Partial && c.Count > 0 && c.Status != task.Archived
	return text.Number(c.Count) + plusIf(c.HasMore || isPartial)
}

// moreURL returns the address of the board with more cards in a column, or "" if the column cannot grow.
func (v BoardView) moreURL(c store.Column) string {
	address := v.ShowMoreURL(c.Status, len(c.Cards))
	if address == "" {
		return ""
	}
	return withColumn(address, c.Status)
}

// showArchivedURL leads to the column itself, which is the last, and may be out of sight.
func (v BoardView) showArchivedURL() string {
	return v.moreURL(store.Column{Status: task.Archived}) + "#column-archived"
}

func (v BoardView) hideArchivedURL() string {
	return editQuery(v.URL, func(query url.Values) {
		query.Del(string(task.Archived))
		if v.AskedColumn == task.Archived {
			query.Del(ColumnParam)
		}
	})
}

// unfilteredURL keeps the column that a person has chosen.
func (v BoardView) unfilteredURL() string {
	if v.AskedColumn == "" || v.AskedColumn == task.Archived {
		return "/"
	}
	return withColumn("/", v.AskedColumn)
}

func withColumn(address string, status task.Status) string {
	return editQuery(address, func(query url.Values) { query.Set(ColumnParam, string(status)) })
}

// editQuery returns an address on this server with its query changed.
func editQuery(address string, edit func(url.Values)) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	query := u.Query()
	edit(query)
	u.RawQuery = query.Encode()
	return u.String()
}

// describeArchivedMatches says how many archived cards a filter selects.
func (v BoardView) describeArchivedMatches() string {
	return v.describeCount(v.Archived) + " archived " + text.Plural(v.Archived.Count, "card matches", "cards match")
}

func (v BoardView) hidesArchivedCards() bool {
	return v.Archived.Count > 0 && !v.Filter.Archived
}
