package dispatcher

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"andon/internal/remove"
	"andon/internal/task"
	"andon/internal/wire"
)

// removedCache is the name that a cache has while it is being deleted. No card has it as its id.
const removedCache task.ID = "removed"

// removeFinishedCaches removes the caches of the cards that are done, archived or gone. They are large, and hold no
// work, so they do not wait for gc. A card may finish without a run, so every cache is considered.
func (d *Dispatcher) removeFinishedCaches(ctx context.Context) error {
	entries, err := os.ReadDir(d.home.Caches())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	ids := wire.ConvertAll(entries, func(entry fs.DirEntry) task.ID { return task.ID(entry.Name()) })
	finished, err := d.store.Tasks.InactiveSince(ctx, ids, time.Now())
	if err != nil {
		return err
	}
	var errs []error
	for _, id := range ids {
		if isFinished, exists := finished[id]; isFinished || !exists {
			errs = append(errs, d.removeCache(ctx, id))
		}
	}
	return errors.Join(errs...)
}

func (d *Dispatcher) removeCache(ctx context.Context, id task.ID) error {
	d.gcMu.Lock()
	defer d.gcMu.Unlock()
	if err := remove.All(d.home.Cache(removedCache)); err != nil {
		return err
	}
	if err := d.setCacheAside(ctx, id); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return remove.All(d.home.Cache(removedCache))
}

// setCacheAside renames a cache unless its card has just been reopened, so that no run finds half of one.
func (d *Dispatcher) setCacheAside(ctx context.Context, id task.ID) error {
	defer d.lockCardForGC(id)()
	finished, err := d.store.Tasks.InactiveSince(ctx, []task.ID{id}, time.Now())
	if isFinished, exists := finished[id]; err != nil || exists && !isFinished {
		return err
	}
	return os.Rename(d.home.Cache(id), d.home.Cache(removedCache))
}
