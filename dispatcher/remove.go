package dispatcher

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/wait"
	"andon/internal/wire"
	"andon/store"
)

// Remove removes cards, comments or attachments from the database and from the data folder, and says where copies
// remain. It tries each target, even if another is refused. If it is cut short, the server finishes what it has begun.
func (d *Dispatcher) Remove(ctx context.Context, actor string, targets []store.Target) (wire.Removal, error) {
	d.gcMu.Lock()
	defer d.gcMu.Unlock()
	// Whatever is left over, such as the context of a run that is still open, is tried again.
	defer d.store.RetryRemovals()

	report, removed, err := d.removeRows(ctx, actor, targets)
	if err != nil {
		return wire.Removal{}, err
	}
	if len(removed) > 0 {
		report.Kept, err = d.removeFiles(ctx, removed)
		if err := errors.Join(err, d.store.FinishRemovals(ctx)); err != nil {
			return wire.Removal{}, fault.New(fault.Conflict,
				"the removal is done on the board, but not yet on the disk: %v. "+
					"Andon tries again every minute, and so does repeating this request", err)
		}
		report.Backups = d.backupsWith(ctx, removed)
	}
	report.Removed = wire.ConvertAll(removed, store.Target.String)
	report.Refused = wire.OrEmpty(report.Refused)
	report.Backups = wire.OrEmpty(report.Backups)
	report.Branches = wire.OrEmpty(report.Branches)
	report.Kept = wire.OrEmpty(report.Kept)
	report.Readers = remainingCards(report.Readers, removed)
	report.Twins = remainingCards(report.Twins, removed)
	return report, nil
}

func (d *Dispatcher) removeRows(
	ctx context.Context, actor string, targets []store.Target,
) (report wire.Removal, removed []store.Target, err error) {
	for _, target := range targets {
		result, err := d.store.Tasks.Remove(ctx, actor, target)
		if code := fault.CodeOf(err); err != nil && (code == fault.NotFound || code == fault.Conflict) {
			report.Refused = append(report.Refused, wire.Refusal{ID: target.Card, Reason: err.Error(), Err: err})
			continue
		}
		if err != nil {
			return wire.Removal{}, nil, err
		}
		removed = append(removed, target)
		report.Readers = append(report.Readers, result.Readers...)
		report.Twins = append(report.Twins, result.Twins...)
		if result.Branch != "" {
			report.Branches = append(report.Branches, wire.Branch{Name: result.Branch, Repository: result.Repository})
		}
	}
	return report, removed, nil
}

// remainingCards sorts some ids, and drops the repeated ones and those of the cards that were removed.
func remainingCards(ids []task.ID, removed []store.Target) []task.ID {
	slices.Sort(ids)
	return wire.OrEmpty(slices.DeleteFunc(slices.Compact(ids), func(id task.ID) bool {
		return slices.Contains(removed, store.Target{Card: id})
	}))
}

// backupsWith returns the files in the backups folder that have any of the targets, or that cannot be read.
// Those include a backup that was cut short, and the write-ahead log of a database that was lost.
func (d *Dispatcher) backupsWith(ctx context.Context, targets []store.Target) []string {
	var paths []string
	entries, _ := os.ReadDir(d.home.Backups()) // If the folder is missing, there are no backups.
	for _, entry := range entries {
		path := filepath.Join(d.home.Backups(), entry.Name())
		if !strings.Contains(entry.Name(), ".db") || strings.HasSuffix(path, "-shm") {
			continue
		}
		if database, isLog := strings.CutSuffix(path, "-wal"); isLog {
			if _, err := os.Stat(database); err == nil {
				continue // It is read together with its database.
			}
		}
		if store.InBackup(ctx, path, targets) {
			paths = append(paths, path)
		}
	}
	return paths
}

// finishRemovals does what removals have left undone, and drops the signing secrets that expire, until ctx ends.
func (d *Dispatcher) finishRemovals(ctx context.Context) {
	unfinished := d.store.Listen(store.TopicUnfinishedRemovals)
	defer unfinished.Close()
	// A restore that was killed has left a copy of its backup, which no removal would reach.
	if err := os.RemoveAll(filepath.Join(string(d.home), store.RestoreFolder)); err != nil {
		slog.Warn("could not delete what an unfinished restore has left", "error", err)
	}
	wait.Loop(ctx, unfinished.C, func() <-chan time.Time {
		d.gcMu.Lock()
		defer d.gcMu.Unlock()
		kept, err := d.removeFiles(ctx, nil)
		err = errors.Join(err, d.store.FinishRemovals(ctx))
		if err != nil && ctx.Err() == nil {
			slog.Error("a removal is unfinished, and is tried again every minute", "error", err)
		}
		again := err != nil
		for _, k := range kept {
			if k.Reason == contextInUse {
				again = true
			} else {
				slog.Warn("a removal has kept a file", "path", k.Path, "reason", k.Reason)
			}
		}
		if again {
			return time.After(time.Minute)
		}
		return time.After(time.Hour)
	})
}
