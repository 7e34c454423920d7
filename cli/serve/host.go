package serve

import (
	"cmp"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"

	"andon/cli/folder"
	"andon/dispatcher"
	"andon/dispatcher/delivery"
	"andon/internal/config"
	"andon/internal/task"
	"andon/store"
)

// host is the running server, as its parts see it.
type host struct {
	*dispatcher.Dispatcher
	*delivery.Service
	folder.DailyBackups
	options  Options
	store    *store.Store
	localURL string
	stopping <-chan struct{}

	reloading sync.Mutex
	config    atomic.Pointer[config.Config]
}

// load reads config.yaml, and lets the command line overrule it.
func (o Options) load() (config.Config, error) {
	c, err := o.Home.Load()
	if err == nil && o.FailureLimit > 0 {
		c.Policy.FailureLimit = task.Limit{Attempts: o.FailureLimit, Source: task.FromDispatcher}
	}
	return c, err
}

// Reload applies config.yaml. If the file is bad, the old one stays in force.
func (h *host) Reload() error {
	h.reloading.Lock()
	defer h.reloading.Unlock()
	c, err := h.options.load()
	if err != nil {
		slog.Error("config.yaml was not applied", "error", err)
		return fmt.Errorf("%w; the old configuration stays in force", err)
	}
	h.apply(c)
	slog.Info("config.yaml was applied")
	return nil
}

func (h *host) apply(c config.Config) {
	c.Policy.ServerURL = cmp.Or(c.PublicURL, h.localURL)
	h.config.Store(&c)
	h.store.SetPolicy(c.Policy)
}

func (h *host) URL() string {
	return h.store.Policy().ServerURL
}

func (h *host) workerURL() string {
	return cmp.Or(h.config.Load().WorkerURL, h.localURL)
}

func (h *host) Stopping() <-chan struct{} {
	return h.stopping
}
