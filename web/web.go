// Package web serves the dashboard's pages, and routes the other requests to the API.
// A handler reads the request, calls the store and renders the result. The rules live in other packages.
package web

import (
	"context"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/gorilla/sessions"

	"andon/internal/access"
	"andon/internal/config"
	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/static"
	"andon/store"
	"andon/templates"
	"andon/web/api"
)

// Host is what the pages and the API need from the running server, apart from its store.
type Host interface {
	api.Host
	profileHost
	backupHost
	// MergePreview lists the files in which a card conflicts with its base right now.
	MergePreview(ctx context.Context, card task.Card) ([]string, error)
}

type server struct {
	store      *store.Store
	home       config.Home
	host       Host
	indexes    *indexCache
	cookies    *sessions.CookieStore
	cookieName string
}

// New returns the handler of the whole server.
func New(ctx context.Context, st *store.Store, home config.Home, host Host) (http.Handler, error) {
	s := &server{store: st, home: home, host: host, indexes: newIndexCache()}
	if err := s.initCookies(ctx); err != nil {
		return nil, err
	}

	compress, err := newCompressor()
	if err != nil {
		return nil, err
	}

	r := chi.NewRouter()
	r.Use(secureHeaders, compress)
	r.Mount(wire.Prefix, api.New(st, home, host))
	r.Handle(static.Prefix+"*", static.Handler())
	r.Post(wire.HooksPath+"{name}", api.HookHandler(st))
	r.Get("/healthz", s.healthz)
	r.Get("/metrics", s.metrics)
	r.Group(func(r chi.Router) {
		r.Use(s.rejectCrossOrigin, s.parseForm)
		s.signInRoutes(r)
		r.With(s.requireSignIn, useBrowserZone, skipUnchanged).Group(s.pageRoutes)
	})
	r.NotFound(s.handle(func(http.ResponseWriter, *http.Request) error {
		return fault.New(fault.NotFound, "there is no page at this address")
	}))
	r.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) {
		page := templates.ErrorPage("That is not a page", "This address only takes what a form sends.", "", "/")
		_ = render(w, r, http.StatusMethodNotAllowed, page) // There is no other way to tell the user.
	})
	return r, nil
}

// pageRoutes registers the routes that need a sign-in.
func (s *server) pageRoutes(r chi.Router) {
	r.Post("/logout", s.handle(s.logout))
	r.Get("/live", s.liveUpdates)
	r.Get("/attachments/{id}", s.handle(s.downloadAttachment))
	r.Get("/tasks/{id}/attempts/{attempt}", s.handle(s.redirectToAttempt))
	r.Get("/runs/{id}/diff", s.handle(s.downloadDiff))
	r.Get(diffPartPattern, s.handle(s.diffPart))
	r.Get("/runs/{id}/log", s.handle(s.downloadLog))
	r.With(s.require(access.Respond), ignoreRepeats).Group(s.responderRoutes)
	r.With(s.require(access.Operate), ignoreRepeats).Group(s.operatorRoutes)

	throttle := newRefreshThrottle()
	s.profilePageRoutes(r, throttle)
	// These pages show a person's own drafts, or their own sign-in.
	personal := r.With(throttle.middleware)
	personal.Get("/tasks/{id}", s.handle(s.taskPage))
	personal.Get("/runs/{id}", s.handle(s.runPage))
	personal.With(s.require(access.Operate)).Get("/settings", s.handle(s.settingsPage))

	r = r.With(shareByRole, throttle.middleware)
	r.Get("/", s.handle(s.boardPage))
	r.Get("/tasks/{id}/all/{list:attempts|comments|events|attachments|parents|children}", s.handle(s.cardListPage))
	r.Get("/attention", s.handle(s.attentionPage))
	r.Get("/runs", s.handle(s.runHistoryPage))
	r.Get("/runs/{id}/tail", s.handle(s.runLogTail))
	r.Get("/schedules", s.handle(s.schedulesPage))
	r.Get("/schedules/{name}", s.handle(s.schedulePage))
	r.Get("/subscriptions", s.handle(s.subscriptionsPage))
	r.Get("/subscriptions/{name}", s.handle(s.subscriptionPage))
	r.Get("/watchdogs/{name}", s.handle(s.watchdogPage))
	r.Get("/events", s.handle(s.eventsPage))
	r.Get("/events/{id}", s.handle(s.eventPage))
}
