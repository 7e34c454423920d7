package api

import (
	"strconv"

	"andon/internal/wire"
)

// Paging holds the query parameters that every list takes.
type Paging struct {
	Limit  int   `query:"limit" minimum:"1" maximum:"500" default:"100"`
	Cursor int64 `query:"cursor" minimum:"0" doc:"The next_cursor of the previous page."`
}

// fetchLimit is one more than a page holds. If the extra row exists, another page follows.
func (p Paging) fetchLimit() int {
	return p.Limit + 1
}

// pageByKey builds a page from rows that were fetched with [Paging.fetchLimit].
// The next cursor is the key of the page's last row.
func pageByKey[From, To any](p Paging, rows []From, key func(From) int64, convert func(From) To) wire.Page[To] {
	if len(rows) <= p.Limit {
		return wire.Page[To]{Items: wire.ConvertAll(rows, convert)}
	}
	next := strconv.FormatInt(key(rows[p.Limit-1]), 10)
	return wire.Page[To]{Items: wire.ConvertAll(rows[:p.Limit], convert), NextCursor: &next}
}

// pageAtOffset makes a page of rows that were read from the cursor, which is an offset, with a limit of p.Limit+1.
func pageAtOffset[From, To any](p Paging, rows []From, convert func(From) To) wire.Page[To] {
	nextOffset := func(From) int64 { return p.Cursor + int64(p.Limit) }
	return pageByKey(p, rows, nextOffset, convert)
}

// pageByOffset cuts a page out of a list that is short enough to be read whole. The cursor is an offset into it.
func pageByOffset[From, To any](p Paging, list []From, convert func(From) To) wire.Page[To] {
	return pageAtOffset(p, list[min(p.Cursor, int64(len(list))):], convert)
}
