package dispatcher

import (
	"cmp"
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

// collection is one run of `andon gc`. It reaches files only through a root, which no link leads out of.
type collection struct {
	*Dispatcher
	root   *os.Root
	before time.Time
	inUse  []string
	wire.Collected
}

// Collect removes the logs, scratch folders and clean worktrees of the cards that finished before a time.
func (d *Dispatcher) Collect(ctx context.Context, before time.Time, dryRun bool) (_ wire.Collected, err error) {
	d.collecting.Lock()
	defer d.collecting.Unlock()
	c := collection{Dispatcher: d, before: before, Collected: wire.Collected{DryRun: dryRun, Kept: []wire.Kept{}}}
	if c.inUse, err = d.store.Tasks.FoldersInUse(ctx); err != nil {
		return c.Collected, err
	}
	if c.root, err = os.OpenRoot(string(d.home)); err != nil {
		return c.Collected, err
	}
	defer c.root.Close()
	err = cmp.Or(c.sweep(ctx, config.RunsFolder, &c.Logs), c.sweep(ctx, config.ScratchFolder, &c.Workspaces), c.sweep(ctx, config.WorktreesFolder, &c.Worktrees))
	return c.Collected, err
}

// ownNames tells Andon's folders from a person's copy beside one, such as t_1a2b3c4d-saved.
var ownNames = map[string]*regexp.Regexp{
	config.RunsFolder:      regexp.MustCompile(`^\w+-\d+$`),
	config.ScratchFolder:   regexp.MustCompile(`^\w+$`),
	config.WorktreesFolder: regexp.MustCompile(`^\w+-[0-9a-f]{6}$`),
}

func (c *collection) sweep(ctx context.Context, folder string, removed *int) error {
	entries, err := fs.ReadDir(c.root.FS(), folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.keep(folder, errors.New("it cannot be read, or is a link to somewhere outside the data folder"))
	}
	for _, entry := range entries {
		if !ownNames[folder].MatchString(entry.Name()) {
			continue
		}
		id, _, _ := strings.Cut(entry.Name(), "-")
		err := c.withCardInHand(task.ID(id), func() error {
			card, err := c.store.Tasks.Get(ctx, task.ID(id))
			if err == nil && card.InactiveSince(c.before) && c.remove(ctx, folder, entry) {
				*removed++
			}
			return err
		})
		if err != nil && fault.CodeOf(err) != fault.NotFound { // what belongs to no card is not Andon's to remove
			return err
		}
	}
	return nil
}

func (c *collection) remove(ctx context.Context, folder string, entry fs.DirEntry) bool {
	name := filepath.Join(folder, entry.Name())
	path := filepath.Join(string(c.home), name)
	tree := worktree.Tree{Path: path, Env: proc.Environ(task.Program{}.Environment(os.Environ()))}
	isTree := folder == config.WorktreesFolder && entry.IsDir()

	var err error
	if slices.ContainsFunc(c.inUse, func(used string) bool { return strings.HasPrefix(used+"/", path+"/") }) {
		err = errors.New("another card or a profile uses it as a workspace or a repository")
	} else if isTree {
		err = tree.CheckDisposable(ctx)
	}
	if err != nil {
		return c.keep(name, err)
	}
	size := c.measure(name, entry)
	if isTree && !c.DryRun {
		err = tree.Remove(ctx)
	} else if !c.DryRun {
		err = c.root.RemoveAll(name)
	}
	if err != nil {
		return c.keep(name, err)
	}
	c.Bytes += size
	return true
}

// measure adds up a folder's files. Before a removal it also opens the folders that a tool has made read-only.
func (c *collection) measure(name string, top fs.DirEntry) (size int64) {
	if !top.IsDir() {
		return 0
	}
	_ = fs.WalkDir(c.root.FS(), name, func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil {
			return nil
		}
		if info, _ := entry.Info(); info != nil && info.Mode().IsRegular() {
			size += info.Size()
		} else if entry.IsDir() && !c.DryRun {
			_ = c.root.Chmod(path, 0o700) // if it matters, the removal says so
		}
		return nil
	})
	return size
}

func (c *collection) keep(name string, why error) (removed bool) {
	c.Kept = append(c.Kept, wire.Kept{Path: filepath.Join(string(c.home), name), Reason: why.Error()})
	return false
}

// cardInHand is the card whose folders a collection is at.
type cardInHand struct {
	id   task.ID
	done chan struct{}
}

// withCardInHand keeps a card that is reopened meanwhile from starting in a folder that is half gone.
func (d *Dispatcher) withCardInHand(id task.ID, work func() error) error {
	card := &cardInHand{id: id, done: make(chan struct{})}
	d.inHand.Store(card)
	defer close(card.done)
	return work()
}

func (d *Dispatcher) awaitCollector(id task.ID) {
	if card := d.inHand.Load(); card != nil && card.id == id {
		<-card.done
	}
}
