package web

import "github.com/go-chi/chi/v5"

// profileHost is the part of [Host] that only the pages of profiles need.
type profileHost interface{}

// profilePageRoutes registers the pages of profiles.
func (s *server) profilePageRoutes(r chi.Router, throttle *refreshThrottle) {
	r.With(throttle.middleware).Get("/profiles", s.handle(s.profilesPage))
}
