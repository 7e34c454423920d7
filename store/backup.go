package store

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"andon/internal/fault"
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
	if err := dropReceipts(ctx, file.Name()); err != nil {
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

// dropReceipts removes the receipts from a new backup. No client repeats a request for that long,
// and the receipts of a database that has yet to be migrated hold the secrets of removed subscriptions.
func dropReceipts(ctx context.Context, path string) error {
	db, err := connect(path, "_journal_mode=MEMORY&_secure_delete=on")
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `DELETE FROM receipts`)
	return errors.Join(err, db.Close())
}
