package web

import (
	"net/http"

	"andon/internal/health"
	"andon/internal/wire"
	"andon/web/api"
	"andon/web/permit"
	"andon/web/redact"
)

func (s *server) reloadConfig(w http.ResponseWriter, r *http.Request) error {
	if err := s.host.Reload(r.Context()); err != nil {
		return redact.ReloadError(r.Context(), err)
	}
	profiles, err := s.store.Profiles.List(r.Context())
	if err != nil {
		return err
	}
	message := "Applied config.yaml."
	for _, p := range profiles {
		if health.RepairFor(p.Halt) != "" {
			message += " The profile " + p.Profile + " is halted, as " + p.Halt.Describe() + "."
		}
	}
	return s.confirm(w, r, message)
}

func (s *server) retryBackup(w http.ResponseWriter, r *http.Request) error {
	if _, err := s.host.EnsureDailyBackup(r.Context()); err != nil {
		return err
	}
	return s.confirm(w, r, "Today's backup is written.")
}

func (s *server) collectGarbage(w http.ResponseWriter, r *http.Request) error {
	if err := permit.Collect(r.Context(), s.store, wire.Collect{}); err != nil {
		return err
	}
	collected, err := api.CollectGarbage(r.Context(), s.host, wire.Collect{})
	if err != nil {
		return err
	}
	return s.confirm(w, r, collected.Describe())
}
