package web

import (
	"net/http"

	"andon/internal/input"
	"andon/internal/task"
	"andon/store"
	"andon/templates"
)

// loadSteps adds to a card's view what its history lacks: how long its steps took, or what its plan asks of them.
// It runs after the card has been read, so an edit in between can only get an approval refused.
func (s *server) loadSteps(r *http.Request, view *templates.CardView) (err error) {
	switch {
	case view.HasPlanToApprove():
		view.PlanPage, err = s.readPlanPage(r, view.ID)
	case view.HasSteps():
		view.StepRuns, err = s.store.Tasks.StepRuns(r.Context(), view.ID)
	}
	return err
}

func (s *server) readPlanPage(r *http.Request, id task.ID) (templates.PlanPage, error) {
	const cursor = templates.PlanCursorField
	after, err := parseField(r.Form, cursor, input.WholeNumber[int64])
	if err != nil {
		return templates.PlanPage{}, err
	}
	steps, err := s.store.Tasks.List(r.Context(), store.TaskFilter{PartOf: id}, after, fetchLimit)
	if err != nil {
		return templates.PlanPage{}, err
	}

	page := templates.PlanPage{Cursor: r.Form.Get(cursor)}
	page.Steps, page.NextURL = cutPage(r, steps, cursor, func(step task.Card) int64 { return step.Seq })
	if after != 0 {
		page.FirstURL = urlWithParam(r, cursor, "")
	}
	return page, nil
}
