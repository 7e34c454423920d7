package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"time"

	"andon/internal/stream"
)

// Copy is a database file that may know more than the backup that is being restored:
// the database that it replaces, or another backup.
type Copy struct {
	Path string
	// At is when the copy was taken. It orders two copies that have the same events.
	At time.Time
}

// witness is what a [Copy] knows. Since the table removals exists, a database says what has been removed.
// Of an earlier removal, the only trace is that something in a backup is missing from a later state of its board.
type witness struct {
	removals []removal
	// pendingContexts lists the runs whose contexts its removals had yet to clear.
	pendingContexts []PendingFile
	present         map[removal]bool
	subscriptions   map[string]witnessedSubscription // The key is the marker.

	// follows is true if this is a later state of the backup's board, with no restore in between.
	// Otherwise something may be missing only because an older backup was restored.
	follows bool
	// neverRestored is true if no restore can have made it forget a removal.
	neverRestored bool
	// sharedUntil is the time of the backup's last event, if the witness has that event too.
	// It then once had everything that the backup had by that time.
	sharedUntil time.Time
}

type witnessedSubscription struct {
	stream.Subscription
	revisions map[removalKind]string
}

// historyPoint says which board a database holds, and how far that had come.
type historyPoint struct {
	board       string // board is the cookie key, which is random and never changes.
	head        int64
	lastEvent   int64
	lastEventAt time.Time
	at          time.Time
}

func bindHistoryPoint(p *historyPoint) []column {
	return []column{
		stringColumn(`(SELECT value FROM settings WHERE name = 'cookie_key')`, &p.board),
		intColumn(`(SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = 'events')`, &p.head),
		intColumn(`(SELECT ifnull(max(id), 0) FROM events)`, &p.lastEvent),
		timeColumn(`(SELECT created_at FROM events ORDER BY id DESC LIMIT 1)`, &p.lastEventAt),
	}
}

// These are the schemas that added something which a witness reads.
const (
	schemaWithOldSecrets = 3
	schemaWithRemovals   = 5
)

// connectToCopy opens a database that no server is using. It creates no file beside one that has no write-ahead log.
func connectToCopy(path string) (*sql.DB, error) {
	// SQLite would delete the write-ahead log of an empty file.
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return nil, errors.New("the file is missing or empty")
	}
	if wal, err := os.Stat(path + "-wal"); err == nil && wal.Size() > 0 {
		return connect(path, readOnly)
	}
	return connect(path, readOnly+"&immutable=1")
}

// readWitness reads a copy of any version without changing it.
func readWitness(ctx context.Context, c Copy, backup historyPoint) (witness, error) {
	db, err := connectToCopy(c.Path)
	if err != nil {
		return witness{}, err
	}
	defer db.Close()
	v := &view{ctx: ctx, db: db}
	schema, err := queryInt[int](v, `SELECT max(version_id) FROM goose_db_version`)
	if err != nil {
		return witness{}, err
	}

	var w witness
	if schema >= schemaWithRemovals {
		w.removals, err = selectRows(v, bindRemoval, `FROM removals`)
		if err != nil {
			return witness{}, err
		}
		w.pendingContexts, err = selectRows(v, bindPendingFile, `FROM pending_files WHERE run_id != 0`)
		if err != nil {
			return witness{}, err
		}
	}
	items, err := v.revocables(schema)
	if err != nil {
		return witness{}, err
	}
	w.present = map[removal]bool{}
	for _, item := range items {
		w.present[item.removal] = true
	}
	w.subscriptions, err = v.witnessedSubscriptions(schema)
	if err != nil {
		return witness{}, err
	}
	if err := w.compareHistory(v, c.At, backup); err != nil {
		return witness{}, err
	}
	return w, nil
}

// minRestoredID is below every id that [tx.advanceIDs] gives out, and above any that a board reaches by itself.
const minRestoredID = 1e13

