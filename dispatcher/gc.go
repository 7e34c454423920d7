package dispatcher

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"andon/dispatcher/worktree"
	"andon/internal/config"
	"andon/internal/fault"
	"andon/internal/proc"
	"andon/internal/task"
	"andon/internal/wire"
)

// collector does the work of one `andon gc`.
type collector struct {
	*Dispatcher
	root   *os.Root // root is the data folder. No symbolic link can lead a deletion outside it.
	before time.Time
	inUse  []string
	result wire.Collected
}

// Collect removes the logs, scratch folders and clean worktrees of cards that were done or archived before a time.
func (d *Dispatcher) Collect(ctx context.Context, before time.Time, dryRun bool) (wire.Collected, error) {
	d.gcMu.Lock()
	defer d.gcMu.Unlock()
	inUse, err := d.store.Tasks.FoldersInUse(ctx)
	if err != nil {
		return wire.Collected{}, err
	}
	root, err := os.OpenRoot(string(d.home))
	if err != nil {
		return wire.Collected{}, err
	}
	defer root.Close()

	c := collector{Dispatcher: d, root: root, before: before, inUse: inUse}
	c.result = wire.Collected{DryRun: dryRun, Kept: []wire.Kept{}}
	if err := c.sweep(ctx, config.RunsFolder, &c.result.Logs); err != nil {
		return c.result, err
	}
	if err := c.sweep(ctx, config.ScratchFolder, &c.result.Workspaces); err != nil {
		return c.result, err
	}
	err = c.sweep(ctx, config.WorktreesFolder, &c.result.Worktrees)
	return c.result, err
}

// entryPatterns match the names that Andon gives, and not a copy that a person keeps there, such as t_1a2b3c4d-saved.
var entryPatterns = map[string]*regexp.Regexp{
	config.RunsFolder:      regexp.MustCompile(`^\w+-\d+$`),
	config.ScratchFolder:   regexp.MustCompile(`^\w+$`),
	config.WorktreesFolder: regexp.MustCompile(`^\w+-[0-9a-f]{6}$`),
}

// sweep removes the entries of one folder that belong to done or archived cards, and counts them in removed.
func (c *collector) sweep(ctx context.Context, folder string, removed *int) error {
	entries, err := fs.ReadDir(c.root.FS(), folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.reportKept(folder, "it cannot be read, or is a link to somewhere outside the data folder")
	}
	for _, entry := range entries {
		if !entryPatterns[folder].MatchString(entry.Name()) {
			continue
		}
		gone, err := c.collectEntry(ctx, folder, entry)
		if err != nil {
			return err
		}
		if gone {
			*removed++
		}
	}
	return nil
}

// collectEntry removes an entry if its card is done or archived, and reports whether it did.
func (c *collector) collectEntry(ctx context.Context, folder string, entry fs.DirEntry) (bool, error) {
	id, _, _ := strings.Cut(entry.Name(), "-")
	unlock := c.lockCardForGC(task.ID(id))
	defer unlock()

	card, err := c.store.Tasks.Get(ctx, task.ID(id))
	if fault.CodeOf(err) == fault.NotFound {
		return false, nil // An entry that belongs to no card is not Andon's to remove.
	}
	if err != nil {
		return false, err
	}
	if !card.InactiveSince(c.before) {
		return false, nil
	}
	err = c.remove(ctx, folder, entry)
	if err != nil {
		c.reportKept(filepath.Join(folder, entry.Name()), err.Error())
	}
	return err == nil, nil
}

// remove deletes an entry, or only measures it in a dry run. Its error is the reason why the entry stays.
func (c *collector) remove(ctx context.Context, folder string, entry fs.DirEntry) error {
	name := filepath.Join(folder, entry.Name())
	path := filepath.Join(string(c.home), name)
	if slices.ContainsFunc(c.inUse, func(used string) bool { return strings.HasPrefix(used+"/", path+"/") }) {
		return errors.New("another card or a profile uses it as a workspace or a repository")
	}

	removeAll := func() error { return c.root.RemoveAll(name) }
	if folder == config.WorktreesFolder && entry.IsDir() {
		tree := worktree.Tree{Path: path, Env: proc.Environ(task.Program{}.Environment(os.Environ()))}
		if err := tree.CheckDisposable(ctx); err != nil {
			return err
		}
		removeAll = func() error { return tree.Remove(ctx) }
	}
	var size int64
	if entry.IsDir() {
		size = c.measureAndMakeWritable(name)
	}
	if !c.result.DryRun {
		if err := removeAll(); err != nil {
			return err
		}
	}
	c.result.Bytes += size
	return nil
}

// measureAndMakeWritable returns the total size of the files in a folder. Except in a dry run, it also makes every
// folder inside writable, because some build tools leave read-only folders that could not be emptied.
// It ignores errors, as the removal reports any that matter.
func (c *collector) measureAndMakeWritable(name string) int64 {
	var size int64
	_ = fs.WalkDir(c.root.FS(), name, func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil {
			return nil
		}
		if info, _ := entry.Info(); info != nil && info.Mode().IsRegular() {
			size += info.Size()
		} else if entry.IsDir() && !c.result.DryRun {
			_ = c.root.Chmod(path, 0o700)
		}
		return nil
	})
	return size
}

func (c *collector) reportKept(name, reason string) {
	c.result.Kept = append(c.result.Kept, wire.Kept{Path: filepath.Join(string(c.home), name), Reason: reason})
}

// cardLock names the card whose folders the collector is working on.
type cardLock struct {
	id       task.ID
	released chan struct{}
}

// lockCardForGC delays the launch of a card until unlock is called.
// Otherwise a card that is reopened during a collection could start in a folder that is half deleted.
func (d *Dispatcher) lockCardForGC(id task.ID) (unlock func()) {
	lock := &cardLock{id: id, released: make(chan struct{})}
	d.gcCard.Store(lock)
	return func() { close(lock.released) }
}

// awaitGC returns once the collector is not working on the card's folders.
func (d *Dispatcher) awaitGC(id task.ID) {
	if lock := d.gcCard.Load(); lock != nil && lock.id == id {
		<-lock.released
	}
}
