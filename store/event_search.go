package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"andon/internal/search"
	"andon/internal/stream"
)

// searchEventIDs returns the ids within a window that match a filter with a search, lowest first.
// cleaned holds the filter's streams and kinds after validation.
func (v *view) searchEventIDs(f EventFilter, cleaned stream.Filter, w window) ([]int64, error) {
	var where conditions
	where.add(`words MATCH ? AND docid > ? AND docid < ?`, search.Terms(f.Search), w.after, w.before)
	where.addIf(f.TaskID != "", `task_id = ?`, f.TaskID)
	where.addIf(f.Stream != "", `stream GLOB ?`, cleaned.Streams[0])
	where.addIf(len(f.Kinds) > 0, kindMatches, listArg(cleaned.Kinds))
	// As without a search, a pattern selects imported events only if it names their stream.
	hasPatterns := f.TaskID == "" && (f.Stream != "" || len(f.Kinds) > 0)
	where.addIf(hasPatterns && !cleaned.HasStream(stream.Imported), `stream != ?`, stream.Imported)
	order := ` ORDER BY docid LIMIT ?`
	if w.newest {
		order = ` ORDER BY docid DESC LIMIT ?`
	}
	query := `SELECT docid FROM event_search CROSS JOIN events ON id = docid` + where.String() + order
	ids, err := queryInts[int64](v, query, append(where.args, w.n)...)
	slices.Sort(ids)
	return ids, err
}

// FirstFrom returns an id that splits the log at a time: the events with lower ids were appended before it.
// It bisects the ids, which spares every append an index of times.
func (es Events) FirstFrom(ctx context.Context, at time.Time) (int64, error) {
	return read(ctx, es.s, func(v *view) (int64, error) {
		head, err := v.head()
		if err != nil {
			return 0, err
		}
		bind := func(e *stream.Event) []column {
			return []column{intColumn("id", &e.ID), timeColumn("created_at", &e.CreatedAt)}
		}
		low, high := int64(1), head+1
		for low < high {
			middle := low + (high-low)/2
			// An imported event keeps the time that it had on its old board, which says nothing about its id.
			next, err := selectRow(v, bind, `FROM events WHERE id >= ? AND id < ? AND stream != ? ORDER BY id LIMIT 1`,
				middle, high, stream.Imported)
			switch {
			case errors.Is(err, sql.ErrNoRows):
				high = middle
			case err != nil:
				return 0, err
			case next.CreatedAt.Before(at):
				low = next.ID + 1
			default:
				high = middle
			}
		}
		return low, nil
	})
}