func (w *witness) compareHistory(v *view, at time.Time, backup historyPoint) error {
	own, err := selectRow(v, bindHistoryPoint, "")
	if err != nil || own.board != backup.board {
		return err
	}
	sameEventAt, err := queryTime(v, `SELECT max(created_at) FROM events WHERE id = ?`, backup.lastEvent)
	if err != nil {
		return err
	}
	if !sameEventAt.IsZero() && !sameEventAt.Equal(backup.lastEventAt) {
		return nil // The data folder was copied, and the two boards have gone their own ways.
	}
	hasNextEvent, err := queryBool(v, `SELECT EXISTS (SELECT 1 FROM events WHERE id = ?)`, backup.head+1)
	if err != nil {
		return err
	}
	w.sharedUntil = sameEventAt
	w.neverRestored = own.head < minRestoredID
	if own.head == backup.head {
		w.follows = at.After(backup.at)
	} else {
		w.follows = own.head > backup.head && (hasNextEvent || own.head < minRestoredID)
	}
	return nil
}

// revocable is a token, a subscription or a watchdog.
type revocable struct {
	removal
	name      string
	createdAt time.Time // createdAt is zero for a watchdog.
}

// revocables leaves out the admin's token, which only the file admin.token decides.
func (v *view) revocables(schema int) ([]revocable, error) {
	marker := "marker"
	if schema < schemaWithRemovals {
		marker = "''"
	}
	bind := func(r *revocable) []column {
		return []column{
			stringColumn("kind", &r.Kind),
			stringColumn("key", &r.Key),
			stringColumn("name", &r.name),
			timeColumn("created_at", &r.createdAt),
		}
	}
	return selectRows(v, bind, `FROM (
		SELECT ? AS kind, `+tokenKey+` AS key, name, created_at FROM tokens WHERE name != ?
		UNION ALL SELECT ?, marker, name, created_at FROM subscriptions
		UNION ALL SELECT ?, `+watchdogKey(marker)+`, name, NULL FROM watchdogs) ORDER BY name`,
		revokedToken, Admin, removedSubscription, removedWatchdog)
}

func (v *view) witnessedSubscriptions(schema int) (map[string]witnessedSubscription, error) {
	oldSecrets := "old_secrets"
	if schema < schemaWithOldSecrets {
		oldSecrets = `iif(old_secret = '', 'null',
			json_array(json_object('secret', old_secret, 'rotated_at', rotated_at)))`
	}
	bind := func(s *stream.Subscription) []column {
		return []column{
			intColumn("id", &s.ID),
			stringColumn("marker", &s.Marker),
			stringColumn("url", &s.URL),
			stringColumn("receiver", &s.Receiver),
			stringColumn("ready_url", &s.ReadyURL),
			jsonColumn("headers", &s.Headers, equalMaps),
			stringColumn("format", &s.Format),
			stringColumn("halt", &s.Halt),
			stringColumn("secret", &s.Secret),
			jsonColumn(oldSecrets, &s.OldSecrets, equalSlices),
		}
	}
	subs, err := selectRows(v, bind, `FROM subscriptions`)
	if err != nil {
		return nil, err
	}
	byMarker := map[string]witnessedSubscription{}
	for _, sub := range subs {
		revisions := map[removalKind]string{}
		for _, c := range credentials {
			if schema < schemaWithRemovals {
				break
			}
			revisions[c.kind], err = v.revision(c, sub)
			if err != nil {
				return nil, err
			}
		}
		byMarker[sub.Marker] = witnessedSubscription{Subscription: sub, revisions: revisions}
	}
	return byMarker, nil
}

// showsRemovalOf reports whether the witness once had something of the backup's, and no longer has it.
func (w witness) showsRemovalOf(item revocable) bool {
	onceHadIt := w.follows || (!item.createdAt.IsZero() && item.createdAt.Before(w.sharedUntil))
	return onceHadIt && !w.present[item.removal]
}
