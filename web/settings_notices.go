package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"andon/templates"
)

// noticeRoutes registers the actions that change where notices go.
func (s *server) noticeRoutes(chi.Router) {}

// noticeSettings returns the sections of the settings page that say where notices go.
func (s *server) noticeSettings(*http.Request) ([]templates.SettingsSection, error) {
	return nil, nil
}
