package store

import (
	"slices"
	"strings"
	"unicode"

	"andon/internal/task"
)

// searchable returns the text that a card can be found by, apart from its id.
func searchable(t task.Task) [4]string {
	return [...]string{t.Title, t.Body, t.LastError, t.Block.Reason}
}

// indexForSearch runs once, at the end of a batch, because FTS4 flushes at every savepoint.
func (t *tx) indexForSearch() error {
	slices.Sort(t.reindex)
	for _, seq := range slices.Compact(t.reindex) {
		err := t.exec(`REPLACE INTO task_search (docid, words) VALUES (?1,
			(SELECT concat_ws(' ', id, title, last_error, block_reason, body) FROM tasks WHERE seq = ?1))`, seq)
		if err != nil {
			return err
		}
	}
	return nil
}

// matchQuery turns what a person typed into a query for cards that have every word, or its start.
// Only letters and digits get through, so nothing typed is an operator.
func matchQuery(typed string) string {
	words := strings.FieldsFunc(typed, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
	for i, word := range words {
		words[i] = `"` + word + `*"`
	}
	return strings.Join(words, " ")
}

// MostMatches is how many of a search's newest matches the board looks at. `andon list --search` has them all.
const MostMatches = 2000

// search sorts the matches into columns.
func (v *view) search(filter TaskFilter) (found map[task.Status][]int64, partial bool, err error) {
	type match struct {
		seq    int64
		status task.Status
		wanted bool
	}
	matches, err := all(v, func(m *match) []any { return []any{&m.seq, &m.status, &m.wanted} }, `
		SELECT seq, status, lower(?) IN ('', assignee) AND ? IN ('', tenant)
		FROM (SELECT docid FROM task_search WHERE words MATCH ? ORDER BY docid DESC LIMIT ?) CROSS JOIN tasks ON seq = docid
		ORDER BY place, seq`, filter.Assignee, filter.Tenant, matchQuery(filter.Search), MostMatches)
	found = map[task.Status][]int64{}
	for _, m := range matches {
		if m.wanted {
			found[m.status] = append(found[m.status], m.seq)
		}
	}
	return found, len(matches) == MostMatches, err
}
