package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/a-h/templ"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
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

// actOnMany tries each card, whatever happens to the others. A card that is dropped on a column comes here too.
func (s *site) actOnMany(w http.ResponseWriter, r *http.Request) error {
	ids, note := r.PostForm["card"], r.PostForm.Get("note")
	action, done, err := taskAction(task.Verb(r.PostForm.Get("verb")), note, r.PostForm)
	switch {
	case err != nil:
		return err
	case len(ids) == 0:
		return fault.New(fault.Invalid, "no card is selected")
	}
	if err := limit.CheckBatch("the selection", len(ids)); err != nil {
		return err
	}

	results := make([]templates.CardResult, len(ids))
	refused := 0
	for i, id := range ids {
		card, err := s.store.Tasks.Apply(r.Context(), task.ParseID(id), actorOf(r), task.IfVersion(r.PostForm.Get("seen"), action))
		if len(ids) == 1 {
			return s.answerAction(w, r, task.ParseID(id), card, done, err)
		} else if err != nil {
			card, _ = s.store.Tasks.Get(r.Context(), task.ParseID(id)) // only for its title
			results[i].Refusal = explain(err)
			refused++
		}
		results[i].Ref = task.Ref{ID: task.ParseID(id), Title: cmp.Or(card.Title, id), Status: card.Status}
	}
	title := fmt.Sprintf("%s %d of %s", done, len(ids)-refused, text.Count(len(ids), "card"))
	return report(w, r, title, templates.CardResults(results), refused == 0)
}

func (s *site) steerBoard(w http.ResponseWriter, r *http.Request) error {
	return s.steerGuard(w, r, "The board", func(action task.GuardAction) (store.GuardResult, error) {
		return s.store.Profiles.ApplyToBoard(r.Context(), actorOf(r), action)
	})
}
