package web

import (
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/stream"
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
	view := templates.AttentionView{
		Items:   redact.Items(ctx, items),
		Limit:   shown,
		MoreURL: showMoreURL(r, "show", shown),
	}
	return render(w, r, http.StatusOK, templates.Attention(frame, view))
}

// retryCause retries the cards of an incident, either all at once or starting with a trial.
func (s *server) retryCause(w http.ResponseWriter, r *http.Request) error {
	cause, until, err := readIncident(r)
	if err != nil {
		return err
	}
	retry := task.Retry{Note: r.PostForm.Get("note"), All: r.PostForm.Has("all"), Until: until}
	retried, err := s.store.Tasks.Retry(r.Context(), cause, actorOf(r), retry)
	if fault.CodeOf(err) == fault.NotFound {
		return fault.New(fault.Conflict, "nothing was done, as those cards are no longer blocked")
	}
	if err != nil {
		return err
	}
	message := "Unblocked " + text.Count(retried.Cards, "card") + "."
	if retried.Trial != "" && retried.Cards > 1 {
		message = "Trying one card. If it gets done, " + text.Number(retried.Cards-1) + " more will follow."
	}
	if retried.Obstacle != "" {
		message += " It cannot start yet: " + retried.Obstacle + "."
	}
	return s.confirm(w, r, message)
}

// promoteLoop promotes the cards that have looped into triage for one cause.
func (s *server) promoteLoop(w http.ResponseWriter, r *http.Request) error {
	cause, until, err := readIncident(r)
	if err != nil {
		return err
	}
	promote := task.Promote(r.PostForm.Get("note"))
	count, err := s.store.Tasks.PromoteLoop(r.Context(), cause, actorOf(r), promote, until)
	if fault.CodeOf(err) == fault.NotFound {
		return fault.New(fault.Conflict, "nothing was done, as those cards are no longer in triage")
	}
	if err != nil {
		return err
	}
	return s.confirm(w, r, "Promoted "+text.Count(count, "card")+".")
}

// retryBase lets the cards that wait for a base try to land again.
func (s *server) retryBase(w http.ResponseWriter, r *http.Request) error {
	seen := r.PostForm.Get(stream.SeenField)
	base, err := s.store.Bases.Retry(r.Context(), task.BaseID(nameParam(r)), actorOf(r), seen)
	if fault.CodeOf(err) == fault.NotFound {
		return fault.New(fault.Conflict, "nothing was done, as that base no longer has trouble")
	}
	if err != nil {
		return err
	}
	return s.confirm(w, r, "Trying "+text.Count(base.Waiting, "card")+" again.")
}

// readIncident returns the cause in the path, and when the latest of the cards that the page showed joined it.
func readIncident(r *http.Request) (cause task.Cause, until time.Time, err error) {
	until, err = parseField(r.PostForm, templates.UntilField, func(field, value string) (time.Time, error) {
		ms, err := input.WholeNumber[int64](field, value)
		return time.UnixMilli(ms), err
	})
	return task.ParseCause(chi.URLParam(r, "cause")), until, err
}
