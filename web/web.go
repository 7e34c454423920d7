// Package web routes every request: to the pages, which it serves, and to the API.
// A handler reads the request, calls the store and renders; the rules are elsewhere.
package web

import (
	"context"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/gorilla/sessions"

	"andon/internal/config"
	"andon/internal/fault"
	"andon/internal/wire"
	"andon/static"
	"andon/store"
	"andon/web/api"
)

type site struct {
	store      *store.Store
	home       config.Home
	host       api.Host
	cookies    *sessions.CookieStore
	cookieName string
}

// New returns the handler of the whole server.
func New(ctx context.Context, st *store.Store, home config.Home, host api.Host) (http.Handler, error) {
	s := &site{store: st, home: home, host: host}
	if err := s.prepareCookies(ctx); err != nil {
		return nil, err
	}

	r := chi.NewRouter()
	r.Use(secureHeaders)
	r.Mount(wire.Prefix, api.New(st, home, host))
	r.Handle(static.Prefix+"*", static.Handler())
	r.Get("/healthz", s.healthz)
	r.Get("/metrics", s.metrics)
	r.Group(func(r chi.Router) {
		r.Use(s.refuseCrossSite, s.readForm)
		r.Get("/login", s.handle(s.loginPage))
		r.Post("/login", s.handle(s.login))
		r.With(s.requireSignIn).Group(s.pageRoutes)
	})
	r.NotFound(s.handle(func(http.ResponseWriter, *http.Request) error {
		return fault.New(fault.NotFound, "there is no page at this address")
	}))
	return r, nil
}

// pageRoutes are for anyone who is signed in.
func (s *site) pageRoutes(r chi.Router) {
	r.Post("/logout", s.handle(s.logout))
	r.Get("/live", s.live)
	r.Get("/attachments/{id}", s.handle(s.download))
	r.Get("/runs/{id}/diff", s.handle(s.downloadDiff))
	r.Get("/runs/{id}/log", s.handle(s.downloadLog))
	r.With(s.operatorsOnly).Group(s.actionRoutes)

	r = r.With(newPacer().pace)
	r.Get("/", s.handle(s.board))
	r.Get("/tasks/{id}", s.handle(s.taskPage))
	r.Get("/attention", s.handle(s.attentionPage))
	r.Get("/profiles", s.handle(s.profilesPage))
	r.Get("/runs", s.handle(s.runsPage))
	r.Get("/runs/{id}", s.handle(s.runPage))
	r.Get("/runs/{id}/tail", s.handle(s.runTail))
	r.Get("/subscriptions", s.handle(s.subscriptionsPage))
	r.Get("/subscriptions/{name}", s.handle(s.subscriptionPage))
	r.Get("/events", s.handle(s.eventsPage))
}

func (s *site) actionRoutes(r chi.Router) {
	r.Post("/board/{verb:pause|resume}", s.handle(s.steerBoard))
	r.Post("/tasks", s.handle(s.actOnMany))
	r.Get("/tasks/new", s.handle(s.newTaskPage))
	r.Post("/tasks/new", s.handle(s.createTask))
	r.Get("/tasks/{id}/edit", s.handle(s.editTaskPage))
	r.Post("/tasks/{id}/edit", s.handle(s.editTask))
	r.Post("/tasks/{id}/links/{verb:link|unlink}", s.handle(s.relink))
	r.Post("/tasks/{id}/attachments", s.handle(s.attach))
	r.Post("/tasks/{id}/{verb}", s.handle(s.actOnTask))
	r.Post("/causes/{cause}/retry", s.handle(s.retryCause))
	r.Post("/profiles/{name}/{verb:pause|resume}", s.handle(s.steerProfile))
	r.Post("/reload", s.handle(s.reload))
	r.Get("/new-subscription", s.handle(s.newSubscriptionPage)) // as "new" is a good name for one
	r.Post("/new-subscription", s.handle(s.createSubscription))
	r.Get("/subscriptions/{name}/edit", s.handle(s.editSubscriptionPage))
	r.Post("/subscriptions/{name}/edit", s.handle(s.editSubscription))
	r.Post("/subscriptions/{name}/test", s.handle(s.testSubscription))
	r.Post("/subscriptions/{name}/rotate-secret", s.handle(s.rotateSecret))
	r.Post("/subscriptions/{name}/remove", s.handle(s.removeSubscription))
	r.Post("/subscriptions/{name}/redrive", s.handle(s.redrive))
	r.Post("/subscriptions/{name}/discard", s.handle(s.discard))
	r.Post("/subscriptions/{name}/{verb}", s.handle(s.steerSubscription))
	r.Post("/watchdogs/{name}/dismiss", s.handle(s.dismissWatchdog))
	r.Post("/watchdogs/{name}/remove", s.handle(s.removeWatchdog))
}
