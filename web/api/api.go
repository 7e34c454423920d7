// Package api serves the JSON endpoints, and describes them with OpenAPI.
// It is the only package that knows huma.
package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/go-chi/chi/v5"

	"andon/internal/config"
	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/wire"
	"andon/store"
)

// Host is what the endpoints need of the running server, beyond its store.
type Host interface {
	DispatcherStatus() health.DispatcherStatus
	Reload() error
	// BackupError says why the last daily backup failed, or is "" if it did not.
	BackupError() string
	// Collect removes the folders of cards that finished before a time.
	Collect(ctx context.Context, before time.Time, dryRun bool) (wire.Collected, error)
	// Test sends a made-up event to a subscription.
	Test(ctx context.Context, subscription, actor string) (stream.Call, error)
	// URL is where people reach the server.
	URL() string
	// Stopping is closed when the server starts to shut down, which ends the streams.
	Stopping() <-chan struct{}
}

type server struct {
	huma  huma.API
	store *store.Store
	home  config.Home
	host  Host
}

// New returns the handler for the paths under [wire.Prefix], without that prefix.
func New(s *store.Store, home config.Home, host Host) http.Handler {
	router := chi.NewRouter()
	router.Use(treatBodiesAsJSON)
	router.NotFound(refuse(http.StatusNotFound, "there is no such endpoint: openapi.json lists them"))
	router.MethodNotAllowed(refuse(http.StatusMethodNotAllowed, "this endpoint does not take that method: openapi.json lists them"))

	api := &server{huma: humachi.New(router, humaConfig()), store: s, home: home, host: host}
	api.huma.UseMiddleware(api.authenticate)
	api.taskRoutes()
	api.actionRoutes()
	api.attachmentRoutes()
	api.runRoutes()
	api.profileRoutes()
	api.eventRoutes()
	api.subscriptionRoutes()
	api.watchdogRoutes()
	api.workerRoutes()
	api.serverRoutes()
	api.tokenRoutes()
	api.dataRoutes()
	api.importRoutes()
	refine(api.huma.OpenAPI())
	return router
}
