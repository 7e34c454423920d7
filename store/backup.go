package store

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"andon/internal/fault"
	"andon/internal/task"
)

// Backup writes a whole, consistent copy of the database at source to a new file. A server may be using the source.
func Backup(ctx context.Context, source, target string) (size int64, err error) {
	refuse := func(why error) (int64, error) {
		return 0, fault.Field("file", "cannot write the backup %s: %v", target, why)
	}
	if _, err := os.Lstat(target); err == nil {
		return 0, fault.New(fault.Conflict, "%s already exists, and a backup replaces nothing: name a new file", target)
	}
	// It is private from the start, as it holds the subscriptions' secrets.
	copied, err := renameio.NewPendingFile(target, renameio.WithTempDir(filepath.Dir(target)), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return refuse(cmp.Or(errors.Unwrap(err), err))
	}
	defer func() { _ = copied.Cleanup() }()

	db, err := connect(source, "mode=ro")
	if err != nil {
		return 0, err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, `VACUUM INTO ?`, copied.Name()); err != nil {
		return refuse(err)
	}
	if size, err = copied.Seek(0, io.SeekEnd); err == nil {
		err = copied.CloseAtomicallyReplace()
	}
	if err != nil {
		return refuse(err)
	}
	return size, nil
}

// Restored is what a backup holds.
type Restored struct {
	Cards, Subscriptions int
	LastEventAt          time.Time
}

// PrepareRestore readies a copy of a backup to take a live database's place.
func PrepareRestore(ctx context.Context, path string, paused bool) (_ Restored, err error) {
	s, err := Open(ctx, path, task.DefaultPolicy())
	if err != nil {
		return Restored{}, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	restored, err := write(ctx, s, func(t *tx) (Restored, error) {
		// Whoever has signed out since must stay out, and no request is being repeated.
		if err := cmp.Or(t.advanceIDs(), t.exec(`DELETE FROM sign_ins`), t.exec(`DELETE FROM receipts`)); err != nil {
			return Restored{}, err
		}
		return one(&t.view, func(r *Restored) []any { return []any{&r.Cards, &r.Subscriptions, at(&r.LastEventAt)} }, `SELECT
			(SELECT count(*) FROM tasks), (SELECT count(*) FROM subscriptions), (SELECT created_at FROM events ORDER BY id DESC LIMIT 1)`)
	})
	if err == nil && paused {
		_, err = s.Profiles.ApplyToBoard(ctx, Admin, task.Pause)
	}
	return restored, err
}

// advanceIDs moves ids past all that the lost database may have given out, which receivers and run folders still know.
// How many those were cannot be known, so the clock decides: no board makes 100,000 events a second.
// That also holds when one backup is restored twice, and it stays a whole number in JavaScript.
func (t *tx) advanceIDs() error {
	for _, table := range []string{"events", "runs", "attachments"} {
		last, err := lastID[int64](&t.view, table)
		next := t.now.UnixMilli() * 100
		if last >= next { // the clock is wrong
			next = last + 1e10
		}
		err = cmp.Or(err, t.exec(`DELETE FROM sqlite_sequence WHERE name = ?`, table), t.exec(`INSERT INTO sqlite_sequence VALUES (?, ?)`, table, next))
		if err != nil {
			return err
		}
	}
	return nil
}
