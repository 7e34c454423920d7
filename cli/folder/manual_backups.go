package folder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"andon/internal/fault"
	"andon/internal/text"
	"andon/internal/wire"
)

// Backups lists the files in the backups folder, newest first.
func (d *DailyBackups) Backups(ctx context.Context) []wire.BackupFile {
	return wire.ConvertAll(allBackups(ctx, d.Home), backup.toWire)
}

// LatestManualBackup returns the name of the newest file that [DailyBackups.BackUpNow] wrote, or "" if there is none.
func (d *DailyBackups) LatestManualBackup() string {
	files := manual.files(d.Home)
	if len(files) == 0 {
		return ""
	}
	return filepath.Base(files[len(files)-1])
}

// BackUpNow writes a backup that takes no other's place, and stays until a person deletes it. It refuses unless seen is
// still the [DailyBackups.LatestManualBackup], so that a request which is sent twice does not fill the disk.
func (d *DailyBackups) BackUpNow(ctx context.Context, seen string) (name string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if seen != d.LatestManualBackup() {
		return "", fault.New(fault.Conflict,
			"nothing was done, as the backups have changed since the page showed them: look, and press again")
	}
	path, err := writeBackup(ctx, d.Home, manual)
	if err != nil {
		return "", fault.New(fault.Conflict, "the backup failed: %v", err)
	}
	return filepath.Base(path), nil
}

// OpenBackup opens a file in the backups folder. It refuses one that is not a whole database by itself.
func (d *DailyBackups) OpenBackup(name string) (*os.File, error) {
	path, err := d.findBackup(name)
	if err != nil {
		return nil, err
	}
	if walSize(path) > 0 {
		return nil, fault.New(fault.Conflict,
			"part of %s is in %[1]s-wal: copy both files from %s on the server", name, d.Home.Backups())
	}
	return os.Open(path)
}

// DeleteBackup deletes a file in the backups folder, with the files that SQLite keeps beside it.
func (d *DailyBackups) DeleteBackup(name string) error {
	path, err := d.findBackup(name)
	if err != nil {
		return err
	}
	// The database goes first, because without its write-ahead log it would pass for a whole one.
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fault.New(fault.Conflict, "the backup was not deleted: %v", err)
		}
	}
	return nil
}

// findBackup looks a name up among the files that are listed, so that it can lead to no other.
func (d *DailyBackups) findBackup(name string) (string, error) {
	paths := backupPaths(d.Home)
	i := slices.IndexFunc(paths, func(path string) bool { return filepath.Base(path) == name })
	if i < 0 {
		return "", fault.New(fault.NotFound, "there is no backup %s", text.Quote(name))
	}
	return paths[i], nil
}
