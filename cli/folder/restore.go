package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"andon/internal/config"
	"andon/internal/rundir"
	"andon/store"
)

// RestoreResult is what a restore has done.
type RestoreResult struct {
	store.Restored
	Replaced string // Replaced is the new path of the old database, or "" if there was none.
	Stopped  int    // Stopped is the number of workers that were stopped.
}

// Restore replaces the database with a backup. It changes nothing until the backup has been verified and copied.
func Restore(ctx context.Context, home config.Home, backup string, paused bool) (RestoreResult, error) {
	if _, err := store.Inspect(ctx, backup); err != nil {
		return RestoreResult{}, fmt.Errorf("%s is not a backup that can be restored: it %w. Nothing was changed",
			backup, err)
	}
	lockedFolder, err := Lock(home)
	if err != nil {
		return RestoreResult{}, fmt.Errorf("%w. Nothing was changed", err)
	}
	defer lockedFolder.Close()
	staging, err := os.MkdirTemp(string(home), ".restore-")
	if err != nil {
		return RestoreResult{}, err
	}
	defer os.RemoveAll(staging)
	staged := filepath.Join(staging, "andon.db")
	if _, err := store.Backup(ctx, backup, staged); err != nil {
		return RestoreResult{}, err
	}
	restored, err := store.PrepareRestore(ctx, staged, paused)
	if err != nil {
		return RestoreResult{}, err
	}

	// The backup may not know of a running worker, and would start a second one for its card.
	stopped, err := rundir.StopAll(home.Runs())
	if err != nil {
		return RestoreResult{}, err
	}
	replaced, err := moveDatabaseAside(home)
	if err != nil {
		return RestoreResult{}, err
	}
	if err := os.Rename(staged, home.Database()); err != nil {
		return RestoreResult{}, err
	}
	if err := lockedFolder.Sync(); err != nil {
		return RestoreResult{}, err
	}
	return RestoreResult{Restored: restored, Replaced: replaced, Stopped: stopped}, nil
}

// moveDatabaseAside moves the database to the backups folder, and returns its new path, or "" if there is none.
// The write-ahead log goes with it, because that holds its last writes and would corrupt any other database.
func moveDatabaseAside(home config.Home) (string, error) {
	if err := os.MkdirAll(home.Backups(), 0o700); err != nil {
		return "", err
	}
	target := backupPath(home, "replaced-")
	var moved string
	for _, suffix := range []string{"", "-wal", "-shm"} {
		err := os.Rename(home.Database()+suffix, target+suffix)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return "", err
		}
		if suffix == "" {
			moved = target
		}
	}
	return moved, nil
}
