package web

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"andon/internal/task"
	"andon/store"
	"andon/templates"
	"andon/web/api"
)

func (s *site) profilesPage(w http.ResponseWriter, r *http.Request) error {
	profiles, profilesErr := s.store.Profiles.List(r.Context())
	report, reportErr := api.Diagnose(r.Context(), s.store, s.home, s.host)
	schedules, schedulesErr := s.store.Schedules.List(r.Context())
	if err := cmp.Or(profilesErr, reportErr, schedulesErr); err != nil {
		return err
	}
	rank := func(p task.ProfileStatus) int {
		return slices.Index([]bool{p.Halt != "", p.State == task.Held, true}, true)
	}
	slices.SortStableFunc(profiles, func(a, b task.ProfileStatus) int { return rank(a) - rank(b) })
	return s.show(w, r, http.StatusOK, func(f templates.Frame) templ.Component { return templates.Profiles(f, profiles, schedules, report) })
}

func (s *site) steerProfile(w http.ResponseWriter, r *http.Request) error {
	return s.steerGuard(w, r, "The profile "+nameIn(r), func(action task.GuardAction) (store.GuardResult, error) {
		return s.store.Profiles.Apply(r.Context(), nameIn(r), actorOf(r), action)
	})
}

func (s *site) steerGuard(w http.ResponseWriter, r *http.Request, subject string, apply func(task.GuardAction) (store.GuardResult, error)) error {
	action, done := task.Resume, "resumed"
	if chi.URLParam(r, "verb") == "pause" {
		action, done = task.Pause, "paused"
	}
	switch steered, err := apply(action); {
	case err != nil:
		return err
	case !steered.Changed:
		return s.accepted(w, r, subject+" was already "+string(steered.State)+".")
	default:
		return s.accepted(w, r, subject+" is "+done+".")
	}
}

func (s *site) reload(w http.ResponseWriter, r *http.Request) error {
	if err := s.host.Reload(); err != nil {
		return err
	}
	return s.accepted(w, r, "Applied config.yaml.")
}
