package web

import (
	"net/http"
)

func (s *site) dismissWatchdog(w http.ResponseWriter, r *http.Request) error {
	if _, err := s.store.Watchdogs.Dismiss(r.Context(), nameIn(r)); err != nil {
		return err
	}
	return s.accepted(w, r, "Dismissed the misses of "+nameIn(r)+".")
}

func (s *site) removeWatchdog(w http.ResponseWriter, r *http.Request) error {
	if err := s.store.Watchdogs.Remove(r.Context(), nameIn(r)); err != nil {
		return err
	}
	return s.accepted(w, r, "Removed "+nameIn(r)+".")
}
