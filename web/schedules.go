package web

import (
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"

	"andon/internal/input"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/store"
	"andon/templates"
	"andon/web/permit"
)

const (
	// occurrencesPerPage is how many columns a schedule's grid has, and so how far back its page looks.
	occurrencesPerPage = 30
	// occurrencesPerRow is how many marks a schedule has in the list of schedules.
	occurrencesPerRow = 14
)

func (s *server) schedulesPage(w http.ResponseWriter, r *http.Request) error {
	schedules, err := s.store.Schedules.Histories(r.Context(), store.HistoryLimits{Occurrences: occurrencesPerRow})
	if err != nil {
		return err
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Schedules(frame, schedules))
}

func (s *server) schedulePage(w http.ResponseWriter, r *http.Request) error {
	before, err := parseField(r.Form, "before", input.WholeNumber[int64])
	if err != nil {
		return err
	}
	// If the extra occurrence exists, another page follows.
	limits := store.HistoryLimits{Before: before, Occurrences: occurrencesPerPage + 1, Steps: templates.MaxGridSteps}
	history, err := s.store.Schedules.History(r.Context(), nameParam(r), limits)
	if err != nil {
		return err
	}
	view := templates.ScheduleView{ScheduleHistory: history, IsOlder: before != 0}
	if len(history.Occurrences) > occurrencesPerPage {
		view.Occurrences = history.Occurrences[:occurrencesPerPage]
		view.OlderURL = urlWithParam(r, "before", strconv.FormatInt(view.Occurrences[occurrencesPerPage-1].ID, 10))
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Schedule(frame, view))
}

func (s *server) actOnSchedule(w http.ResponseWriter, r *http.Request) error {
	due, err := parseField(r.PostForm, templates.DueField, func(field, value string) (time.Time, error) {
		return input.Time(field, value, time.UTC)
	})
	if err != nil {
		return err
	}
	verb := task.ScheduleVerb(chi.URLParam(r, "verb"))
	request := task.ScheduleRequest{Verb: verb, For: due, Seen: r.PostForm.Get(stream.SeenField)}
	if err := permit.ScheduleRequest(r.Context(), s.store, nameParam(r), request); err != nil {
		return err
	}
	result, err := s.store.Schedules.Apply(r.Context(), nameParam(r), actorOf(r), request)
	if err != nil {
		return err
	}
	schedule, err := s.store.Schedules.Get(r.Context(), nameParam(r))
	if err != nil {
		return err
	}
	return s.confirm(w, r, templates.ConfirmScheduleVerb(schedule, verb, result.Superseded != ""))
}
