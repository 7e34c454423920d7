package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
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

const (
	contextInUse   = "its worker is still running, so it is cleared once that has ended"
	removedContext = "This context was cleared, because it quoted something that has been removed.\n"
)

// removeFiles deletes the files that are pending, and those of some targets, which a repeated request tries again.
// It returns the ones that it has kept. The caller must hold gcMu.
func (d *Dispatcher) removeFiles(ctx context.Context, targets []store.Target) ([]wire.Kept, error) {
	pending, err := d.store.Tasks.PendingFiles(ctx)
	if err != nil || len(pending)+len(targets) == 0 {
		return nil, err
	}
	root, err := os.OpenRoot(string(d.home))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	c := &collector{Dispatcher: d, root: root}

	cards := map[task.ID]bool{}
	for _, file := range pending {
		if file.Run == 0 {
			cards[file.Card] = true
		} else {
			c.clearContext(file)
		}
	}
	for _, target := range targets {
		if target.IsCard() {
			cards[target.Card] = true
		} else if target.Attachment != 0 {
			c.deleteInputs("*", fmt.Sprint(target.Attachment, "-*"))
		}
	}
	if err := c.removeFolders(ctx, cards); err != nil {
		return c.result.Kept, err
	}
	done := slices.DeleteFunc(pending, func(file store.PendingFile) bool { return file.InUse })
	return c.result.Kept, d.store.Tasks.ForgetFiles(ctx, done)
}

// nameOf is the reverse of [collector.pathOf].
func (c *collector) nameOf(path string) string {
	return strings.TrimPrefix(path, string(c.home)+"/")
}

func (c *collector) clearContext(file store.PendingFile) {
	name := c.nameOf(c.home.RunDir(task.Run{ID: file.Run, TaskID: file.Card}).ContextFile())
	if file.InUse {
		c.reportKept(name, contextInUse)
		return
	}
	// The file is replaced and not overwritten, because a worker may have left a link in its place.
	err := c.root.Remove(name)
	if err == nil {
		err = c.root.WriteFile(name, []byte(removedContext), 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.reportFailure(name, err)
	}
}

// deleteInputs deletes the copies of attachments that match a pattern. Any that a crash leaves go when their run closes.
func (c *collector) deleteInputs(pattern ...string) {
	folder := c.nameOf(c.store.Policy().InputsFolder)
	names, _ := fs.Glob(c.root.FS(), filepath.Join(folder, filepath.Join(pattern...))) // The pattern is valid.
	for _, name := range names {
		c.deleteEntry(name)
	}
}

// removeFolders removes the folders of cards that are gone. It keeps a worktree that has work which is on no branch,
// and a folder that something else uses as its workspace or its repository.
func (c *collector) removeFolders(ctx context.Context, cards map[task.ID]bool) error {
	if len(cards) == 0 {
		return nil
	}
	usage, err := c.findUsage(ctx)
	if err != nil {
		return err
	}
	defer usage.needs.Close()
	c.reasonToKeep = usage.reasonInUse

	for id := range cards {
		c.deleteInputs(string(id))
	}
	for folder, pattern := range entryPatterns {
		entries, err := fs.ReadDir(c.root.FS(), folder)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			c.reportFailure(folder, err)
		}
		for _, entry := range entries {
			name := filepath.Join(folder, entry.Name())
			original, isLeftOver := strings.CutSuffix(entry.Name(), removingSuffix)
			switch {
			case !cards[cardOf(original)] || !pattern.MatchString(original):
			case isLeftOver:
				c.deleteEntry(name)
			default:
				if _, err := c.collectEntry(ctx, name); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
