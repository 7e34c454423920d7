package folder

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"andon/internal/config"
	"andon/internal/fault"
	"andon/internal/text"
	"andon/internal/wait"
	"andon/internal/wire"
	"andon/store"
)

// series is one kind of automatic backup. A file's name is the prefix and then its time, so names sort by age.
type series struct {
	prefix string
	keep   int
}

var (
	daily           = series{prefix: "daily-", keep: 7}
	beforeMigration = series{prefix: "before-migration-", keep: 3}
)

const timeLayout = "20060102-150405.000.db"

func backupPath(home config.Home, prefix string) string {
	return filepath.Join(home.Backups(), prefix+time.Now().UTC().Format(timeLayout))
}

func (s series) createdAt(path string) (time.Time, bool) {
	at, err := time.Parse(timeLayout, strings.TrimPrefix(filepath.Base(path), s.prefix))
	return at, err == nil
}

// files lists the series' backups, oldest first. It skips a person's own files, even those with a similar name.
func (s series) files(home config.Home) []string {
	return slices.DeleteFunc(backupsWithPrefix(home, s.prefix), func(path string) bool {
		_, ours := s.createdAt(path)
		return !ours
	})
}

// backupsWithPrefix lists the files in the backups folder whose names start with prefix, sorted by name.
func backupsWithPrefix(home config.Home, prefix string) []string {
	var paths []string
	entries, _ := os.ReadDir(home.Backups()) // If the folder is missing, there are no backups.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(home.Backups(), entry.Name()))
		}
	}
	return paths
}

// newestBackup returns the backup to suggest when the database is lost, or the placeholder "FILE" if there is none.
func newestBackup(home config.Home) string {
	files := daily.files(home)
	if len(files) == 0 {
		return "FILE"
	}
	return files[len(files)-1]
}

// addBackup adds a backup to a series, and deletes the oldest ones only after that has succeeded.
func addBackup(ctx context.Context, home config.Home, s series) (wire.Backup, error) {
	if err := os.MkdirAll(home.Backups(), 0o700); err != nil {
		return wire.Backup{}, err
	}
	// A server that was killed during a backup leaves a temporary file. If it cannot be removed, it only takes space.
	for _, partial := range backupsWithPrefix(home, "."+s.prefix) {
		_ = os.Remove(partial)
	}
	if info, err := os.Stat(home.Database()); err == nil {
		if free, _, _ := home.DiskSpace(); free < 2*uint64(info.Size()) {
			size := text.Bytes(info.Size())
			return wire.Backup{}, fmt.Errorf("a backup needs %s, and would leave the disk too full: make room", size)
		}
	}
	path := backupPath(home, s.prefix)
	size, err := store.Backup(ctx, home.Database(), path)
	if err != nil {
		return wire.Backup{}, err
	}
	files := s.files(home)
	var errs []error
	for _, old := range files[:max(0, len(files)-s.keep)] {
		errs = append(errs, os.Remove(old))
	}
	return wire.Backup{File: path, Size: size}, errors.Join(errs...)
}

// BackUpBeforeMigration keeps a copy of the database that an earlier version can still open.
func BackUpBeforeMigration(ctx context.Context, home config.Home) error {
	slog.Info("this version migrates the database, after backing it up", "backups", home.Backups())
	if _, err := addBackup(ctx, home, beforeMigration); err != nil {
		return fmt.Errorf("this version must migrate the database, and cannot back it up first: %w. "+
			"Nothing was changed", err)
	}
	return nil
}

// todaysBackup finds a daily backup that is less than a day old. Deciding from the files means that a restart neither
// skips a day nor adds an extra backup. It checks every file and not only the newest,
// because a wrong clock may have left one dated in the future.
func todaysBackup(home config.Home) (backup wire.Backup, found bool) {
	for _, path := range daily.files(home) {
		at, _ := daily.createdAt(path)
		if info, err := os.Stat(path); err == nil && time.Since(at).Abs() < 24*time.Hour {
			return wire.Backup{File: path, Size: info.Size()}, true
		}
	}
	return wire.Backup{}, false
}

// dailyCheckInterval is how often the server checks whether a daily backup is due.
const dailyCheckInterval = 10 * time.Minute

// DailyBackups creates a backup whenever one is due.
type DailyBackups struct {
	Home config.Home
	// Report is told why today's backup is missing, or is given nil once there is one.
	Report func(context.Context, error)

	// mu lets only one backup run at a time, because each removes the temporary files of earlier ones.
	mu sync.Mutex
}

// Run creates backups until ctx ends.
func (d *DailyBackups) Run(ctx context.Context) {
	for {
		_, _ = d.EnsureDailyBackup(ctx) // Report has been told of any error.
		if wait.Sleep(ctx, dailyCheckInterval) != nil {
			return
		}
	}
}

// EnsureDailyBackup returns today's backup, and creates it first if it is due. Repeating it creates no more,
// because each new backup would replace one of the seven days that are kept.
func (d *DailyBackups) EnsureDailyBackup(ctx context.Context) (wire.Backup, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	backup, found := todaysBackup(d.Home)
	var err error
	if !found {
		backup, err = addBackup(ctx, d.Home, daily)
	}
	if ctx.Err() != nil {
		return wire.Backup{}, ctx.Err()
	}
	d.Report(ctx, err)
	if err != nil {
		slog.Error("the daily backup failed", "error", err)
		return wire.Backup{}, fault.New(fault.Conflict, "the daily backup failed: %v", err)
	}
	return backup, nil
}
