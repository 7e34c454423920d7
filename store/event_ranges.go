package store

import (
	"slices"
	"strings"

	"andon/internal/stream"
	"andon/internal/task"
)

// indexRange is a range of an index that yields events in the order of their ids. A filter is read as
// a few such ranges, so that however rarely it matches, it never scans the rest of the log.
type indexRange struct {
	from  string
	where conditions
}

// window selects the first n ids between after and before, or the last n if newest is set.
type window struct {
	after, before int64
	n             int
	newest        bool
}

// maxKindRanges is the number of kinds above which scanning a whole stream is cheaper than one range for each kind.
const maxKindRanges = 40

// kindMatches can use GLOB because the only special character that a kind pattern may have is a final *.
const kindMatches = `EXISTS (SELECT 1 FROM json_each(?) WHERE kind GLOB value)`

// indexRanges splits a filter into ranges. They leave out the events about the subscription notAbout, if it is given.
func (v *view) indexRanges(f stream.Filter, notAbout string) ([]indexRange, error) {
	streams, err := expandPatterns(f.Streams, v.streamsWithPrefix)
	if err != nil {
		return nil, err
	}
	var ranges []indexRange
	for _, name := range streams {
		if !f.HasStream(name) {
			continue
		}
		kinds, err := expandPatterns(f.Kinds, func(prefix string) ([]string, error) {
			return v.kindsWithPrefix(name, prefix)
		})
		if err != nil {
			return nil, err
		}
		addRange := func(index, kindClause string, args ...any) {
			r := indexRange{from: `events INDEXED BY ` + index}
			r.where.add(`stream = ?`, name)
			r.where.addIf(kindClause != "", kindClause, args...)
			r.where.addIf(name == stream.System && notAbout != "", `about != ?`, notAbout)
			ranges = append(ranges, r)
		}
		switch {
		case len(f.Kinds) == 0:
			addRange(`events_by_stream`, "")
		case len(kinds) > maxKindRanges:
			addRange(`events_by_stream`, kindMatches, listArg(f.Kinds))
		default:
			for _, kind := range kinds {
				addRange(`events_by_kind`, `kind = ?`, kind)
			}
		}
	}
	return ranges, nil
}

// cardRange is the range of one card's events. The stream and the kinds are optional patterns.
func cardRange(id task.ID, streamPattern string, kinds []string) indexRange {
	r := indexRange{from: `events INDEXED BY events_by_task`}
	r.where.add(`task_id = ? AND task_id != ''`, id)
	r.where.addIf(streamPattern != "", `stream GLOB lower(?)`, streamPattern)
	r.where.addIf(len(kinds) > 0, kindMatches, listArg(kinds))
	return r
}

// expandPatterns replaces each pattern that ends in * with the names that have its prefix. The result is a sorted set.
func expandPatterns(patterns []string, withPrefix func(prefix string) ([]string, error)) ([]string, error) {
	var names []string
	for _, pattern := range patterns {
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		if !isPrefix {
			names = append(names, pattern)
			continue
		}
		found, err := withPrefix(prefix)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// streamsWithPrefix skips through the index from one name to the next, so it reads one entry for each stream.
// The prefix followed by ~ is an upper bound, because ~ sorts after every character that a name may have.
func (v *view) streamsWithPrefix(prefix string) ([]string, error) {
	return queryStrings[string](v, `
		WITH RECURSIVE names (name) AS (
			SELECT min(stream) FROM events WHERE stream >= ?1
			UNION ALL
			SELECT (SELECT min(stream) FROM events WHERE stream > name) FROM names WHERE name < ?1 || '~')
		SELECT name FROM names WHERE name < ?1 || '~'`, prefix)
}

// kindsWithPrefix is like [view.streamsWithPrefix], for the kinds of one stream. It stops once there are too many.
func (v *view) kindsWithPrefix(streamName, prefix string) ([]string, error) {
	return queryStrings[string](v, `
		WITH RECURSIVE names (name) AS (
			SELECT min(kind) FROM events WHERE stream = ?1 AND kind >= ?2
			UNION ALL
			SELECT (SELECT min(kind) FROM events WHERE stream = ?1 AND kind > name) FROM names WHERE name < ?2 || '~')
		SELECT name FROM names WHERE name < ?2 || '~' LIMIT ?3`, streamName, prefix, maxKindRanges+1)
}

// idQuery returns the query for the range's ids within a window, and its arguments.
func (r indexRange) idQuery(w window) (string, []any) {
	where := r.where.clone()
	where.add(`id > ? AND id < ?`, w.after, w.before)
	order := ` ORDER BY id LIMIT ?`
	if w.newest {
		order = ` ORDER BY id DESC LIMIT ?`
	}
	return `SELECT id FROM ` + r.from + where.String() + order, append(where.args, w.n)
}

// idsIn merges the ids of several ranges within a window, lowest first.
func (v *view) idsIn(ranges []indexRange, w window) ([]int64, error) {
	ids := []int64{}
	for _, r := range ranges {
		query, args := r.idQuery(w)
		more, err := queryInts[int64](v, query, args...)
		if err != nil {
			return nil, err
		}
		ids = append(ids, more...)
		slices.Sort(ids)
		if len(ids) < w.n {
			continue
		}
		// There are enough ids, so the remaining ranges need only look for ones that would displace them.
		if w.newest {
			ids = ids[len(ids)-w.n:]
			w.after = ids[0]
		} else {
			ids = ids[:w.n]
			w.before = ids[w.n-1]
		}
	}
	return ids, nil
}

// countIn counts the events of several ranges within a window, up to w.n.
func (v *view) countIn(ranges []indexRange, w window) (int, error) {
	total := 0
	for _, r := range ranges {
		query, args := r.idQuery(w)
		n, err := queryInt[int](v, `SELECT count(*) FROM (`+query+`)`, args...)
		if err != nil {
			return 0, err
		}
		total += n
		w.n -= n
	}
	return total, nil
}
