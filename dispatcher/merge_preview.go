package dispatcher

import (
	"context"
	"sync"
	"time"

	"andon/internal/task"
)

// previewLifetime is how long a merge preview is reused. Open pages ask for one at each refresh,
// and a person may move the base at any time without Andon knowing.
const previewLifetime = 3 * time.Second

// previewCache holds the merge previews that were asked for since a moment ago.
type previewCache struct {
	mu      sync.Mutex
	since   time.Time
	results map[previewKey]func() ([]string, error)
}

type previewKey struct {
	card   task.ID
	commit string
}

// get returns the result of compute, which it calls only once for a key, however many callers are waiting.
func (c *previewCache) get(key previewKey, compute func() ([]string, error)) ([]string, error) {
	c.mu.Lock()
	if time.Since(c.since) > previewLifetime {
		c.since, c.results = time.Now(), map[previewKey]func() ([]string, error){}
	}
	if c.results[key] == nil {
		c.results[key] = sync.OnceValues(compute)
	}
	result := c.results[key]
	c.mu.Unlock()
	return result()
}

func (c *previewCache) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.since = time.Time{}
}

// MergePreview lists the files in which a card's work conflicts with its base as that is now.
func (d *Dispatcher) MergePreview(ctx context.Context, card task.Card) (conflicts []string, err error) {
	return d.previews.get(previewKey{card.ID, card.Changes.Commit}, func() ([]string, error) {
		// Other callers may be waiting for the result, so the first one cannot cancel it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), locateTimeout)
		defer cancel()
		forge := d.store.Policy().ProfileOf(card.Task).Forge
		return d.gitFor(card).MergePreview(ctx, *card.Changes, card.LandMode, forge)
	})
}
