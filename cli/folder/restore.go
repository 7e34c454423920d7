package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"andon/internal/config"
	"andon/internal/rundir"
	"andon/store"
)

// RestoreResult is what a restore has done.
type RestoreResult struct {
	store.Restored
	Replaced     string // Replaced is the new path of the old database, or "" if there was none.
	ReplacedSize int64
	Stopped      int // Stopped is the number of workers that were stopped.
}

// Restore replaces the database with a backup, without what has been removed or revoked since.
// It changes nothing until the backup has been verified and copied.
func Restore(ctx context.Context, home config.Home, backup string, paused bool) (RestoreResult, error) {
	if _, err := store.Inspect(ctx, backup); err != nil {
		return RestoreResult{}, fmt.Errorf(
			"%s is not a backup that can be restored: it %w. Nothing was changed.\n%s",
			backup, err, DescribeBackups(ctx, home))
	}
	lockedFolder, err := Lock(home)
	if err != nil {
		return RestoreResult{}, fmt.Errorf("%w. Nothing was changed", err)
	}
	defer lockedFolder.Close()
	// The name is fixed, so that the copy which a killed restore leaves is found and deleted.
	staging := filepath.Join(string(home), store.RestoreFolder)
	if err := os.RemoveAll(staging); err != nil {
		return RestoreResult{}, err
	}
	if err := os.Mkdir(staging, 0o700); err != nil {
		return RestoreResult{}, err
	}
	defer os.RemoveAll(staging)
	staged := filepath.Join(staging, "andon.db")
	if _, err := store.Backup(ctx, backup, staged); err != nil {
		return RestoreResult{}, err
	}
	restored, err := store.PrepareRestore(ctx, staged, restoreOptions(ctx, home, backup, paused))
	if err != nil {
		return RestoreResult{}, err
	}

	// The backup may not know of a running worker, and would start a second one for its card.
	stopped, err := rundir.StopAll(home.Runs())
	if err != nil {
		return RestoreResult{}, err
	}
	// The new journal goes first, because it may have removals that only the old database knew of.
	newJournal := filepath.Join(staging, store.JournalName)
	if err := os.Rename(newJournal, filepath.Join(string(home), store.JournalName)); err != nil {
		return RestoreResult{}, err
	}
	movedTo, err := moveDatabaseAside(home)
	if err != nil {
		return RestoreResult{}, err
	}
	if err := os.Rename(staged, home.Database()); err != nil {
		return RestoreResult{}, err
	}
	if err := lockedFolder.Sync(); err != nil {
		return RestoreResult{}, err
	}
	old, _ := readBackup(ctx, movedTo) // If there was no database, its size is zero.
	return RestoreResult{Restored: restored, Replaced: movedTo, ReplacedSize: old.size, Stopped: stopped}, nil
}

// journalPath follows a symbolic link to the database, even to a lost one, because the journal is beside the file.
func journalPath(home config.Home) string {
	dir := string(home)
	if target, err := os.Readlink(home.Database()); err == nil && filepath.IsAbs(target) {
		dir = filepath.Dir(target)
	} else if err == nil {
		dir = filepath.Join(dir, filepath.Dir(target))
	}
	return filepath.Join(dir, store.JournalName)
}

// restoreOptions points to everything in the data folder that may know of a removal.
func restoreOptions(ctx context.Context, home config.Home, backupFile string, paused bool) store.RestoreOptions {
	restoring, _ := readBackup(ctx, backupFile) // The file has just been inspected.
	o := store.RestoreOptions{
		Paused:   paused,
		BackupAt: restoring.createdAt,
		Journal:  journalPath(home),
		Copies:   []store.Copy{{Path: home.Database(), At: time.Now()}},
	}
	for _, b := range allBackups(ctx, home) {
		o.Copies = append(o.Copies, store.Copy{Path: b.path, At: timeInName(b.path)})
	}
	// A folder that has never had a server has neither address, and its notices get links without a host.
	lastURL, _ := home.ServerURL()
	c, _ := home.Load()
	o.ServerURL = cmp.Or(c.PublicURL, lastURL)
	return o
}

// timeInName returns zero for a person's own backup. The time of the file would not do, because it may be that of
// a copy, and an old backup would then seem to show that everything newer had been removed.
func timeInName(path string) time.Time {
	for _, s := range []series{daily, beforeMigration, replaced} {
		if at, ours := s.createdAt(path); ours {
			return at
		}
	}
	return time.Time{}
}

// moveDatabaseAside moves the database to the backups folder, and returns its new path, or "" if there is none.
// The write-ahead log goes with it, because that holds its last writes and would corrupt any other database.
func moveDatabaseAside(home config.Home) (string, error) {
	if err := os.MkdirAll(home.Backups(), 0o700); err != nil {
		return "", err
	}
	target := backupPath(home, replaced.prefix)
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
