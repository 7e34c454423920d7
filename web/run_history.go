package web

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"andon/internal/input"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
	"andon/templates"
)

// These are how many cards and causes the totals of the run history name.
const (
	mostExpensiveCards = 5
	commonestCauses    = 5
)

func (s *server) runHistoryPage(w http.ResponseWriter, r *http.Request) error {
	query, err := parseRunsQuery(r)
	if err != nil {
		return err
	}
	firstRun, err := s.store.Runs.FirstStart(r.Context())
	if err != nil {
		return err
	}
	now := time.Now().In(templates.Zone(r.Context()))
	view := templates.RunsView{
		Query:    query,
		Period:   query.Period(cmp.Or(firstRun, now), now),
		Profiles: templates.EnsureOption(s.store.Policy().ProfileNames(), query.Profile),
	}
	if query.Show == templates.CostList {
		view.Query = query.In(view.Period) // A total of all time would take longer with every run.
	}
	list := s.listRuns
	if query.Show.HasCards() {
		list = s.listDoneCards
	}
	if err := list(r, &view); err != nil {
		return err
	}
	if err := s.summarizeRuns(r.Context(), &view); err != nil {
		return err
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Runs(frame, view))
}

func (s *server) listRuns(r *http.Request, view *templates.RunsView) error {
	before, err := parseField(r.Form, "before", input.WholeNumber[task.RunID])
	if err != nil {
		return err
	}
	runs, err := s.store.Runs.List(r.Context(), view.Query.Filter(view.Period), before, fetchLimit)
	if err != nil {
		return err
	}
	view.Runs, view.OlderURL = cutPage(r, runs, "before", func(run store.RunWithCard) int64 { return int64(run.ID) })
	if before != 0 {
		view.NewestURL = urlWithParam(r, "before", "")
	}
	cardIDs := wire.ConvertAll(view.Runs, func(run store.RunWithCard) task.ID { return run.TaskID })
	view.Wholes, err = s.store.Tasks.Wholes(r.Context(), cardIDs)
	return err
}

func (s *server) listDoneCards(r *http.Request, view *templates.RunsView) error {
	skip, err := parseField(r.Form, "skip", input.WholeNumber[int])
	if err != nil {
		return err
	}
	filter := store.DoneFilter{
		Scope:  view.Query.Filter(view.Period).Scope(),
		Landed: view.Query.Show == templates.LandedList,
	}
	cards, err := s.store.Tasks.Done(r.Context(), filter, skip, fetchLimit)
	if err != nil {
		return err
	}
	nextSkip := func(store.DoneCard) int64 { return int64(skip + rowsPerPage) }
	view.DoneCards, view.OlderURL = cutPage(r, cards, "skip", nextSkip)
	if skip != 0 {
		view.NewestURL = urlWithParam(r, "skip", "")
	}
	return nil
}

// summarizeRuns loads what the page says about its period as a whole.
func (s *server) summarizeRuns(ctx context.Context, view *templates.RunsView) (err error) {
	query, period := view.Query, view.Period
	filter := query.In(period).Filter(period)
	if query.Show == templates.CostList {
		view.Costs, err = s.store.Runs.Costs(ctx, filter.Scope(), mostExpensiveCards)
		return err
	}
	if !query.HasChart() {
		return nil
	}
	view.Bars, err = s.store.Runs.Chart(ctx, filter, period.BarWidth, period.Bars)
	if err != nil || !query.HasFigures() {
		return err
	}
	if view.Done, err = s.store.Tasks.CountDone(ctx, store.DoneFilter{Scope: filter.Scope()}); err != nil {
		return err
	}
	view.Landed, err = s.store.Tasks.CountDone(ctx, store.DoneFilter{Scope: filter.Scope(), Landed: true})
	if err != nil {
		return err
	}
	if view.Causes, err = s.store.Runs.CommonestCauses(ctx, filter.Scope(), commonestCauses); err != nil {
		return err
	}
	view.Costs, err = s.store.Runs.Costs(ctx, filter.Scope(), 0)
	return err
}
