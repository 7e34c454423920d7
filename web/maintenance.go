package web

import (
	"net/http"

	"andon/internal/wire"
	"andon/web/api"
)

func (s *server) reloadConfig(w http.ResponseWriter, r *http.Request) error {
	if err := s.host.Reload(r.Context()); err != nil {
		return err
	}
	return s.confirm(w, r, "Applied config.yaml.")
}

func (s *server) retryBackup(w http.ResponseWriter, r *http.Request) error {
	if _, err := s.host.EnsureDailyBackup(r.Context()); err != nil {
		return err
	}
	return s.confirm(w, r, "Today's backup is written.")
}

func (s *server) collectGarbage(w http.ResponseWriter, r *http.Request) error {
	collected, err := api.CollectGarbage(r.Context(), s.host, wire.Collect{})
	if err != nil {
		return err
	}
	return s.confirm(w, r, collected.Describe())
}
