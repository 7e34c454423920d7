// Package api serves the JSON endpoints, and describes them with OpenAPI.
// It is the only package that knows huma.
package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/go-chi/chi/v5"

	"andon/internal/config"
	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// Host is what the endpoints need from the running server, apart from its store.
type Host interface {
	doctorHost
	// Config returns the configuration that is in force.
	Config() config.Config
	// DispatcherStatus reports whether the dispatcher is making progress.
	DispatcherStatus() health.DispatcherStatus
	// Reload reads config.yaml again and applies it.
	Reload(ctx context.Context) error
	// RecheckSandbox tests again whether the machine can run the sandbox, if a profile is halted for want of it.
	RecheckSandbox(ctx context.Context, profile string) error
	// EnsureDailyBackup returns today's backup, and creates it first if there is none.
	EnsureDailyBackup(ctx context.Context) (wire.Backup, error)
	// Collect removes the folders of cards that finished before the cutoffs, and old events.
	Collect(ctx context.Context, cutoffs task.Cutoffs, dryRun bool) (wire.Collected, error)
	// Remove removes cards, comments or attachments for good, and says where copies remain.
	Remove(ctx context.Context, actor string, targets []store.Target) (wire.Removal, error)
	// Act applies a person's action to a card, and first commits their edits if it makes the card done.
	Act(ctx context.Context, id task.ID, actor string, action task.Action) (task.Card, error)
	// QuoteLines adds to each comment the code on its line of the card's work.
	QuoteLines(ctx context.Context, id task.ID, comments []task.LineComment) ([]task.LineComment, error)
	// CheckMarkers returns an error that names the files in a run's worktree that still have conflict markers.
	CheckMarkers(ctx context.Context, run task.Run) error
	// CheckCommentsRead returns an error if a run's agent has been given a comment that its model has not read.
	CheckCommentsRead(ctx context.Context, id task.RunID) error
	// Test sends a test event to a subscription's receiver.
	Test(ctx context.Context, subscription, actor string) (stream.Call, error)
	// URL is the address at which people reach the server.
	URL() string
	// Stopping is closed when the server starts to shut down, which ends the open event streams.
	Stopping() <-chan struct{}
}

type server struct {
	huma  huma.API
	store *store.Store
	home  config.Home
	host  Host
}

// New returns the handler for the paths under [wire.Prefix], without that prefix.
func New(st *store.Store, home config.Home, host Host) http.Handler {
	router := chi.NewRouter()
	router.Use(treatBodiesAsJSON)
	router.NotFound(problemHandler(http.StatusNotFound, "there is no such endpoint: openapi.json lists them"))
	router.MethodNotAllowed(problemHandler(http.StatusMethodNotAllowed,
		"this endpoint does not take that method: openapi.json lists them"))

	s := &server{huma: humachi.New(router, humaConfig()), store: st, home: home, host: host}
	s.huma.UseMiddleware(s.authenticate)
	s.taskRoutes()
	s.actionRoutes()
	s.attachmentRoutes()
	s.removalRoutes()
	s.runRoutes()
	s.profileRoutes()
	s.scheduleRoutes()
	s.baseRoutes()
	s.eventRoutes()
	s.hookRoutes()
	s.subscriptionRoutes()
	s.deadLetterRoutes()
	s.watchdogRoutes()
	s.workerRoutes()
	s.dispatcherRoutes()
	s.attentionRoutes()
	s.diagnosticRoutes()
	s.tokenRoutes()
	s.maintenanceRoutes()
	s.importRoutes()
	addEnums(s.huma.OpenAPI())
	markRequiredBodies(s.huma.OpenAPI())
	return router
}
