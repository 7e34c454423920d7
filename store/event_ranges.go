package store

import (
	"slices"
	"strings"

	"andon/internal/stream"
	"andon/internal/task"
)

// indexRange is a range of an index that yields events in the order of their ids. A filter is
// read as a few lanes, so that however rarely it matches, it never reads the rest of the log.
type indexRange struct {
	from  string
	where conditions
}

// window is the first n ids between two others, or the last n.
type window struct {
	after, before int64
	n             int
	newest        bool
}

// Past this many kinds, reading a stream through is cheaper than a lane for each.
const maxKindRanges = 40

// Kinds hold no character that GLOB reads, but for the * at their end.
const kindMatches = `EXISTS (SELECT 1 FROM json_each(?) WHERE kind GLOB value)`

// indexRanges splits a filter, and leaves out the events about one subscription.
func (v *view) indexRanges(f stream.Filter, notAbout string) (indexRanges []indexRange, err error) {
	streams, err := expand(f.Streams, v.streamsFrom)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.DeleteFunc(streams, func(name string) bool { return !f.HasStream(name) }) {
		kinds, err := expand(f.Kinds, func(prefix string) ([]string, error) { return v.kindsFrom(name, prefix) })
		if err != nil {
			return nil, err
		}
		add := func(index, clause string, args ...any) {
			l := indexRange{from: `events INDEXED BY ` + index}
			l.where.add(`stream = ?`, name)
			l.where.when(clause != "", clause, args...)
			l.where.when(name == stream.System && notAbout != "", `about != ?`, notAbout)
			indexRanges = append(indexRanges, l)
		}
		switch {
		case len(f.Kinds) == 0:
			add(`events_by_stream`, "")
		case len(kinds) > maxKindRanges:
			add(`events_by_stream`, kindMatches, asJSON(&f.Kinds))
		default:
			for _, kind := range kinds {
				add(`events_by_kind`, `kind = ?`, kind)
			}
		}
	}
	return indexRanges, nil
}

func cardRange(id task.ID, name string, kinds []string) indexRange {
	l := indexRange{from: `events INDEXED BY events_by_task`}
	l.where.add(`task_id = ? AND task_id != ''`, id)
	l.where.when(name != "", `stream GLOB lower(?)`, name)
	l.where.when(len(kinds) > 0, kindMatches, asJSON(&kinds))
	return l
}

// expand replaces each pattern that ends in * with the names that start so.
func expand(patterns []string, from func(prefix string) ([]string, error)) (names []string, err error) {
	for _, pattern := range patterns {
		found := []string{pattern}
		if prefix, open := strings.CutSuffix(pattern, "*"); open {
			if found, err = from(prefix); err != nil {
				return nil, err
			}
		}
		names = append(names, found...)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// streamsFrom hops through an index from one name to the next. No name holds a ~ or anything after it.
func (v *view) streamsFrom(prefix string) ([]string, error) {
	return all(v, value[string], `
		WITH RECURSIVE hops (name) AS (
			SELECT min(stream) FROM events WHERE stream >= ?1
			UNION ALL SELECT (SELECT min(stream) FROM events WHERE stream > name) FROM hops WHERE name < ?1 || '~')
		SELECT name FROM hops WHERE name < ?1 || '~'`, prefix)
}

func (v *view) kindsFrom(name, prefix string) ([]string, error) {
	return all(v, value[string], `
		WITH RECURSIVE hops (name) AS (
			SELECT min(kind) FROM events WHERE stream = ?1 AND kind >= ?2
			UNION ALL SELECT (SELECT min(kind) FROM events WHERE stream = ?1 AND kind > name) FROM hops WHERE name < ?2 || '~')
		SELECT name FROM hops WHERE name < ?2 || '~' LIMIT ?3`, name, prefix, maxKindRanges+1)
}

func (l indexRange) query(w window) (string, []any) {
	where := conditions{slices.Clone(l.where.clauses), slices.Clone(l.where.args)}
	where.add(`id > ? AND id < ?`, w.after, w.before)
	order := ` ORDER BY id LIMIT ?`
	if w.newest {
		order = ` ORDER BY id DESC LIMIT ?`
	}
	return `SELECT id FROM ` + l.from + where.String() + order, append(where.args, w.n)
}

// idsIn merges the lanes' ids within a window, lowest first.
func (v *view) idsIn(lanes []indexRange, w window) ([]int64, error) {
	ids := []int64{}
	for _, l := range lanes {
		query, args := l.query(w)
		more, err := all(v, value[int64], query, args...)
		if err != nil {
			return nil, err
		}
		ids = append(ids, more...)
		slices.Sort(ids)
		// Once there are enough, the next lanes need only look for better ones.
		if len(ids) >= w.n && w.newest {
			ids = ids[len(ids)-w.n:]
			w.after = ids[0]
		} else if len(ids) >= w.n {
			ids = ids[:w.n]
			w.before = ids[w.n-1]
		}
	}
	return ids, nil
}

// countIn counts the lanes' events within a window, up to its n.
func (v *view) countIn(lanes []indexRange, w window) (total int, err error) {
	for _, l := range lanes {
		query, args := l.query(w)
		n, err := one(v, value[int], `SELECT count(*) FROM (`+query+`)`, args...)
		if err != nil {
			return 0, err
		}
		total, w.n = total+n, w.n-n
	}
	return total, nil
}
