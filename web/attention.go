package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
	"andon/templates"
	"andon/web/redact"
)

// cardsPerIncident is how many of its cards an incident lists by name.
const cardsPerIncident = 3

func (s *server) attentionPage(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	shown := rowLimit(r, "show")
	items, err := s.store.Attention(ctx, store.AttentionLimits{Items: shown, Cards: cardsPerIncident})
	if err != nil {
		return err
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	moreURL := showMoreURL(r, "show", shown)
	return render(w, r, http.StatusOK, templates.Attention(frame, redact.Items(ctx, items), moreURL))
}

// retryCause retries the cards of an incident, either all at once or starting with a trial.
func (s *server) retryCause(w http.ResponseWriter, r *http.Request) error {
	cause := task.ParseCause(chi.URLParam(r, "cause"))
	retry := task.Retry{Note: r.PostForm.Get("note"), All: r.PostForm.Has("all")}
	retried, err := s.store.Tasks.Retry(r.Context(), cause, actorOf(r), retry)
	if fault.CodeOf(err) == fault.NotFound {
		return fault.New(fault.Conflict, "nothing was done, as those cards are no longer blocked")
	}
	if err != nil {
		return err
	}
	if retry.All || retried.Cards == 1 {
		return s.confirm(w, r, "Unblocked "+text.Count(retried.Cards, "card")+".")
	}
	return s.confirm(w, r, "Trying one card. If it gets done, "+text.Number(retried.Cards-1)+" more will follow.")
}
