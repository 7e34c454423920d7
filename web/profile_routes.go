package web

import (
	"github.com/go-chi/chi/v5"

	"andon/internal/access"
	"andon/internal/health"
)

// profileHost is the part of [Host] that only the pages of profiles need.
type profileHost interface {
	// LatestCheckup returns what is known of a profile, at once.
	LatestCheckup(profile string) health.LatestCheckup
	// StartCheckup checks a profile in the background, unless that is under way. The channel is closed at the end.
	StartCheckup(profile string) <-chan struct{}
}

// profilePageRoutes registers the pages of profiles, and the guide that leads a newcomer to a first one.
func (s *server) profilePageRoutes(r chi.Router, throttle *refreshThrottle) {
	r.With(shareByRole, throttle.middleware).Get("/profiles", s.handle(s.profilesPage))
	r.With(throttle.middleware).Get("/profiles/{name}", s.handle(s.profilePage))
	r.With(s.require(access.Respond)).Post("/profiles/{name}/check", s.handle(s.checkProfile))
	r.With(s.require(access.Operate)).Post("/guide/close", s.handle(s.dismissGuide))
}
