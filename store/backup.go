package store

import (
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

// Backup writes a complete, consistent copy of the database at source to a new file, and returns its size.
// A server may be using the source.
func Backup(ctx context.Context, source, target string) (int64, error) {
	if _, err := os.Lstat(target); err == nil {
		return 0, fault.New(fault.Conflict, "%s already exists, and a backup replaces nothing: name a new file", target)
	}
	// The file is private from the start, because it holds the subscriptions' secrets.
	file, err := renameio.NewPendingFile(target,
		renameio.WithTempDir(filepath.Dir(target)), renameio.WithStaticPermissions(0o600))
	if err != nil {
		// The outer error names the temporary file, which would only confuse.
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return 0, backupError(target, err)
	}
	defer func() { _ = file.Cleanup() }()

	db, err := connect(source, "mode=ro")
	if err != nil {
		return 0, err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, `VACUUM INTO ?`, file.Name()); err != nil {
		return 0, backupError(target, err)
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return 0, backupError(target, err)
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return 0, backupError(target, err)
	}
	return size, nil
}

func backupError(target string, cause error) error {
	return fault.Field("file", "cannot write the backup %s: %v", target, cause)
}

// Restored describes what a backup holds.
type Restored struct {
	Cards         int
	Subscriptions int
	LastEventAt   time.Time
}

func bindRestored(r *Restored) []column {
	return []column{
		intColumn(`(SELECT count(*) FROM tasks)`, &r.Cards),
		intColumn(`(SELECT count(*) FROM subscriptions)`, &r.Subscriptions),
		timeColumn(`(SELECT created_at FROM events ORDER BY id DESC LIMIT 1)`, &r.LastEventAt),
	}
}

// PrepareRestore prepares a copy of a backup to replace a live database.
func PrepareRestore(ctx context.Context, path string, paused bool) (_ Restored, err error) {
	s, err := Open(ctx, path, task.DefaultPolicy())
	if err != nil {
		return Restored{}, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	restored, err := write(ctx, s, (*tx).prepareRestore)
	if err != nil {
		return Restored{}, err
	}
	if paused {
		if _, err := s.Profiles.ApplyToBoard(ctx, Admin, task.Pause); err != nil {
			return Restored{}, err
		}
	}
	return restored, nil
}

func (t *tx) prepareRestore() (Restored, error) {
	for _, table := range []string{"events", "runs", "attachments"} {
		if err := t.advanceIDs(table); err != nil {
			return Restored{}, err
		}
	}
	// Anyone who has signed out since the backup must stay signed out.
	if err := t.exec(`DELETE FROM sign_ins`); err != nil {
		return Restored{}, err
	}
	// No client is still repeating a request from before the backup.
	if err := t.exec(`DELETE FROM receipts`); err != nil {
		return Restored{}, err
	}
	return selectRow(&t.view, bindRestored, "")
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
