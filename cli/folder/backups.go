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
	"time"

	"andon/internal/config"
	"andon/internal/text"
	"andon/store"
)

// series is one kind of backup. A file's name is the prefix and then its time, so names sort by age.
type series struct {
	prefix string
	keep   int
}

var (
	daily           = series{prefix: "daily-", keep: 7}
	beforeMigration = series{prefix: "before-migration-", keep: 3}
	// replaced holds the databases that restores have moved aside. Only a person deletes those.
	replaced = series{prefix: "replaced-"}
	// manual holds the backups that people have asked for on the settings page. Only a person deletes those too.
	manual = series{prefix: "manual-"}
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

// writeBackup writes a new backup of a series, and returns its path.
func writeBackup(ctx context.Context, home config.Home, s series) (string, error) {
	if err := os.MkdirAll(home.Backups(), 0o700); err != nil {
		return "", err
	}
	// A server that was killed during a backup leaves a temporary file. If it cannot be removed, it only takes space.
	for _, partial := range backupsWithPrefix(home, "."+s.prefix) {
		_ = os.Remove(partial)
	}
	if info, err := os.Stat(home.Database()); err == nil {
		if free, _, _ := home.DiskSpace(); free < 2*uint64(info.Size()) {
			size := text.Bytes(info.Size())
			return "", fmt.Errorf("a backup needs %s, and would leave the disk too full: make room", size)
		}
	}
	path := backupPath(home, s.prefix)
	home.MarkBackup()
	_, err := store.Backup(ctx, home.Database(), path)
	return path, err
}

// addBackup adds a backup to a series. Only after that has succeeded does it delete those that the new one supersedes,
// and those that the series no longer keeps. If supersedes is nil, it supersedes none.
func addBackup(ctx context.Context, home config.Home, s series, supersedes func(backup) bool) (backup, error) {
	path, err := writeBackup(ctx, home, s)
	if err != nil {
		return backup{}, err
	}
	// A backup that could not be read because ctx has ended would be taken for one that holds work.
	ctx = context.WithoutCancel(ctx)
	added, _ := readBackup(ctx, path)
	room := s.keep
	if !added.isEmpty() {
		room--
	}
	// An empty board's backup takes none of the room, so that it never pushes out one that holds work.
	var errs []error
	for _, old := range readBackups(ctx, s.files(home)) {
		switch {
		case old.path == path:
		case old.isEmpty() || (supersedes != nil && supersedes(old)) || room == 0:
			errs = append(errs, os.Remove(old.path))
		default:
			room--
		}
	}
	return added, errors.Join(errs...)
}

// BackUpBeforeMigration keeps a copy of the database that an earlier version can still open.
func BackUpBeforeMigration(ctx context.Context, home config.Home) error {
	slog.Info("this version migrates the database, after backing it up", "backups", home.Backups())
	added, err := addBackup(ctx, home, beforeMigration, nil)
	if err != nil {
		return fmt.Errorf("this version must migrate the database, and cannot back it up first: %w. "+
			"Nothing was changed", err)
	}
	slog.Info("the database was backed up", "backup", added.toWire().Describe(time.Now()))
	return nil
}
