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
	"sync/atomic"
	"time"

	"andon/internal/config"
	"andon/internal/text"
	"andon/internal/wait"
	"andon/store"
)

// series is one kind of automatic backup. Its files are named by it and by their time, so they sort by age.
type series struct {
	prefix string
	kept   int
}

var (
	daily           = series{"daily-", 7}
	beforeMigration = series{"before-migration-", 3}
)

const stamp = "20060102-150405.000.db"

func backupPath(home config.Home, prefix string) string {
	return filepath.Join(home.Backups(), prefix+time.Now().UTC().Format(stamp))
}

func (s series) madeAt(path string) (time.Time, bool) {
	at, err := time.Parse(stamp, strings.TrimPrefix(filepath.Base(path), s.prefix))
	return at, err == nil
}

// files leaves out what a person has put in the folder, even under a similar name.
func (s series) files(home config.Home) []string {
	return slices.DeleteFunc(backupsNamed(home, s.prefix), func(path string) bool {
		_, ours := s.madeAt(path)
		return !ours
	})
}

// backupsNamed lists the files whose names start so, oldest first.
func backupsNamed(home config.Home, prefix string) (paths []string) {
	entries, _ := os.ReadDir(home.Backups()) // with no folder, there are none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(home.Backups(), entry.Name()))
		}
	}
	return paths
}

// newestBackup is the file to name when the database is lost.
func newestBackup(home config.Home) string {
	files := append([]string{"FILE"}, daily.files(home)...)
	return files[len(files)-1]
}

// keepBackup adds to a series, and only then drops its oldest.
func keepBackup(ctx context.Context, home config.Home, s series) error {
	if err := os.MkdirAll(home.Backups(), 0o700); err != nil {
		return err
	}
	for _, halfMade := range backupsNamed(home, "."+s.prefix) {
		_ = os.Remove(halfMade) // by a server that was killed; at worst it takes room
	}
	info, err := os.Stat(home.Database())
	if free, _, _ := home.DiskSpace(); err == nil && free < 2*uint64(info.Size()) {
		return fmt.Errorf("a backup needs %s, and would leave the disk too full: make room", text.Bytes(info.Size()))
	}
	if _, err := store.Backup(ctx, home.Database(), backupPath(home, s.prefix)); err != nil {
		return err
	}
	files := s.files(home)
	for _, old := range files[:max(0, len(files)-s.kept)] {
		err = errors.Join(err, os.Remove(old))
	}
	return err
}

// dailyIsDue goes by the files, so that restarts neither skip a day nor use the series up.
// It looks at all of them, as a clock that was wrong may have left one from the future.
func dailyIsDue(home config.Home) bool {
	return !slices.ContainsFunc(daily.files(home), func(path string) bool {
		at, _ := daily.madeAt(path)
		return time.Since(at).Abs() < 24*time.Hour
	})
}

// DailyBackups makes a backup whenever one is due, and remembers why the last try failed.
type DailyBackups struct {
	trouble atomic.Value // a string
}

// Run returns when ctx ends.
func (d *DailyBackups) Run(ctx context.Context, home config.Home) {
	for {
		var trouble string
		if dailyIsDue(home) {
			if err := keepBackup(ctx, home, daily); err != nil && ctx.Err() == nil {
				trouble = err.Error()
				slog.Error("the daily backup failed", "error", err)
			}
		}
		d.trouble.Store(trouble)
		if wait.Sleep(ctx, 10*time.Minute) != nil {
			return
		}
	}
}

// BackupError is "" unless the last try failed.
func (d *DailyBackups) BackupError() string {
	trouble, _ := d.trouble.Load().(string)
	return trouble
}
