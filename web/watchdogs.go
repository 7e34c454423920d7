package web

import "net/http"

func (s *server) dismissWatchdog(w http.ResponseWriter, r *http.Request) error {
	name := nameParam(r)
	if _, err := s.store.Watchdogs.Dismiss(r.Context(), name); err != nil {
		return err
	}
	return s.confirm(w, r, "Dismissed the misses of "+name+".")
}

func (s *server) removeWatchdog(w http.ResponseWriter, r *http.Request) error {
	name := nameParam(r)
	if err := s.store.Watchdogs.Remove(r.Context(), name); err != nil {
		return err
	}
	return s.confirm(w, r, "Removed "+name+".")
}
