package dispatcher

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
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
		files, err := d.removeFiles(ctx, removed)
		if err := errors.Join(err, d.store.FinishRemovals(ctx)); err != nil {
			return wire.Removal{}, fault.New(fault.Conflict,
				"the removal is done on the board, but not yet on the disk: %v. "+
					"Andon tries again every minute, and so does repeating this request", err)
		}
		report.Kept = append(report.Kept, files.kept...)
		report.Conversations = files.conversations
		report.Backups = d.backupsWith(ctx, removed)
	}
	report.Removed = wire.ConvertAll(removed, store.Target.String)
	report.Refused = wire.OrEmpty(report.Refused)
	report.Backups = wire.OrEmpty(report.Backups)
	report.Branches = wire.OrEmpty(report.Branches)
	report.Kept = wire.OrEmpty(report.Kept)
	report.Conversations = remainingCards(report.Conversations, nil)
	report.Readers = remainingCards(report.Readers, removed)
	report.Twins = remainingCards(report.Twins, removed)
	return report, nil
}

func (d *Dispatcher) removeRows(
	ctx context.Context, actor string, targets []store.Target,
) (report wire.Removal, removed []store.Target, err error) {
	cardsWithFolders := sync.OnceValue(d.cardsWithFolders)
	for _, target := range targets {
		result, err := d.store.Tasks.Remove(ctx, actor, target)
		mayBeLost := err != nil && fault.CodeOf(err) == fault.NotFound && target == store.Target{Card: target.Card}
		if mayBeLost && (cardsWithFolders()[target.Card] || d.isInBackup(ctx, target)) {
			err = d.store.Tasks.RemoveLost(ctx, actor, target.Card)
		}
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
		for _, branch := range result.StepBranches {
			report.Branches = append(report.Branches, wire.Branch{Name: branch, Repository: result.Repository})
		}
		report.Kept = append(report.Kept, keptByLanding(target.Card, result)...)
		if path := d.workspaceOf(target.Card, result); path != "" {
			report.Kept = append(report.Kept, wire.Kept{Path: path, Reason: hasOriginal})
		}
	}
	return report, removed, nil
}

// keptByLanding lists the places to which a removed card's landings have copied its words.
func keptByLanding(id task.ID, removed store.Removed) (kept []wire.Kept) {
	if removed.Landed {
		reason := "each commit there with the trailer Andon-Card: " + string(id) + " has its title and summary"
		kept = append(kept, wire.Kept{Path: removed.Repository, Reason: reason})
	}
	if removed.PullRequest != "" {
		kept = append(kept, wire.Kept{Path: removed.PullRequest, Reason: "it has the card's title, summary and work"})
	}
	return kept
}

// workspaceOf returns the folder that a removed attachment came from, or "" if there is none any more.
func (d *Dispatcher) workspaceOf(id task.ID, removed store.Removed) string {
	path := removed.Workspace.Path
	switch removed.Workspace.Kind {
	case task.Scratch:
		path = d.home.Scratch(id)
	case task.Worktree:
		path = d.home.Worktree(id, removed.Repository, removed.Branch)
	}
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

// remainingCards sorts some ids, and drops the repeated ones and those of the cards that were removed.
func remainingCards(ids []task.ID, removed []store.Target) []task.ID {
	slices.Sort(ids)
	return wire.OrEmpty(slices.DeleteFunc(slices.Compact(ids), func(id task.ID) bool {
		return slices.Contains(removed, store.Target{Card: id})
	}))
}

// backupsWith returns the files in the backups folder that have any of the targets, or that cannot be read.
func (d *Dispatcher) backupsWith(ctx context.Context, targets []store.Target) []string {
	return slices.DeleteFunc(d.backupFiles(), func(path string) bool {
		holds, err := store.InBackup(ctx, path, targets)
		return !holds && err == nil
	})
}

// isInBackup counts no file that cannot be read, because every mistyped id would then seem to be in it.
func (d *Dispatcher) isInBackup(ctx context.Context, target store.Target) bool {
	return slices.ContainsFunc(d.backupFiles(), func(path string) bool {
		holds, err := store.InBackup(ctx, path, []store.Target{target})
		return holds && err == nil
	})
}

// backupFiles includes a backup that was cut short, and the write-ahead log of a database that was lost.
func (d *Dispatcher) backupFiles() []string {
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
		paths = append(paths, path)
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
		files, err := d.removeFiles(ctx, nil)
		err = errors.Join(err, d.store.FinishRemovals(ctx))
		if err != nil && ctx.Err() == nil {
			slog.Error("a removal is unfinished, and is tried again every minute", "error", err)
		}
		files.logKept()
		if err != nil || slices.ContainsFunc(files.kept, isInUse) {
			return time.After(time.Minute)
		}
		return time.After(time.Hour)
	})
}
