package web

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
	"andon/templates"
)

const logShown = 64 << 10 // bytes

func (s *site) runsPage(w http.ResponseWriter, r *http.Request) error {
	view := templates.RunsView{
		Filter:   store.RunFilter{Profile: r.Form.Get("profile"), Cause: task.Cause(r.Form.Get("cause"))},
		Profiles: s.store.Policy().ProfileNames(),
	}
	var before task.RunID
	err := cmp.Or(
		readField(r.Form, "before", &before, wholeNumber),
		readField(r.Form, "outcome", &view.Filter.Outcome, func(_, value string) (task.Outcome, error) { return task.ParseOutcome(value) }),
	)
	if err != nil {
		return err
	}
	if view.Runs, err = s.store.Runs.List(r.Context(), view.Filter, before, rowsPerPage+1); err != nil {
		return err
	}
	view.Runs, view.OlderURL = firstPage(r, view.Runs, "before", func(a store.Attempt) int64 { return int64(a.ID) })
	return s.show(w, r, http.StatusOK, func(f templates.Frame) templ.Component { return templates.Runs(f, view) })
}

func (s *site) runOf(r *http.Request) (task.Run, error) {
	id, err := strconv.ParseInt(chi.URLParam(r, "id"), 10, 64)
	if err != nil {
		return task.Run{}, fault.New(fault.NotFound, "there is no run %s", text.Quote(chi.URLParam(r, "id")))
	}
	return s.store.Runs.Get(r.Context(), task.RunID(id))
}

func (s *site) logOf(run task.Run) (templates.LogView, error) {
	log, err := s.home.RunDir(run).Log()
	if err != nil {
		return templates.LogView{}, err
	}
	tail, err := log.Tail(logShown)
	return templates.LogView{Run: run, Tail: tail, Cut: log.Size > logShown}, err
}

func (s *site) runPage(w http.ResponseWriter, r *http.Request) error {
	run, err := s.runOf(r)
	if err != nil {
		return err
	}
	card, cardErr := s.store.Tasks.Get(r.Context(), run.TaskID)
	log, logErr := s.logOf(run)
	told, contextErr := s.home.RunDir(run).Context()
	if err := cmp.Or(cardErr, logErr, contextErr); err != nil {
		return err
	}
	return s.show(w, r, http.StatusOK, func(f templates.Frame) templ.Component { return templates.Run(f, card, log, told) })
}

func (s *site) runTail(w http.ResponseWriter, r *http.Request) error {
	run, err := s.runOf(r)
	if err != nil {
		return err
	}
	log, err := s.logOf(run)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Log(log))
}

func (s *site) downloadLog(w http.ResponseWriter, r *http.Request) error {
	run, err := s.runOf(r)
	if err != nil {
		return err
	}
	log, err := s.home.RunDir(run).Log()
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s-attempt-%d.log"`, run.TaskID, run.Attempt))
	_ = log.Copy(w, 0) // the browser has gone
	return nil
}
