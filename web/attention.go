package web

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
	"andon/templates"
	"andon/web/redact"
)

// An incident names this many of its cards.
const cardsNamed = 3

func (s *site) attentionPage(w http.ResponseWriter, r *http.Request) error {
	depth := depthIn(r, "show")
	items, err := s.store.Attention(r.Context(), store.AttentionLimits{Items: depth, Cards: cardsNamed})
	if err != nil {
		return err
	}
	items = redact.Items(r.Context(), items)
	moreURL := deeperURL(r, "show", depth)
	return s.show(w, r, http.StatusOK, func(f templates.Frame) templ.Component { return templates.Attention(f, items, moreURL) })
}

func (s *site) retryCause(w http.ResponseWriter, r *http.Request) error {
	retry := task.Retry{Note: r.PostForm.Get("note"), All: r.PostForm.Has("all")}
	retried, err := s.store.Tasks.Retry(r.Context(), task.ParseCause(chi.URLParam(r, "cause")), actorOf(r), retry)
	switch {
	case fault.CodeOf(err) == fault.NotFound:
		return fault.New(fault.Conflict, "nothing was done, as those cards are no longer blocked")
	case err != nil:
		return err
	case retry.All || retried.Cards == 1:
		return s.accepted(w, r, "Unblocked "+text.Count(retried.Cards, "card")+".")
	default:
		return s.accepted(w, r, "Trying one card. If it gets done, "+text.Number(retried.Cards-1)+" more will follow.")
	}
}
