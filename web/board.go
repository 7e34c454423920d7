package web

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/a-h/templ"

	"andon/internal/limit"
	"andon/internal/task"
	"andon/store"
	"andon/templates"
	"andon/web/redact"
)

// board takes the depth of each column from the query, as in ?done=100.
func (s *site) board(w http.ResponseWriter, r *http.Request) (err error) {
	v := templates.BoardView{
		Filter: store.TaskFilter{
			Search: strings.TrimSpace(r.Form.Get("search")), Assignee: r.Form.Get("assignee"), Tenant: r.Form.Get("tenant"),
			Archived: r.Form.Has(string(task.Archived)),
		},
		Profiles: s.store.Policy().ProfileNames(),
		DepthURL: func(status task.Status, shown int) string { return deeperURL(r, string(status), shown) },
	}
	if err := limit.CheckLine("search", v.Filter.Search); err != nil {
		return err
	}
	v.Board, err = s.store.Tasks.Board(r.Context(), v.Filter, func(status task.Status) int { return depthIn(r, string(status)) })
	if err != nil {
		return err
	}
	v.Assignees, v.Tenants = including(v.Assignees, v.Filter.Assignee), including(v.Tenants, v.Filter.Tenant)
	v.Tenants = slices.DeleteFunc(v.Tenants, func(t string) bool { return strings.ContainsFunc(t, unicode.IsControl) }) // no select can carry these
	if v.Attention, err = s.store.Attention(r.Context(), store.AttentionLimits{Items: 1}); err != nil {
		return err
	}
	v.Attention = redact.Items(r.Context(), v.Attention)
	return s.show(w, r, http.StatusOK, func(f templates.Frame) templ.Component { return templates.Board(f, v) })
}

func (s *site) steerBoard(w http.ResponseWriter, r *http.Request) error {
	return s.steerGuard(w, r, "The board", func(action task.GuardAction) (store.GuardResult, error) {
		return s.store.Profiles.ApplyToBoard(r.Context(), actorOf(r), action)
	})
}
