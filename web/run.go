package web

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
	"andon/templates"
)

const logShown = 64 << 10 // bytes

const diffShown = 128 << 10 // bytes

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
	return s.show(w, r, http.StatusOK, func(f templates.Frame) templ.Component { return templates.Run(f, card, log, told, s.diffOf(run)) })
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
	offerRunFile(w, run, "log")
	_ = log.Copy(w, 0) // the browser has gone
	return nil
}

func (s *site) downloadDiff(w http.ResponseWriter, r *http.Request) error {
	run, err := s.runOf(r)
	if err != nil {
		return err
	}
	file, err := s.home.RunDir(run).Diff()
	if err != nil {
		return err
	}
	defer file.Close()
	offerRunFile(w, run, "diff")
	_, _ = io.Copy(w, file) // the browser has gone
	return nil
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

// diffOf reads the start of a run's diff. If `andon gc` has removed it, its figures still show.
func (s *site) diffOf(run task.Run) templates.DiffView {
	v := templates.DiffView{Run: run}
	if run.Changes == nil {
		return v
	}
	if file, err := s.home.RunDir(run).Diff(); err == nil {
		defer file.Close()
		start, _ := io.ReadAll(io.LimitReader(file, diffShown))
		v.Patch, v.Cut = string(start), len(start) == diffShown
	}
	return v
}

func offerRunFile(w http.ResponseWriter, run task.Run, extension string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s-attempt-%d.%s"`, run.TaskID, run.Attempt, extension))
}
