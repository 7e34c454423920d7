package web

import "github.com/go-chi/chi/v5"

// watchdogFormRoutes registers the form that creates a watchdog.
func (s *server) watchdogFormRoutes(chi.Router) {}
