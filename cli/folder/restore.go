package folder

import (
	"cmp"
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

// Restoration is what a restore has done.
type Restoration struct {
	store.Restored
	Replaced string // where the old database is now; "" if there was none
	Stopped  int    // workers
}

// Restore puts a backup in the database's place. Until the backup has proved sound, it changes nothing.
func Restore(ctx context.Context, home config.Home, backup string, paused bool) (r Restoration, err error) {
	if _, err := store.Inspect(ctx, backup); err != nil {
		return r, fmt.Errorf("%s is not a backup that can be restored: it %w. Nothing was changed", backup, err)
	}
	lock, err := Lock(home)
	if err != nil {
		return r, fmt.Errorf("%w. Nothing was changed", err)
	}
	defer lock.Close()
	staging, err := os.MkdirTemp(string(home), ".restore-")
	if err != nil {
		return r, err
	}
	defer os.RemoveAll(staging)
	revived := filepath.Join(staging, "andon.db")
	if _, err := store.Backup(ctx, backup, revived); err != nil {
		return r, err
	}
	if r.Restored, err = store.PrepareRestore(ctx, revived, paused); err != nil {
		return r, err
	}

	// The backup may not know of a worker, and would start a second one on its card.
	if r.Stopped, err = rundir.StopAll(home.Runs()); err != nil {
		return r, err
	}
	if r.Replaced, err = setAside(home); err != nil {
		return r, err
	}
	return r, cmp.Or(os.Rename(revived, home.Database()), lock.Sync())
}

// setAside moves the database together with its log, which holds its last writes and would damage any other.
func setAside(home config.Home) (replaced string, err error) {
	if err := os.MkdirAll(home.Backups(), 0o700); err != nil {
		return "", err
	}
	target := backupPath(home, "replaced-")
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if err := os.Rename(home.Database()+suffix, target+suffix); err == nil && suffix == "" {
			replaced = target
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return replaced, err
		}
	}
	return replaced, nil
}
