package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"andon/internal/config"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// collector does the work of one `andon gc`.
type collector struct {
	*Dispatcher
	root    *os.Root // root is the data folder. No symbolic link can lead a deletion outside it.
	cleanup store.Cleanup
	result  wire.Collected
	// lostConversations lists the cards of which a removal has deleted a conversation.
	lostConversations []task.ID
	// reasonToKeep says why an entry, such as "runs/t_1a2b3c4d-7", must stay. It returns "" if it need not.
	reasonToKeep func(ctx context.Context, name string) (string, error)
}

// Collect removes the logs, scratch folders, clean worktrees, conversations and caches of cards that were done or
// archived before the cutoffs, and the events up to theirs. It keeps whatever may still be needed.
// After an error, the result is partial.
func (d *Dispatcher) Collect(ctx context.Context, cutoffs task.Cutoffs, dryRun bool) (wire.Collected, error) {
	return d.cleanUp(ctx, cutoffs, store.Cleanup{DryRun: dryRun, OnlyCardEvents: cutoffs.OnlyCardEvents})
}

// cleanUp gives the cleanup each of the cutoffs in turn.
func (d *Dispatcher) cleanUp(ctx context.Context, cutoffs task.Cutoffs, cleanup store.Cleanup) (wire.Collected, error) {
	d.collectMu.Lock()
	defer d.collectMu.Unlock()
	root, err := os.OpenRoot(string(d.home))
	if err != nil {
		return wire.Collected{}, err
	}
	defer root.Close()
	usage, err := d.findUsage(ctx)
	if err != nil {
		return wire.Collected{}, err
	}
	defer usage.needs.Close()
	if err := usage.addIndirectUses(ctx, d.store, cutoffs.Folders); err != nil {
		return wire.Collected{}, err
	}

	c := collector{Dispatcher: d, root: root, cleanup: cleanup, reasonToKeep: usage.reasonToKeep}
	c.result = wire.Collected{DryRun: cleanup.DryRun, Kept: []wire.Kept{}, KeptEvents: []wire.KeptEvents{}}
	err = c.collect(ctx, cutoffs, usage.needs)
	if c.result.Logs > 0 && !cleanup.DryRun {
		err = errors.Join(err, d.home.RecordRemovedLogs(cutoffs.Logs))
	}
	slices.SortFunc(c.result.Kept, func(a, b wire.Kept) int { return cmp.Compare(a.Path, b.Path) })
	c.result.Kept = slices.Compact(c.result.Kept) // A listing may go on to show an entry that was just renamed.
	return c.result, err
}

// collect starts with the folders, because removing those needs no room on the disk.
func (c *collector) collect(ctx context.Context, cutoffs task.Cutoffs, needs *store.Needs) error {
	for _, folder := range []struct {
		name    string
		before  time.Time
		removed *int
	}{
		{config.RunsFolder, cutoffs.Logs, &c.result.Logs},
		{config.ScratchFolder, cutoffs.Folders, &c.result.Workspaces},
		{config.WorktreesFolder, cutoffs.Folders, &c.result.Worktrees},
		{config.ConversationsFolder, cutoffs.Folders, &c.result.Conversations},
		{config.CachesFolder, cutoffs.Folders, &c.result.Caches},
	} {
		c.cleanup.Before = folder.before
		if err := c.sweep(ctx, folder.name, folder.removed); err != nil {
			return err
		}
	}
	c.cleanup.Before = cutoffs.Events
	pruned, err := c.store.Events.Prune(ctx, needs, c.cleanup)
	c.result.Events = pruned.Deleted
	for _, reason := range slices.Sorted(maps.Keys(pruned.Kept)) {
		c.result.KeptEvents = append(c.result.KeptEvents, wire.KeptEvents{Count: pruned.Kept[reason], Reason: reason})
	}
	return err
}

// entryPatterns match the names that Andon gives, and not a copy that a person keeps there, such as t_1a2b3c4d-saved.
var entryPatterns = map[string]*regexp.Regexp{
	config.RunsFolder:          regexp.MustCompile(`^\w+-\d+$`),
	config.ScratchFolder:       regexp.MustCompile(`^\w+$`),
	config.WorktreesFolder:     regexp.MustCompile(`^\w+-[0-9a-f]{6}(\.json(\.new)?)?$`),
	config.ConversationsFolder: regexp.MustCompile(`^\w+-(work|review)$`),
	config.CachesFolder:        regexp.MustCompile(`^\w+$`),
}

// cardOf returns the card to which an entry belongs, given the entry's name or path.
func cardOf(name string) task.ID {
	id, _, _ := strings.Cut(filepath.Base(name), "-")
	return task.ID(id)
}

// sweep removes the entries of one folder that belong to done or archived cards, and counts them in removed.
// It lists the folder a page at a time, and asks the store once for each page.
func (c *collector) sweep(ctx context.Context, folder string, removed *int) error {
	dir, err := c.root.Open(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		if _, linkErr := c.root.Readlink(folder); linkErr == nil {
			c.reportKept(folder, "it is a symbolic link, and gc removes nothing outside the data folder")
		} else {
			c.reportFailure(folder, err)
		}
		return nil
	}
	defer dir.Close()
	for {
		names, err := dir.Readdirnames(limit.MaxBatch)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			c.reportFailure(folder, err)
			return nil
		}
		if err := c.sweepPage(ctx, folder, names, removed); err != nil {
			return err
		}
	}
}

func (c *collector) sweepPage(ctx context.Context, folder string, names []string, removed *int) error {
	// The lock is taken for each page, so that `andon rm` need not wait for a long collection.
	c.gcMu.Lock()
	defer c.gcMu.Unlock()
	// An entry that belongs to no card is not Andon's to remove, and its card is not reported as inactive.
	inactive, err := c.store.Tasks.InactiveSince(ctx, wire.ConvertAll(names, cardOf), c.cleanup.Before)
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := ctx.Err(); err != nil {
			return err
		}
		original, isLeftOver := strings.CutSuffix(name, removingSuffix)
		switch {
		case !entryPatterns[folder].MatchString(original):
		case isLeftOver:
			c.deleteEntry(filepath.Join(folder, name))
		case inactive[cardOf(name)]:
			gone, err := c.collectEntry(ctx, filepath.Join(folder, name))
			if err != nil {
				return err
			}
			if gone {
				*removed++
			}
		}
	}
	return nil
}

// keepIfNeeded reports whether an entry must stay, as of this moment, and adds it to the report if so.
func (c *collector) keepIfNeeded(ctx context.Context, name string) (bool, error) {
	reason, err := c.reasonToKeep(ctx, name)
	if reason != "" {
		c.reportKept(name, reason)
	}
	return reason != "", err
}

func (c *collector) reportKept(name, reason string) {
	c.result.Kept = append(c.result.Kept, wire.Kept{Path: c.pathOf(name), Reason: reason})
}

func (c *collector) reportFailure(name string, err error) {
	c.result.Kept = append(c.result.Kept, wire.Kept{Path: c.pathOf(name), Reason: err.Error(), Failed: true})
}

func (c *collector) pathOf(name string) string {
	return filepath.Join(string(c.home), name)
}
