package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"andon/internal/cardspec"
	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
	"andon/templates"
)

// cardAction is an action as a form asked for it.
type cardAction struct {
	rule task.Action
	done string
}

// readCardAction reads the action that a form asks for.
func readCardAction(name string, form url.Values) (cardAction, error) {
	action, err := cardspec.FindAction(name)
	if err != nil {
		return cardAction{}, err
	}
	args := cardspec.Args{}
	for _, param := range action.Params {
		field := param.Name
		if param.Type == cardspec.NoteParam && !form.Has(field) {
			field = "note" // The bulk bar and the move dialog have one field for the note of any action.
		}
		if form.Has(field) {
			args[param.Name] = form.Get(field)
		}
	}
	return cardAction{
		rule: action.Rule(args, task.Version(form.Get("seen"))),
		done: cmp.Or(action.Button.Done, action.Done),
	}, nil
}

// actOnTask applies the action in the path, unless the form has a second button that names another.
func (s *server) actOnTask(w http.ResponseWriter, r *http.Request) error {
	action, err := readCardAction(cmp.Or(r.PostForm.Get("verb"), chi.URLParam(r, "verb")), r.PostForm)
	if err != nil {
		return err
	}
	return s.actOnOne(w, r, taskIDParam(r), action)
}

func (s *server) actOnOne(w http.ResponseWriter, r *http.Request, id task.ID, action cardAction) error {
	card, err := s.store.Tasks.Apply(r.Context(), id, actorOf(r), action.rule)
	if fault.CodeOf(err) == fault.Conflict {
		return s.explainConflict(r.Context(), id, err)
	}
	if err != nil {
		return err
	}
	return s.confirm(w, r, cardMessage(action.done, card))
}

// actOnMany serves the bulk bar, and a card that is dropped on a column.
// It tries each card, even if another is refused.
func (s *server) actOnMany(w http.ResponseWriter, r *http.Request) error {
	action, err := readCardAction(r.PostForm.Get("verb"), r.PostForm)
	if err != nil {
		return err
	}
	ids := r.PostForm["card"]
	switch len(ids) {
	case 0:
		return fault.New(fault.Invalid, "no card is selected")
	case 1:
		return s.actOnOne(w, r, task.ParseID(ids[0]), action)
	}
	if err := limit.CheckBatch("the selection", len(ids)); err != nil {
		return err
	}

	results := make([]templates.CardResult, len(ids))
	refused := 0
	for i, typed := range ids {
		id := task.ParseID(typed)
		card, err := s.store.Tasks.Apply(r.Context(), id, actorOf(r), action.rule)
		if err != nil {
			refused++
			results[i].Failure = errorMessage(err)
			card, _ = s.store.Tasks.Get(r.Context(), id) // A card that cannot be read is listed by its id.
		}
		results[i].Ref = task.Ref{ID: id, Title: cmp.Or(card.Title, typed), Status: card.Status}
	}
	return renderResult(w, r, actionResult{
		title:    fmt.Sprintf("%s %d of %s", action.done, len(ids)-refused, text.Count(len(ids), "card")),
		content:  templates.CardResults(results),
		keepForm: refused > 0,
	})
}

// explainConflict tells someone who acted on a card that has since changed who changed it, and when.
func (s *server) explainConflict(ctx context.Context, id task.ID, conflict error) error {
	card, err := s.store.Tasks.Details(ctx, id)
	if err != nil {
		return conflict
	}
	message := fmt.Sprintf("nothing was done to %s: it is %s", quotedTitle(card.Card), card.Status.Phrase())
	for _, e := range slices.Backward(card.Events) {
		byPerson := e.RunID == 0 && e.Actor != task.Dispatcher
		if byPerson && e.Kind != string(task.EventCommented) {
			what := strings.ReplaceAll(e.Kind, "_", " ")
			age := max(time.Since(e.CreatedAt), time.Second).Truncate(time.Second)
			message += fmt.Sprintf(" now, and was last %s by %s %s ago", what, e.Actor, text.RoughDuration(age))
			break
		}
	}
	return fault.New(fault.Conflict, "%s", message)
}

// cardMessage confirms an action on a card, as in: Archived “Rebuild the index”.
func cardMessage(done string, card task.Card) string {
	return done + " " + quotedTitle(card) + "."
}

func quotedTitle(card task.Card) string {
	return text.QuoteTitle(card.Title, 60)
}
