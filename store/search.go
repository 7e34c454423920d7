package store

import (
	"cmp"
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

// MaxMatches is how many of a search's newest matches the board shows. `andon list --search` has them all.
const MaxMatches = 2000

// search sorts the matches into columns. A card that needs a person is among them however old it is.
func (v *view) search(filter TaskFilter) (found map[task.Status][]int64, partial bool, err error) {
	type match struct {
		seq, place int64
		status     task.Status
	}
	words := matchQuery(filter.Search)
	filter.Search = ""
	find := func(order, also string, args ...any) ([]match, error) {
		where := filter.conditions()
		where.when(true, `words MATCH ?`, words)
		where.when(also != "", also, args...)
		return all(v, func(m *match) []any { return []any{&m.seq, &m.place, &m.status} },
			`SELECT seq, place, status FROM task_search CROSS JOIN tasks ON seq = docid`+where.String()+` ORDER BY docid `+order+` LIMIT ?`,
			append(where.args, MaxMatches)...)
	}
	matches, err := find("DESC", "")
	if partial = len(matches) == MaxMatches; partial {
		const stopped = `FROM tasks INDEXED BY tasks_by_status WHERE status IN ('blocked', 'triage', 'review') AND seq < ?`
		var older []match
		cut := matches[MaxMatches-1].seq
		older, err = find("ASC", `docid <= (SELECT ifnull(max(seq), 0) `+stopped+`) AND +docid IN (SELECT seq `+stopped+`)`, cut, cut)
		matches = append(matches, older...)
	}

	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.seq, b.seq)) })
	found = map[task.Status][]int64{}
	for _, m := range matches {
		found[m.status] = append(found[m.status], m.seq)
	}
	return found, partial, err
}
