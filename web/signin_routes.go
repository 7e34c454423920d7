package web

import (
	"github.com/go-chi/chi/v5"

	"andon/templates"
)

// signInRoutes registers the routes that need no sign-in, because they lead to one.
func (s *server) signInRoutes(r chi.Router) {
	r.Get("/login", s.handle(s.loginPage))
	r.Post("/login", s.handle(s.login))
	r.Get(templates.OIDCStartPath, s.handle(s.startOIDC))
	r.Get(templates.OIDCCallbackPath, s.handle(s.finishOIDC))
}
