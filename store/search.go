package store

import (
	"cmp"
	"slices"

	"andon/internal/search"
	"andon/internal/task"
)

// searchableText returns the fields by which a card can be found, apart from its id, which never changes.
func searchableText(t *task.Task) [4]string {
	return [...]string{t.Title, t.Body, t.LastError, t.Block.Reason}
}

// updateSearchIndex runs once, at the end of a batch, because FTS4 flushes at every savepoint.
func (t *tx) updateSearchIndex() error {
	slices.Sort(t.reindex)
	for _, seq := range slices.Compact(t.reindex) {
		err := t.exec(`REPLACE INTO task_search (docid, words) VALUES (?1,
			(SELECT search_text(concat_ws(' ', id, title, last_error, block_reason, body)) FROM tasks WHERE seq = ?1))`,
			seq)
		if err != nil {
			return err
		}
	}
	return nil
}

// MaxMatches is how many of a search's newest matches the board shows. `andon list --search` has them all.
const MaxMatches = 2000

// searchMatch is a card that a search has found, with its place in its column.
type searchMatch struct {
	seq    int64
	place  int64
	status task.Status
}

func bindSearchMatch(m *searchMatch) []column {
	return []column{
		intColumn("seq", &m.seq),
		intColumn("place", &m.place),
		stringColumn("status", &m.status),
	}
}

// search returns the Seq of each matching card, by status and in the order of its column.
// It is partial if it reached [MaxMatches]. Cards that need a person are found even then, however old they are.
func (v *view) search(filter TaskFilter) (seqs map[task.Status][]int64, partial bool, err error) {
	where := filter.searchConditions()
	matches, err := v.searchMatches(where, "DESC")
	if err != nil {
		return nil, false, err
	}
	partial = len(matches) == MaxMatches
	if partial {
		const olderAndStopped = `FROM tasks INDEXED BY tasks_by_status
			WHERE status IN ('blocked', 'triage', 'review') AND seq < ?`
		oldestFound := matches[MaxMatches-1].seq
		where.add(`docid <= (SELECT ifnull(max(seq), 0) `+olderAndStopped+`)`, oldestFound)
		where.add(`+docid IN (SELECT seq `+olderAndStopped+`)`, oldestFound)
		older, err := v.searchMatches(where, "ASC")
		if err != nil {
			return nil, false, err
		}
		matches = append(matches, older...)
	}

	slices.SortFunc(matches, func(a, b searchMatch) int {
		return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.seq, b.seq))
	})
	seqs = map[task.Status][]int64{}
	for _, m := range matches {
		seqs[m.status] = append(seqs[m.status], m.seq)
	}
	return seqs, partial, nil
}

// searchMatches returns up to [MaxMatches] cards: the oldest if direction is ASC, and the newest if it is DESC.
func (v *view) searchMatches(where *conditions, direction string) ([]searchMatch, error) {
	from := `FROM task_search CROSS JOIN tasks ON seq = docid` + where.String() +
		` ORDER BY docid ` + direction + ` LIMIT ?`
	return selectRows(v, bindSearchMatch, from, append(where.args, MaxMatches)...)
}

// countRecentlyArchived counts a search's matches among the last [MaxMatches] cards to be archived. It is for a search
// with so many matches that reading the status of each would take long.
func (v *view) countRecentlyArchived(filter TaskFilter) (Column, error) {
	seqs, err := queryInts[int64](v,
		`SELECT seq FROM tasks INDEXED BY tasks_by_status WHERE status = 'archived' ORDER BY place LIMIT ?`, MaxMatches)
	if err != nil || len(seqs) == 0 {
		return Column{Status: task.Archived}, err
	}
	filter.Status = task.Archived
	where := filter.searchConditions()
	where.add(`docid BETWEEN ? AND ? AND +docid`+inList, slices.Min(seqs), slices.Max(seqs), listArg(seqs))
	matches, err := v.searchMatches(where, "DESC")
	return Column{Status: task.Archived, Count: len(matches), HasMore: len(seqs) == MaxMatches}, err
}

// searchConditions are those of the filter, for a query that starts from the index.
func (f TaskFilter) searchConditions() *conditions {
	words := search.Prefixes(f.Search)
	f.Search = ""
	where := f.conditions()
	where.add(`words MATCH ?`, words)
	return where
}
