package web

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/a-h/templ"

	"andon/internal/input"
	"andon/internal/task"
	"andon/store"
	"andon/templates"
)

func (s *site) runsPage(w http.ResponseWriter, r *http.Request) (err error) {
	v := templates.RunsView{
		Filter:   store.RunFilter{Profile: r.Form.Get("profile"), Cause: task.ParseCause(r.Form.Get("cause"))},
		Profiles: including(s.store.Policy().ProfileNames(), r.Form.Get("profile")),
	}
	v.NewestURL = withQuery(r, "before", "")
	err = cmp.Or(
		readField(r.Form, "before", &v.Before, input.WholeNumber),
		readField(r.Form, "outcome", &v.Filter.Outcome, func(_, value string) (task.Outcome, error) { return task.ParseOutcome(value) }),
		readField(r.Form, "within", &v.Within, input.Duration),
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
	v.Runs, v.OlderURL = firstPage(r, v.Runs, "before", func(a store.RunWithCard) int64 { return int64(a.ID) })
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
