package folder

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"andon/internal/config"
	"andon/internal/wire"
	"andon/store"
)

// backup is a file in the backups folder.
type backup struct {
	path      string
	createdAt time.Time
	size      int64
	// contents is nil if the file cannot be read, or if part of it is in a write-ahead log.
	contents *store.Contents
}

// readBackup reports false if the path is not a file.
func readBackup(ctx context.Context, path string) (backup, bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return backup{}, false
	}
	b := backup{path: path, createdAt: info.ModTime(), size: info.Size()}
	// The time in the name is the better one, because copying a file changes its own.
	if at := timeInName(path); !at.IsZero() {
		b.createdAt = at
	}
	if size := walSize(path); size > 0 {
		b.size += size
	} else if contents, err := store.ReadBackupContents(ctx, path); err == nil {
		b.contents = &contents
	}
	return b, true
}

// walSize returns the size of a database's write-ahead log, or 0 if it has none.
func walSize(database string) int64 {
	info, err := os.Stat(database + "-wal")
	if err != nil {
		return 0
	}
	return info.Size()
}

// readBackups reads the files at some paths, and returns them newest first.
func readBackups(ctx context.Context, paths []string) []backup {
	var backups []backup
	for _, path := range paths {
		if b, found := readBackup(ctx, path); found {
			backups = append(backups, b)
		}
	}
	slices.SortStableFunc(backups, func(a, b backup) int { return b.createdAt.Compare(a.createdAt) })
	return backups
}

// allBackups returns every series' backups, and those that a person has put beside them, newest first.
func allBackups(ctx context.Context, home config.Home) []backup {
	return readBackups(ctx, backupPaths(home))
}

func backupPaths(home config.Home) []string {
	return slices.DeleteFunc(backupsWithPrefix(home, ""), func(path string) bool {
		info, err := os.Stat(path)
		isFile := err == nil && info.Mode().IsRegular()
		return !isFile || strings.HasPrefix(filepath.Base(path), ".") || filepath.Ext(path) != ".db"
	})
}

// isEmpty reports whether the backup is known to be of an empty board.
func (b backup) isEmpty() bool {
	return b.contents != nil && !b.contents.HasWork()
}

func (b backup) toWire() wire.BackupFile {
	file := wire.BackupFile{File: b.path, Size: b.size, CreatedAt: wire.Unix(b.createdAt.Unix()), Empty: b.isEmpty()}
	if b.contents != nil {
		file.Cards = &b.contents.Cards
	}
	return file
}

// DescribeBackups lists the files in the backups folder, newest first, each on a line with its age and size.
func DescribeBackups(ctx context.Context, home config.Home) string {
	return describe(allBackups(ctx, home))
}

func describe(backups []backup) string {
	return wire.DescribeBackups(wire.ConvertAll(backups, backup.toWire), time.Now())
}

// adviseRestore tells a person whose database is lost which backup to restore: the newest one that holds any work.
// It never suggests a database that a restore has replaced, because a person has already rejected that one.
func adviseRestore(ctx context.Context, home config.Home) string {
	backups := allBackups(ctx, home)
	best := slices.IndexFunc(backups, func(b backup) bool {
		_, wasReplaced := replaced.createdAt(b.path)
		return b.contents != nil && b.contents.HasWork() && !wasReplaced
	})
	advice := "If you have a backup with work in it, put it in its place with `andon restore FILE`"
	if best >= 0 {
		advice = "Put a backup in its place with `andon restore " + backups[best].path + "`"
	}
	return advice + "; or, to start with an empty board, move andon.db, any andon.db-wal and admin.token " +
		"out of the folder.\n" + describe(backups)
}
