package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"slices"
	"time"

	"andon/internal/task"
)

// RestoreFolder is the name of the folder beside the database in which a restore prepares its copy of a backup.
const RestoreFolder = ".restore"

// restoreActor is the actor of the changes that a restore makes to the board in a backup.
const restoreActor = "restore"

// RestoreOptions says how to prepare a backup, and what else the data folder knows.
type RestoreOptions struct {
	Paused bool
	// ServerURL is what the links in notices start with.
	ServerURL string
	// BackupAt is when the backup was taken, or a later time if that is not known.
	BackupAt time.Time
	// Journal is the path of the data folder's journal of removals, which may be missing.
	Journal string
	// Copies lists the database that is being replaced, and then the other backups, newest first.
	Copies []Copy
}

// Restored describes the board that a restore has left.
type Restored struct {
	Cards         int
	Subscriptions int
	// LastEventAt is the time of the backup's last event.
	LastEventAt time.Time
	// KeptRemoved lists what the backup had, and what has been removed or revoked since.
	KeptRemoved KeptRemoved
	// Updated lists the subscriptions that have kept an address or a signing secret which is newer than the backup.
	Updated []string
	// Halted lists those whose newer address or signing secret is lost.
	Halted []string
	// Blocked lists the cards that may have run already and must not run twice, or that have lost a parent.
	Blocked []task.ID
	// Blind is true if neither the journal nor the replaced database is sure to know of every removal since the backup.
	Blind bool
}

// PrepareRestore prepares a copy of a backup to replace a live database.
// It leaves a journal beside it, which has every removal that it has learnt of.
func PrepareRestore(ctx context.Context, path string, o RestoreOptions) (_ Restored, err error) {
	policy := task.DefaultPolicy()
	policy.ServerURL = o.ServerURL
	s, err := Open(ctx, path, policy)
	if err != nil {
		return Restored{}, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	restored, err := write(ctx, s, func(t *tx) (Restored, error) {
		r := restorer{tx: t}
		err := r.run(o)
		return r.result, err
	})
	if err != nil {
		return Restored{}, err
	}
	if o.Paused {
		if _, err := s.Profiles.ApplyToBoard(ctx, Admin, task.Pause); err != nil {
			return Restored{}, err
		}
	}
	return restored, s.FinishRemovals(ctx)
}

// restorer does the work of one [PrepareRestore].
type restorer struct {
	*tx
	witnesses []witness
	result    Restored
}

func (r *restorer) run(o RestoreOptions) error {
	if err := r.learnRemovals(o); err != nil {
		return err
	}
	for _, table := range []string{"events", "runs", "attachments", "comments"} {
		if err := r.advanceIDs(table); err != nil {
			return err
		}
	}
	// Anyone who has signed out since the backup must stay signed out.
	if err := r.exec(`DELETE FROM sign_ins`); err != nil {
		return err
	}
	// An invitation may have been used or withdrawn since.
	if err := r.exec(`DELETE FROM invitations`); err != nil {
		return err
	}
	if err := r.repeatRevocations(); err != nil {
		return err
	}
	if err := r.updateCredentials(); err != nil {
		return err
	}
	if err := r.repeatRemovals(); err != nil {
		return err
	}
	if err := r.endConversations(); err != nil {
		return err
	}
	if err := r.blockAtMostOnce(); err != nil {
		return err
	}
	var err error
	r.result.Cards, err = queryInt[int](&r.view, `SELECT count(*) FROM tasks`)
	if err != nil {
		return err
	}
	r.result.Subscriptions, err = queryInt[int](&r.view, `SELECT count(*) FROM subscriptions`)
	return err
}

// learnRemovals adds to the backup's own removals those in the journal and in the other copies.
func (r *restorer) learnRemovals(o RestoreOptions) error {
	backup, err := selectRow(&r.view, bindHistoryPoint, "")
	if err != nil {
		return err
	}
	backup.at = o.BackupAt
	r.result.LastEventAt = backup.lastEventAt

	// The folder's own record is the journal and the replaced database. Another backup ends at its own time.
	record, err := readJournal(o.Journal)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var inBackups []removal
	var isUnbroken bool
	for i, c := range o.Copies {
		w, err := readWitness(r.ctx, c, backup)
		if err != nil {
			continue // A damaged copy is the usual reason for a restore.
		}
		r.witnesses = append(r.witnesses, w)
		if i == 0 {
			record = append(record, w.removals...)
			isUnbroken = w.follows && w.neverRestored
			if err := r.takeOverContexts(w); err != nil {
				return err
			}
		} else {
			inBackups = append(inBackups, slices.DeleteFunc(w.removals, removal.isStart)...)
		}
	}
	own, err := selectRows(&r.view, bindRemoval, `FROM removals`)
	if err != nil {
		return err
	}
	r.result.Blind = !isUnbroken && !covers(record, own)
	known := slices.Concat(record, inBackups)
	r.witnesses = append(r.witnesses, inventoryWitness(known, own, backup))
	for _, removed := range known {
		if err := r.recordRemoval(removed); err != nil {
			return err
		}
	}
	if r.result.Blind {
		if err := r.forgetStarts(own); err != nil {
			return err
		}
	}
	return r.startRecord()
}

// covers reports whether a record of removals was started before a backup, on its board, and has been kept since.
// A record that lacks one of the backup's entries is that of another board or folder, or is an outdated copy.
func covers(record, backup []removal) bool {
	recorded := map[removal]bool{}
	for _, r := range record {
		recorded[r] = true
	}
	isMissing := func(r removal) bool { return !recorded[r] }
	return slices.ContainsFunc(backup, removal.isStart) && !slices.ContainsFunc(backup, isMissing)
}

// forgetStarts keeps the new journal from claiming to cover a backup whose later removals are unknown.
func (r *restorer) forgetStarts(backup []removal) error {
	for _, entry := range backup {
		if !entry.isStart() {
			continue
		}
		if err := r.exec(`DELETE FROM removals WHERE kind = ? AND key = ?`, entry.Kind, entry.Key); err != nil {
			return err
		}
	}
	return nil
}

// endConversations has every agent start a new conversation. The stored one may have gone on since the backup,
// and would then remember answers and work that the board does not have.
func (r *restorer) endConversations() error {
	return r.exec(`UPDATE tasks SET fresh_after = attempts WHERE id IN (SELECT task_id FROM runs WHERE agent != '')`)
}

func (r *restorer) blockAtMostOnce() error {
	ids, err := queryStrings[task.ID](&r.view,
		`SELECT id FROM tasks WHERE at_most_once AND status NOT IN ('done', 'archived')
		AND steps_total = 0 ORDER BY seq`) // It is a card's steps that must not run again.
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := r.block(id, task.MayHaveRun); err != nil {
			return err
		}
	}
	return r.exec(`REPLACE INTO settings VALUES ('restored_at', CAST(? AS TEXT))`, timeArg(r.now))
}

