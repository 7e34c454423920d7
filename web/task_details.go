package web

import (
	"net/http"

	"andon/templates"
)

// taskPage shows a card with its history, the log of its latest run, and its latest diff.
func (s *server) taskPage(w http.ResponseWriter, r *http.Request) error {
	details, err := s.store.Tasks.Details(r.Context(), taskIDParam(r))
	if err != nil {
		return err
	}
	var log templates.LogView
	if len(details.Runs) > 0 {
		latestRun := details.Runs[len(details.Runs)-1]
		log, err = s.logView(latestRun)
		if err != nil {
			return err
		}
	}
	runWithChanges, _ := details.LastChanges() // If no run has changes, the zero run gives an empty diff.
	diff := s.diffView(runWithChanges)
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Task(frame, details, log, diff))
}
