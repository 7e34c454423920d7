package serve

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"

	"andon/cli/folder"
	"andon/dispatcher"
	"andon/dispatcher/delivery"
	"andon/dispatcher/doctor"
	"andon/internal/access"
	"andon/internal/config"
	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/task"
	"andon/store"
)

// host is the running server. It gives the pages and the API access to the other parts.
type host struct {
	*dispatcher.Dispatcher
	*delivery.Service
	*folder.DailyBackups
	options  Options
	store    *store.Store
	localURL string
	// diskHadRoom is true while the store is known to list no shortage, so that an idle server need not read it.
	diskHadRoom bool
	stopping    <-chan struct{}

	reloadMu sync.Mutex
	config   atomic.Pointer[loadedConfig]
	checkups doctor.Latest
}

// loadedConfig is a configuration with the text that it was read from.
type loadedConfig struct {
	config.Config
	source []byte
}

// load reads config.yaml, and applies the overrides from the command line.
func (o Options) load() (loadedConfig, error) {
	// The text is read first, so that an edit in between counts as one that is not in force yet.
	source, _ := os.ReadFile(o.Home.ConfigFile()) // Load reports a file that cannot be read.
	c, err := o.Home.Load()
	if err != nil {
		return loadedConfig{}, err
	}
	if err := c.CheckHookSecrets(os.Getenv); err != nil {
		return loadedConfig{}, o.refuseConfig(err)
	}
	if o.FailureLimit > 0 {
		c.Policy.FailureLimit = task.FailureLimit{Attempts: o.FailureLimit, Source: task.FromDispatcher}
	}
	return loadedConfig{c, source}, nil
}

func (o Options) refuseConfig(err error) error {
	return fault.New(fault.Invalid, "%s: %v", o.Home.ConfigFile(), err)
}

// Reload applies config.yaml. If the file is bad, the old one stays in force, and that needs a person's attention.
func (h *host) Reload(ctx context.Context) error {
	h.reloadMu.Lock()
	defer h.reloadMu.Unlock()
	c, err := h.options.load()
	if err == nil {
		err = h.apply(ctx, c)
	}
	if err != nil {
		slog.Error("config.yaml was not applied", "error", err)
		h.reportError(ctx, health.Config, err)
		return fmt.Errorf("%w; the old configuration stays in force", err)
	}
	h.reportError(ctx, health.Config, nil)
	slog.Info("config.yaml was applied")
	return nil
}

// apply puts a configuration in force, unless it does not fit the board.
func (h *host) apply(ctx context.Context, c loadedConfig) error {
	ctx = context.WithoutCancel(ctx)
	if err := h.store.Triggers.CheckNames(ctx, c.Policy); err != nil {
		return h.options.refuseConfig(err)
	}
	c.Policy.ServerURL = cmp.Or(c.PublicURL, h.localURL)
	c.Policy.ChangedBy = access.CallerOf(ctx).Name
	c.Policy.NetworkFileSystem = h.options.Home.NetworkFileSystem()
	if c.Policy.NetworkFileSystem != "" {
		slog.Warn("the database is on a network file system, where it can be damaged: move it to a local disk",
			"type", c.Policy.NetworkFileSystem)
	}
	c.Policy.SandboxProblem = sandboxProblem(c.Policy)
	if c.Policy.SandboxProblem != "" {
		slog.Warn("this machine cannot run the sandbox", "reason", c.Policy.SandboxProblem)
	}
	h.config.Store(&c)
	h.store.SetPolicy(c.Policy)
	// A new trigger must get every event that follows the reload. If this fails, the delivery service tries again.
	if err := h.store.Triggers.Load(ctx); err != nil {
		slog.Error("the triggers were not loaded", "error", err)
	}
	return nil
}

func (h *host) Config() config.Config {
	return h.config.Load().Config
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