func (r *restorer) block(id task.ID, reason string) error {
	c, err := r.changeByID(id, restoreActor, task.BlockAfterRestore(reason))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(c.Events, func(e task.Event) bool { return e.Kind == task.EventBlocked }) {
		r.result.Blocked = append(r.result.Blocked, id)
	}
	return nil
}

// blockIfDueBeforeRestore blocks a schedule's or a trigger's new at-most-once card if the database that a restore has
// replaced may have run a card for the same time or event.
func (t *tx) blockIfDueBeforeRestore(card task.Task, due time.Time) error {
	steps, err := t.stepsOf(card)
	if err != nil {
		return err
	}
	if !card.MustNotRepeat() && !slices.ContainsFunc(steps, task.Task.MustNotRepeat) {
		return nil
	}
	restoredAt, err := queryTime(&t.view, `SELECT CAST(value AS INTEGER) FROM settings WHERE name = 'restored_at'`)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil || due.After(restoredAt) {
		return err
	}
	_, err = t.change(card, restoreActor, task.BlockAfterRestore(task.MayHaveRun))
	return err
}

// advanceIDs moves a table's next id past any that the lost database may have given out, because receivers and
// run folders still know those ids. Their number is unknown, so the next id comes from the clock: no board creates
// 100,000 events a second. That also works when one backup is restored twice, and JavaScript can hold the id exactly.
func (t *tx) advanceIDs(table string) error {
	last, err := lastID[int64](&t.view, table)
	if err != nil {
		return err
	}
	next := t.now.UnixMilli() * 100
	if last >= next { // The clock is wrong.
		next = last + 1e10
	}
	if err := t.exec(`DELETE FROM sqlite_sequence WHERE name = ?`, table); err != nil {
		return err
	}
	return t.insertRow("sqlite_sequence", []column{
		stringColumn("name", &table),
		intColumn("seq", &next),
	})
}
