package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"andon/internal/task"
)

// JournalName is the name of the file beside the database that lists every removal and revocation.
// It repeats the table removals, because a restore needs that list most when the database is lost.
const JournalName = "removals.jsonl"

// removal identifies something that must stay gone. It holds no content and no secret.
// Its JSON is a line of the journal, which every later version must be able to read.
type removal struct {
	Kind removalKind `json:"kind"`
	Key  string      `json:"key"`
	// These two tell a card's comments or attachments apart. The id would not be enough,
	// because a restore by an earlier version used the ids of comments again.
	Number    int64 `json:"number,omitempty"`
	CreatedAt int64 `json:"created_at,omitempty"`
}

type removalKind string

const (
	removedCard         removalKind = "card"         // The key is the card's id.
	removedComment      removalKind = "comment"      // The key is the card's id.
	removedAttachment   removalKind = "attachment"   // The key is the card's id.
	revokedToken        removalKind = "token"        // The key is [tokenKey].
	removedWatchdog     removalKind = "watchdog"     // The key is [watchdogKey].
	removedSubscription removalKind = "subscription" // The key is the subscription's marker.
	replacedAddress     removalKind = "address"      // The key is that marker, and a revision.
	replacedSecret      removalKind = "secret"       // The key is that marker, and a revision.

	// These entries remove nothing, but say what the list covers.

	recordStart    removalKind = "start"     // The key is random. See [tx.startRecord].
	inventoryItem  removalKind = "had"       // The key is the kind and the key that its removal would have.
	inventoryTaken removalKind = "inventory" // The key is [historyPoint.inventoryKey].
)

// tokenKey is an expression on a row of tokens. The name would not do, because a later token may have it.
const tokenKey = `hex(hash)`

// watchdogKey returns an expression on a row of watchdogs. It includes the settings, which never change,
// because the watchdogs of earlier versions all have an empty marker.
func watchdogKey(marker string) string {
	return `concat_ws(' ', name, ` + marker + `, stream, after, expect, watchdogs.key, within)`
}

func cardRemoval(id task.ID) removal {
	return removal{Kind: removedCard, Key: string(id)}
}

func bindRemoval(r *removal) []column {
	return []column{
		stringColumn("kind", &r.Kind),
		stringColumn("key", &r.Key),
		intColumn("number", &r.Number),
		intColumn("created_at", &r.CreatedAt),
	}
}

func (t *tx) recordRemoval(r removal) error {
	return t.upsertRow("removals", bindRemoval(&r), `ON CONFLICT DO NOTHING`)
}

// startRecord adds an entry which removes nothing. It says that the list has every removal that this board has made
// from now on, in this data folder. Each later backup has the entry too, and so recognises a list that covers it.
func (t *tx) startRecord() error {
	return t.recordRemoval(removal{Kind: recordStart, Key: rand.Text(), CreatedAt: t.now.UnixMilli()})
}

func (t *tx) ensureRecordStarted() error {
	started, err := queryBool(&t.view, `SELECT EXISTS (SELECT 1 FROM removals WHERE kind = ?)`, recordStart)
	if err != nil || started {
		return err
	}
	if err := t.takeInventory(); err != nil {
		return err
	}
	return t.startRecord()
}

func (r removal) isStart() bool {
	return r.Kind == recordStart
}

// isRemoved ignores r.CreatedAt, so that it can answer for something of which only the id is left.
func (v *view) isRemoved(r removal) (bool, error) {
	return queryBool(v, `SELECT EXISTS (SELECT 1 FROM removals WHERE kind = ? AND key = ? AND number = ?)`,
		r.Kind, r.Key, r.Number)
}

// path returns the path of the database file.
func (v *view) path() (string, error) {
	return queryString(v, `SELECT file FROM pragma_database_list WHERE name = 'main'`)
}

// updateJournal adds to the journal the removals that it lacks. It writes only what has been committed, so that
// a restore removes nothing that never was. If the journal has been deleted, it writes it again.
func (s *Store) updateJournal(ctx context.Context) error {
	return update(ctx, s, func(t *tx) error {
		if err := t.ensureRecordStarted(); err != nil {
			return err
		}
		database, err := t.path()
		if err != nil {
			return err
		}
		path := filepath.Join(filepath.Dir(database), JournalName)
		_, err = os.Stat(path)
		isNew := errors.Is(err, fs.ErrNotExist)
		from := `FROM removals WHERE NOT journaled`
		if isNew {
			from = `FROM removals`
		}
		// In this order, a write that is cut short leaves no inventory without its items.
		missing, err := selectRows(&t.view, bindRemoval, from+` ORDER BY kind`)
		if err != nil || (len(missing) == 0 && !isNew) {
			return err
		}
		if err := writeJournal(path, missing, isNew); err != nil {
			return err
		}
		return t.exec(`UPDATE removals SET journaled = 1 WHERE NOT journaled`)
	})
}

// writeJournal returns once the lines are on the disk. A new journal appears whole or not at all.
func writeJournal(path string, removals []removal, isNew bool) error {
	// Each line starts with its newline, which ends any line that a crash has cut short.
	var lines []byte
	for _, r := range removals {
		line, _ := json.Marshal(r) // Encoding strings and integers cannot fail.
		lines = append(append(lines, '\n'), line...)
	}
	if isNew {
		if err := renameio.WriteFile(path, lines, 0o600, renameio.WithTempDir(filepath.Dir(path))); err != nil {
			return err
		}
		folder, err := os.Open(filepath.Dir(path))
		if err != nil {
			return err
		}
		defer folder.Close()
		return folder.Sync()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(lines); err != nil {
		return err
	}
	return file.Sync()
}

// readJournal skips a line that a crash has cut short. The server has written that removal again on a later line.
func readJournal(path string) ([]removal, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var removals []removal
	for line := range bytes.Lines(data) {
		var r removal
		if json.Unmarshal(line, &r) == nil {
			removals = append(removals, r)
		}
	}
	return removals, nil
}
