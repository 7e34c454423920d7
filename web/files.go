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

func (s *site) attach(w http.ResponseWriter, r *http.Request) error {
	file, err := api.Upload(r)
	if err != nil {
		return err
	}
	a, err := s.store.Attachments.Add(r.Context(), taskID(r), actorOf(r), file)
	if err != nil {
		return err
	}
	return s.accepted(w, r, "Attached "+a.Filename+".")
}

func (s *site) download(w http.ResponseWriter, r *http.Request) error {
	id, _ := strconv.ParseInt(chi.URLParam(r, "id"), 10, 64) // no attachment has the id 0
	a, err := s.store.Attachments.Get(r.Context(), id)
	if err == nil {
		api.Download(r.Context(), w, s.store, a)
	}
	return err
}

const diffShown = 128 << 10 // bytes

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

func offerRunFile(w http.ResponseWriter, run task.Run, extension string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s-attempt-%d.%s"`, run.TaskID, run.Attempt, extension))
}
