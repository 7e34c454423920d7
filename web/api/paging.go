package api

import (
	"strconv"

	"andon/internal/wire"
)

// Paging is the query of every list. The fields of inputs are exported for huma.
type Paging struct {
	Limit  int   `query:"limit" minimum:"1" maximum:"500" default:"100"`
	Cursor int64 `query:"cursor" minimum:"0" doc:"The next_cursor of the page before."`
}

// toFetch is one more than a page holds, which shows whether another page follows.
func (p Paging) toFetch() int {
	return p.Limit + 1
}

func pageOf[From, To any](p Paging, fetched []From, key func(From) int64, convert func(From) To) wire.Page[To] {
	var next *string
	if len(fetched) > p.Limit {
		fetched = fetched[:p.Limit]
		next = new(strconv.FormatInt(key(fetched[p.Limit-1]), 10))
	}
	return wire.Page[To]{Items: wire.List(fetched, convert), NextCursor: next}
}

// pageFrom cuts a page out of a list that is short enough to be read whole. Its cursor is an offset.
func pageFrom[From, To any](p Paging, list []From, convert func(From) To) wire.Page[To] {
	rest := list[min(int64(len(list)), p.Cursor):]
	return pageOf(p, rest, func(From) int64 { return p.Cursor + int64(p.Limit) }, convert)
}
