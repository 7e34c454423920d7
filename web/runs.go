package web

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
	"andon/templates"
)

const logShown = 64 << 10 // bytes

func (s *site) runsPage(w http.ResponseWriter, r *http.Request) (err error) {
	v := templates.RunsView{
		Filter:   store.RunFilter{Profile: r.Form.Get("profile"), Cause: task.ParseCause(r.Form.Get("cause"))},
		Profiles: including(s.store.Policy().ProfileNames(), r.Form.Get("profile")),
	}
	v.NewestURL = withQuery(r, "before", "")
	err = cmp.Or(
		readField(r.Form, "before", &v.Before, wholeNumber),
		readField(r.Form, "outcome", &v.Filter.Outcome, func(_, value string) (task.Outcome, error) { return task.ParseOutcome(value) }),
		readField(r.Form, "within", &v.Within, task.ParseDuration),
	)
	if err != nil {
		return err
	}
	if v.Within > 0 {
		v.Filter.Since = time.Now().Add(-v.Within)
	}
	if v.Runs, err = s.store.Runs.List(r.Context(), v.Filter, v.Before, rowsPerPage+1); err != nil {
		return err
	}
	v.Runs, v.OlderURL = firstPage(r, v.Runs, "before", func(a store.Attempt) int64 { return int64(a.ID) })
	if v.Chart, err = s.chart(r.Context(), v.Filter); err != nil {
		return err
	}
	return s.show(w, r, http.StatusOK, func(f templates.Frame) templ.Component { return templates.Runs(f, v) })
}

// chart covers the filter's time, or else as much of the history as a month holds.
func (s *site) chart(ctx context.Context, filter store.RunFilter) (c templates.Chart, err error) {
	since := filter.Since
	if since.IsZero() {
		if since, err = s.store.Runs.FirstStart(ctx); err != nil {
			return c, err
		}
	}
	c.Period = templates.PeriodOf(time.Since(since).Truncate(time.Minute))
	c.Bars, err = s.store.Runs.Chart(ctx, filter, c.BarWidth, int(c.Length/c.BarWidth))
	return c, err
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
