package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"andon/templates"
)

// accessRoutes registers the actions that change who may use the board.
func (s *server) accessRoutes(chi.Router) {}

// accessSettings returns the sections of the settings page that say who may use the board.
func (s *server) accessSettings(*http.Request) ([]templates.SettingsSection, error) {
	return nil, nil
}
