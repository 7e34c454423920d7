package folder

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"andon/internal/config"
	"andon/internal/fault"
	"andon/internal/wait"
	"andon/internal/wire"
	"andon/store"
)

const (
	day = 24 * time.Hour
	// firstDayInterval is how often the backup is replaced on a board's first day of work.
	// A day's loss would then be everything, and a board that young is quick to copy.
	firstDayInterval = 10 * time.Minute
	// dailyCheckInterval is the longest that the server goes without checking whether a backup is due.
	dailyCheckInterval = 10 * time.Minute
	// emptyCheckInterval is how often the server looks for the first work on an empty board.
	emptyCheckInterval = 10 * time.Second
)

// backupRule decides which daily backups are good enough for a board at one moment.
type backupRule struct {
	board store.Contents
	now   time.Time
}

// isFirstDay reports whether a time is within a day after the board's first work.
func (r backupRule) isFirstDay(t time.Time) bool {
	return r.board.HasWork() && !t.Before(r.board.FirstWorkAt) && t.Sub(r.board.FirstWorkAt) < day
}

func (r backupRule) interval() time.Duration {
	if r.isFirstDay(r.now) {
		return firstDayInterval
	}
	return day
}

// holdsTheWork is false for a backup from before the first work: one of an empty board, or of an earlier board.
func (r backupRule) holdsTheWork(b backup) bool {
	if r.board.HasWork() && b.isEmpty() {
		return false
	}
	// If a wrong clock has dated the first work in the future, no backup could be later.
	return !b.createdAt.Before(r.board.FirstWorkAt) || r.now.Before(r.board.FirstWorkAt)
}

// current finds a daily backup that is recent enough. Deciding from the files means that a restart neither
// skips a backup nor adds one. It checks every file and not only the newest,
// because a wrong clock may have left one dated in the future.
func (r backupRule) current(ctx context.Context, home config.Home) (backup, bool) {
	for _, path := range daily.files(home) {
		at, _ := daily.createdAt(path)
		if r.now.Sub(at).Abs() >= r.interval() {
			continue
		}
		if b, found := readBackup(ctx, path); found && r.holdsTheWork(b) {
			return b, true
		}
	}
	return backup{}, false
}

// supersedes reports whether a backup that is created now takes the place of an earlier one.
func (r backupRule) supersedes(b backup) bool {
	return r.isFirstDay(r.now) && r.isFirstDay(b.createdAt)
}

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
	for ctx.Err() == nil {
		latest, rule, err := d.ensure(ctx)
		switch {
		case err != nil:
			_ = wait.Sleep(ctx, dailyCheckInterval) // Report has been told of the error.
		case rule.board.HasWork():
			_ = wait.Sleep(ctx, min(dailyCheckInterval, time.Until(latest.createdAt.Add(rule.interval()))))
		default:
			d.awaitWork(ctx)
		}
	}
}

// awaitWork returns once an empty board has work, or when it is time for the next check.
func (d *DailyBackups) awaitWork(ctx context.Context) {
	for range dailyCheckInterval / emptyCheckInterval {
		if wait.Sleep(ctx, emptyCheckInterval) != nil {
			return
		}
		if board, err := store.ReadContents(ctx, d.Home.Database()); err != nil || board.HasWork() {
			return
		}
	}
}

// EnsureDailyBackup returns today's backup, and creates it first if it is due. Repeating it creates no more,
// because each new backup would replace one of the seven days that are kept.
func (d *DailyBackups) EnsureDailyBackup(ctx context.Context) (wire.Backup, error) {
	latest, _, err := d.ensure(ctx)
	if err != nil {
		return wire.Backup{}, err
	}
	return wire.Backup{File: latest.path, Size: latest.size, Backups: d.Backups(ctx)}, nil
}

// ensure creates a backup if one is due, and reports the result.
func (d *DailyBackups) ensure(ctx context.Context) (backup, backupRule, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	latest, rule, err := backUpIfDue(ctx, d.Home)
	if ctx.Err() != nil {
		return backup{}, rule, ctx.Err()
	}
	if err != nil {
		slog.Error("the daily backup failed", "error", err)
		err = fmt.Errorf("%w.\n%s", err, DescribeBackups(ctx, d.Home))
		d.Report(ctx, err)
		return backup{}, rule, fault.New(fault.Conflict, "the daily backup failed: %v", err)
	}
	d.Report(ctx, nil)
	return latest, rule, nil
}

func backUpIfDue(ctx context.Context, home config.Home) (backup, backupRule, error) {
	board, err := store.ReadContents(ctx, home.Database())
	if err != nil {
		return backup{}, backupRule{}, fmt.Errorf("%s cannot be read: %w", home.Database(), err)
	}
	rule := backupRule{board: board, now: time.Now()}
	if latest, found := rule.current(ctx, home); found {
		return latest, rule, nil
	}
	latest, err := addBackup(ctx, home, daily, rule.supersedes)
	return latest, rule, err
}
