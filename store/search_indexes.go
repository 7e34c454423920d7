package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/search"
	"andon/internal/stream"
	"andon/internal/wait"
)

// searchIndex is a full-text index that is filled after the writes that it covers, so that those do not wait for it.
// [Store.IndexForSearch] keeps it close behind, and a search first adds whatever is still missing.
type searchIndex struct {
	name   string
	source string
	// size is an SQL expression for the bytes of a row's text.
	size string
	// documents returns the text of those of some rows that still exist, in the order of their ids.
	documents func(v *view, ids []int64) ([]document, error)
}

// document is the text by which one row is found.
type document struct {
	id   int64
	text string
}

var (
	eventIndex = searchIndex{"event_search", "events", `octet_length(payload)`, (*view).eventDocuments}
	runIndex   = searchIndex{"run_search", "runs", `octet_length(error) + octet_length(summary)`, (*view).runDocuments}
)

// eventDocuments has only what a viewer may see, because a search that matches gives away what it matched.
func (v *view) eventDocuments(ids []int64) ([]document, error) {
	events, err := selectRows(v, bindEvent, fromEventsWithIDs, listArg(ids))
	if err != nil {
		return nil, err
	}
	titles, err := v.titles(events)
	if err != nil {
		return nil, err
	}
	return mapRows(events, func(e stream.Event) (document, error) {
		payload := search.JSON(e.ForViewer().Payload)
		return document{e.ID, fmt.Sprintln(e.ID, e.Stream, e.Kind, e.Actor, e.TaskID, titles[e.TaskID], payload)}, nil
	})
}

func (v *view) runDocuments(ids []int64) ([]document, error) {
	bind := func(d *document) []column {
		return []column{
			intColumn("runs.id", &d.id),
			stringColumn("concat_ws(' ', task_id, title, profile, runs.error, runs.summary)", &d.text),
		}
	}
	return selectRows(v, bind,
		`FROM runs JOIN tasks ON tasks.id = task_id WHERE runs.id`+inList+` ORDER BY runs.id`, listArg(ids))
}

// indexDelay lets a burst of writes end before they are indexed, in few transactions.
const indexDelay = 5 * time.Second

// IndexForSearch indexes events and runs as they are written, until ctx ends.
func (s *Store) IndexForSearch(ctx context.Context) {
	changes := s.Listen(TopicEvents | TopicRuns)
	defer changes.Close()
	for {
		// A failure, such as a full disk, is left for the next change or the next search to meet.
		err := errors.Join(runIndex.catchUp(ctx, s), eventIndex.catchUp(ctx, s))
		if err == nil && s.searchRefused.Swap(false) {
			// The pages that could not search try again.
			s.listeners.notify(&Commit{Topics: TopicEvents})
		}
		select {
		case <-changes.C:
			_ = wait.Sleep(ctx, indexDelay)
		case <-ctx.Done():
			return
		}
	}
}

// An index can be far behind after an upgrade or an import, so a search waits for it only this long.
const (
	maxIndexWait   = 5 * time.Second
	maxHurriedWait = 100 * time.Millisecond
)

type hurriedKey struct{}

// Hurried returns a context for a read that others wait behind. Its searches hardly wait for their index.
func Hurried(ctx context.Context) context.Context {
	return context.WithValue(ctx, hurriedKey{}, true)
}

// prepare makes the index ready for a search. It does nothing if nothing was typed.
func (ix searchIndex) prepare(ctx context.Context, s *Store, typed string) error {
	if typed == "" {
		return nil
	}
	if err := limit.CheckLine("search", typed); err != nil {
		return err
	}
	timeout := maxIndexWait
	if ctx.Value(hurriedKey{}) != nil {
		timeout = maxHurriedWait
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := ix.catchUp(limited, s)
	if !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	s.searchRefused.Store(true)
	return fault.New(fault.Unavailable, "the %s are still being indexed for search: try again in a moment", ix.source)
}

// indexState says how far behind an index is.
type indexState struct {
	cursor, newest int64
	hasBacklog     bool
}

func (ix searchIndex) state(v *view) (indexState, error) {
	bind := func(s *indexState) []column {
		return []column{
			intColumn("cursor", &s.cursor),
			intColumn(`(SELECT ifnull(max(id), 0) FROM `+ix.source+`)`, &s.newest),
			boolColumn(`EXISTS (SELECT 1 FROM search_backlog WHERE name = ?1)`, &s.hasBacklog),
		}
	}
	return selectRow(v, bind, `FROM search_cursors WHERE name = ?1`, ix.name)
}

// catchUp indexes all that was written before it was called. Other writes get their turn between two batches.
func (ix searchIndex) catchUp(ctx context.Context, s *Store) error {
	ctx = withoutReceipt(ctx)
	state, err := read(ctx, s, ix.state)
	target := state.newest
	for err == nil && (state.hasBacklog || state.cursor < target) {
		state, err = write(ctx, s, ix.addBatch)
		target = min(target, state.newest) // The newest rows may have been deleted since.
	}
	return err
}

// A batch is limited in rows and in bytes, so that it holds up other writes only briefly.
const (
	maxIndexRows  = 500
	maxIndexBytes = 256 << 10
)

// idsWithinBytes takes a query for the id and the size of some rows. It returns the lowest ids, up to the one with
// which their sizes reach [maxIndexBytes]. Deleting a row from an index costs as much as adding it.
func (v *view) idsWithinBytes(sized string, args ...any) ([]int64, error) {
	return queryInts[int64](v, `SELECT id FROM (
		SELECT id, sum(size) OVER (ORDER BY id) - size AS before FROM (`+sized+`))
		WHERE before < ? ORDER BY id`, append(args, maxIndexBytes)...)
}

// addBatch reads the rows in the transaction that indexes them, so it cannot bring back the words of a removal.
func (ix searchIndex) addBatch(t *tx) (indexState, error) {
	state, err := ix.state(&t.view)
	if err != nil {
		return indexState{}, err
	}
	// Every id in the backlog is below the cursor. A row that has been deleted since counts as empty.
	ids, err := t.idsWithinBytes(`
		SELECT id, ifnull(`+ix.size+`, 0) AS size FROM (
			SELECT id FROM search_backlog WHERE name = ? UNION ALL SELECT id FROM `+ix.source+` WHERE id > ?
			ORDER BY id LIMIT ?)
		LEFT JOIN `+ix.source+` USING (id)`, ix.name, state.cursor, maxIndexRows)
	if err != nil || len(ids) == 0 {
		return state, err
	}
	documents, err := ix.documents(&t.view, ids)
	if err != nil {
		return indexState{}, err
	}
	for _, d := range documents {
		err := t.exec(`INSERT INTO `+ix.name+` (docid, words) VALUES (?, ?)`, d.id, search.Text(d.text))
		if err != nil {
			return indexState{}, err
		}
	}

	last := ids[len(ids)-1]
	if err := t.exec(`DELETE FROM search_backlog WHERE name = ? AND id <= ?`, ix.name, last); err != nil {
		return indexState{}, err
	}
	if err := t.exec(`UPDATE search_cursors SET cursor = max(cursor, ?) WHERE name = ?`, last, ix.name); err != nil {
		return indexState{}, err
	}
	return ix.state(&t.view)
}
