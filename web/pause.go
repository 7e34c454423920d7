package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"andon/internal/task"
	"andon/store"
)

func (s *server) pauseOrResumeBoard(w http.ResponseWriter, r *http.Request) error {
	action, done := pauseOrResume(r)
	result, err := s.store.Profiles.ApplyToBoard(r.Context(), actorOf(r), action)
	if err != nil {
		return err
	}
	return s.confirm(w, r, pauseMessage("The board", done, result))
}

func (s *server) pauseOrResumeProfile(w http.ResponseWriter, r *http.Request) error {
	name := nameParam(r)
	action, done := pauseOrResume(r)
	if chi.URLParam(r, "verb") == "resume" {
		if err := s.host.RecheckSandbox(r.Context(), name); err != nil {
			return err
		}
	}
	result, err := s.store.Profiles.Apply(r.Context(), name, actorOf(r), action)
	if err != nil {
		return err
	}
	return s.confirm(w, r, pauseMessage("The profile "+name, done, result))
}

// pauseOrResume returns the action that the path names, and its past participle.
func pauseOrResume(r *http.Request) (action task.GuardAction, done string) {
	if chi.URLParam(r, "verb") == "pause" {
		return task.Pause, "paused"
	}
	return task.Resume, "resumed"
}

func pauseMessage(subject, done string, result store.GuardResult) string {
	if !result.Changed {
		return subject + " was already " + string(result.State) + "."
	}
	return subject + " is " + done + "."
}
