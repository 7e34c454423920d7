package web

import (
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/go-chi/chi/v5"

	"andon/internal/task"
	"andon/templates"
	"andon/web/api"
)

// A page shows only the end of a log. The whole of it can be downloaded.
const maxLogBytes = 64 << 10

func (s *server) runPage(w http.ResponseWriter, r *http.Request) error {
	run, err := s.loadRun(r)
	if err != nil {
		return err
	}
	card, err := s.store.Tasks.Get(r.Context(), run.TaskID)
	if err != nil {
		return err
	}
	log, err := s.logViewWithError(run)
	if err != nil {
		return err
	}
	log.Search, err = s.searchLog(r, run)
	if err != nil {
		return err
	}
	prompt, err := s.home.RunDir(run).Prompt(run)
	if err != nil {
		return err
	}
	comments, err := s.commentsOnDiff(r, run)
	if err != nil {
		return err
	}
	diff := s.diffView(r, run, comments, templates.AllChanges)
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Run(frame, card, log, prompt, diff))
}

// runLogTail renders only the log, which a page polls while the run is open.
func (s *server) runLogTail(w http.ResponseWriter, r *http.Request) error {
	run, err := s.loadRun(r)
	if err != nil {
		return err
	}
	log, err := s.logView(run)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Log(log))
}

// redirectToAttempt leads from a card's id and the number of an attempt to that run's page.
// The browser keeps the fragment of the address.
func (s *server) redirectToAttempt(w http.ResponseWriter, r *http.Request) error {
	details, err := s.store.Tasks.Details(r.Context(), taskIDParam(r))
	if err != nil {
		return err
	}
	// If the run is gone, the card's page is the nearest thing to it.
	target := templates.TaskURL(details.ID)
	for _, run := range details.Runs {
		if strconv.Itoa(run.Attempt) == chi.URLParam(r, "attempt") {
			target = templates.RunURL(run.ID)
		}
	}
	http.Redirect(w, r, target, http.StatusSeeOther)
	return nil
}

func (s *server) downloadLog(w http.ResponseWriter, r *http.Request) error {
	run, err := s.loadRun(r)
	if err != nil {
		return err
	}
	log, err := s.home.RunDir(run).Log()
	if err != nil {
		return err
	}
	setDownloadHeaders(w, run, "log")
	if s.home.LogWasRemoved(run) {
		_, _ = io.WriteString(w, api.RemovedNote)
		return nil
	}
	_ = log.Copy(w, 0) // The response has started, so an error cannot be reported.
	return nil
}

func (s *server) downloadDiff(w http.ResponseWriter, r *http.Request) error {
	run, err := s.loadRun(r)
	if err != nil {
		return err
	}
	file, err := s.home.RunDir(run).Diff(run)
	if err != nil {
		return err
	}
	defer file.Close()
	setDownloadHeaders(w, run, "diff")
	_, _ = io.Copy(w, file) // The response has started, so an error cannot be reported.
	return nil
}

func setDownloadHeaders(w http.ResponseWriter, run task.Run, extension string) {
	filename := fmt.Sprintf("%s-attempt-%d.%s", run.TaskID, run.Attempt, extension)
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="`+filename+`"`)
}

// loadRun loads the run whose id is in the path.
func (s *server) loadRun(r *http.Request) (task.Run, error) {
	id, err := numberParam(r, "run")
	if err != nil {
		return task.Run{}, err
	}
	return s.store.Runs.Get(r.Context(), task.RunID(id))
}
