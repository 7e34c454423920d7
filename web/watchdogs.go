package web

import (
	"net/http"

	"andon/internal/stream"
	"andon/internal/text"
)

func (s *server) dismissWatchdog(w http.ResponseWriter, r *http.Request) error {
	seen, err := stream.ParseSeenWatchdog(r.PostForm.Get(stream.SeenField))
	if err != nil {
		return err
	}
	watchdog, err := s.store.Watchdogs.Dismiss(r.Context(), nameParam(r), &seen)
	if err != nil {
		return err
	}
	message := "Dismissed the misses of " + watchdog.Name + "."
	if watchdog.Missed > 0 {
		message += " It has missed " + text.Count(watchdog.Missed, "more deadline") + " since the page showed it."
	}
	return s.confirm(w, r, message)
}

func (s *server) removeWatchdog(w http.ResponseWriter, r *http.Request) error {
	seen, err := stream.ParseSeenWatchdog(r.PostForm.Get(stream.SeenField))
	if err != nil {
		return err
	}
	name := nameParam(r)
	if err := s.store.Watchdogs.Remove(r.Context(), name, &seen); err != nil {
		return err
	}
	return s.confirm(w, r, "Removed "+name+".")
}
