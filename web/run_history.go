package web

import (
	"context"
	"net/http"
	"time"

	"andon/internal/input"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
	"andon/templates"
)

// mostExpensiveCards is how many cards the totals of the run history name.
const mostExpensiveCards = 5

func (s *server) runHistoryPage(w http.ResponseWriter, r *http.Request) error {
	before, err := parseField(r.Form, "before", input.WholeNumber[task.RunID])
	if err != nil {
		return err
	}
	outcome, err := parseField(r.Form, "outcome", parseOutcome)
	if err != nil {
		return err
	}
	within, err := parseField(r.Form, "within", input.Duration)
	if err != nil {
		return err
	}
	filter := store.RunFilter{
		Profile:  r.Form.Get("profile"),
		Schedule: r.Form.Get("schedule"),
		Cause:    task.ParseCause(r.Form.Get("cause")),
		Outcome:  outcome,
	}
	if within > 0 {
		filter.Since = time.Now().Add(-within)
	}

	runs, err := s.store.Runs.List(r.Context(), filter, before, fetchLimit)
	if err != nil {
		return err
	}
	runs, olderURL := cutPage(r, runs, "before", func(run store.RunWithCard) int64 { return int64(run.ID) })
	chart, err := s.runChart(r.Context(), filter)
	if err != nil {
		return err
	}
	cardIDs := wire.ConvertAll(runs, func(run store.RunWithCard) task.ID { return run.TaskID })
	wholes, err := s.store.Tasks.Wholes(r.Context(), cardIDs)
	if err != nil {
		return err
	}
	costs, err := s.runCosts(r.Context(), filter)
	if err != nil {
		return err
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	view := templates.RunsView{
		Filter:    filter,
		Within:    within,
		Before:    before,
		Profiles:  templates.EnsureOption(s.store.Policy().ProfileNames(), filter.Profile),
		Runs:      runs,
		Wholes:    wholes,
		Chart:     chart,
		Costs:     costs,
		NewestURL: urlWithParam(r, "before", ""),
		OlderURL:  olderURL,
	}
	return render(w, r, http.StatusOK, templates.Runs(frame, view))
}

func parseOutcome(_, value string) (task.Outcome, error) {
	return task.ParseOutcome(value)
}

// runCosts returns no totals for a schedule, because those of the whole board would pass for the schedule's own.
func (s *server) runCosts(ctx context.Context, filter store.RunFilter) (store.Costs, error) {
	if filter.Schedule != "" {
		return store.Costs{}, nil
	}
	return s.store.Runs.Costs(ctx, store.CostFilter{Since: filter.Since, Profile: filter.Profile}, mostExpensiveCards)
}

// runChart charts the runs in the filter's period. If the filter has none, it goes back to the first run, or a month
// at most. A schedule gets no chart, because no counts are stored for it, and its own page draws its history.
func (s *server) runChart(ctx context.Context, filter store.RunFilter) (templates.Chart, error) {
	if filter.Schedule != "" {
		return templates.Chart{}, nil
	}
	since := filter.Since
	if since.IsZero() {
		firstStart, err := s.store.Runs.FirstStart(ctx)
		if err != nil {
			return templates.Chart{}, err
		}
		since = firstStart
	}
	period := templates.PeriodCovering(time.Since(since).Truncate(time.Minute))
	bars, err := s.store.Runs.Chart(ctx, filter, period.BarWidth, int(period.Length/period.BarWidth))
	if err != nil {
		return templates.Chart{}, err
	}
	return templates.Chart{Period: period, Bars: bars}, nil
}
