package web

import (
	"net/http"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/templates"
)

// parseRunsQuery reads the filters of the run history. A time that names no zone is in the reader's.
func parseRunsQuery(r *http.Request) (q templates.RunsQuery, err error) {
	parseTime := func(field, value string) (time.Time, error) {
		return input.Time(field, value, templates.Zone(r.Context()))
	}
	q = templates.RunsQuery{
		Search:   strings.TrimSpace(r.Form.Get("search")),
		Cause:    task.ParseCause(r.Form.Get("cause")),
		Profile:  r.Form.Get("profile"),
		Schedule: r.Form.Get("schedule"),
	}
	if q.Show, err = parseField(r.Form, "show", parseRunsList); err != nil {
		return q, err
	}
	if q.Outcome, err = parseField(r.Form, "outcome", task.ParseOutcomeFilter); err != nil {
		return q, err
	}
	if q.Within, err = parseField(r.Form, "within", input.Duration); err != nil {
		return q, err
	}
	if q.From, err = parseField(r.Form, "from", parseTime); err != nil {
		return q, err
	}
	if q.Until, err = parseField(r.Form, "until", parseTime); err != nil {
		return q, err
	}
	return q, checkRunsQuery(q)
}

func parseRunsList(field, value string) (templates.RunsList, error) {
	return limit.OneOf(field, value, []templates.RunsList{templates.DoneList, templates.LandedList, templates.CostList})
}

func checkRunsQuery(q templates.RunsQuery) error {
	if !q.Until.IsZero() && !q.Until.After(q.From) {
		return fault.Field("until", "until must be later than from")
	}
	if q.Show != "" && (q.Search != "" || q.Outcome != "" || q.Cause != "" || q.Schedule != "") {
		return fault.Field("show", "show=%s can be filtered only by profile and time", q.Show)
	}
	return nil
}
