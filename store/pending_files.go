package store

import (
	"context"
	"time"

	"andon/internal/task"
)

// PendingFile is a file or a folder that a removal has yet to delete.
type PendingFile struct {
	Card task.ID
	// Run is a run whose context quotes what was removed, as the card's conversations then may.
	// If it is zero, all of the card's folders must go.
	Run task.RunID
	// InUse is true if that run is open, so that its worker may still need the context and the conversation.
	InUse bool
}

func bindPendingFile(f *PendingFile) []column {
	return []column{
		stringColumn("task_id", &f.Card),
		intColumn("run_id", &f.Run),
		boolColumn(`EXISTS (SELECT 1 FROM runs WHERE id = run_id AND outcome = '')`, &f.InUse),
	}
}

// PendingFiles lists what removals have yet to delete from the data folder.
func (ts Tasks) PendingFiles(ctx context.Context) ([]PendingFile, error) {
	return read(ctx, ts.s, func(v *view) ([]PendingFile, error) {
		return selectRows(v, bindPendingFile, `FROM pending_files`)
	})
}

// HasPendingFiles reports whether a removal has yet to delete any of a card's files.
func (ts Tasks) HasPendingFiles(ctx context.Context, id task.ID) (bool, error) {
	return read(ctx, ts.s, func(v *view) (bool, error) { return v.hasPendingFiles(id) })
}

func (v *view) hasPendingFiles(id task.ID) (bool, error) {
	return queryBool(v, `SELECT EXISTS (SELECT 1 FROM pending_files WHERE task_id = ?)`, id)
}

// ForgetFiles takes files off that list.
func (ts Tasks) ForgetFiles(ctx context.Context, files []PendingFile) error {
	return update(withoutReceipt(ctx), ts.s, func(t *tx) error {
		for _, f := range files {
			if err := t.exec(`DELETE FROM pending_files WHERE task_id = ? AND run_id = ?`, f.Card, f.Run); err != nil {
				return err
			}
		}
		return nil
	})
}

// scheduleContextRemoval covers each run of the cards that had not ended by a time. It returns the cards that have one.
func (t *tx) scheduleContextRemoval(cards []task.ID, since time.Time) ([]task.ID, error) {
	const from = ` FROM runs WHERE task_id IN (SELECT value FROM json_each(?)) AND (outcome = '' OR ended_at >= ?)`
	err := t.exec(`INSERT OR IGNORE INTO pending_files SELECT task_id, id`+from, listArg(cards), timeArg(since))
	if err != nil {
		return nil, err
	}
	readers, err := queryStrings[task.ID](&t.view, `SELECT DISTINCT task_id`+from, listArg(cards), timeArg(since))
	if err != nil {
		return nil, err
	}
	for _, id := range readers {
		if err := t.blankLatestActions(id); err != nil {
			return nil, err
		}
	}
	// This holds at once, and even if a conversation's files cannot be deleted.
	return readers, t.exec(`UPDATE tasks SET fresh_after = attempts WHERE id`+inList, listArg(readers))
}

// pastAndPresentChildren lists the cards whose workers may have been told about a card: its children, those of the card
// that it is a step of, and the steps of itself and of all those.
func (v *view) pastAndPresentChildren(parent task.Task) ([]task.ID, error) {
	return queryStrings[task.ID](v, `WITH children (id) AS (
			SELECT id FROM links CROSS JOIN tasks ON seq = child
			WHERE parent IN (SELECT seq FROM tasks WHERE id IN (?1, ?2))
			UNION SELECT task_id FROM events
			WHERE stream = 'board' AND kind = ?3 AND payload ->> 'parent_id' IN (?1, ?2))
		SELECT id FROM children
		UNION SELECT id FROM tasks WHERE part_of IN (SELECT id FROM children UNION SELECT ?1) AND part_of != ''`,
		parent.ID, parent.PartOf, task.EventUnlinked)
}
