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
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
	"andon/templates"
	"andon/web/permit"
)

// cardAction is an action as a form asked for it.
type cardAction struct {
	cardspec.Action
	args cardspec.Args
	// fromBoard is true if the page showed only the start of a long question.
	fromBoard bool
	// landMode is how the page said that the card lands. It is empty if the page did not say.
	landMode task.LandMode
	// inPlan is true if the page showed the card as a step of a plan that waits for approval.
	inPlan bool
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
			args[param.Name] = text.NormalizeNewlines(form.Get(field)) // A browser sends a line break as CRLF.
		}
	}
	inPlan := isOn(form.Get(templates.InPlanField))
	return cardAction{Action: action, args: args, landMode: readLandMode(form), inPlan: inPlan}, nil
}

// done returns the word that starts the action's confirmation.
func (a cardAction) done() string {
	if a.inPlan && a.Verb == task.VerbArchive {
		return "Removed the step"
	}
	return cmp.Or(a.Button.Done, a.Done)
}

// rule returns the rule that applies the action to a card that the page showed at this version.
func (a cardAction) rule(seen task.Version) task.Action {
	answers := a.Verb == task.VerbUnblock || a.Verb == task.VerbPromote
	return func(c *task.Change) error {
		if a.fromBoard && answers && c.Task.Block.NeedsAnswer() && !templates.QuestionFitsOnBoard(c.Task) {
			return fault.New(fault.Invalid, "the board shows only part of the question: open the card to answer it")
		}
		if answers {
			if err := a.checkCostLimit(c); err != nil && !seen.IsOutdated(c.Task) {
				return err
			}
		}
		// From review this would be an approval, and land work that the button did not say it would.
		shouldLand := templates.SkipsLanding(a.Verb, c.Policy.LandModeOf(c.Task))
		if shouldLand && c.Task.Allows(a.Verb) && a.args["no_land"] == "" {
			return fault.New(fault.Invalid,
				"its work should land: open the card to approve it, or to complete it without landing")
		}
		rule := ifLandMode(a.landMode, a.Rule(a.args, seen))
		if a.inPlan {
			rule = task.IfProposed(rule)
		}
		return rule(c)
	}
}

// seenCard is a card as a page showed it.
type seenCard struct {
	id      task.ID
	version task.Version
}

// readVersion returns the version of the card that a form is about.
func readVersion(form url.Values) (task.Version, error) {
	return parseField(form, wire.IfVersion.Name, task.ParseVersion)
}

// actOnTask applies the action in the path, unless the form has a second button that names another.
func (s *server) actOnTask(w http.ResponseWriter, r *http.Request) error {
	action, err := readCardAction(cmp.Or(r.PostForm.Get("verb"), chi.URLParam(r, "verb")), r.PostForm)
	if err != nil {
		return err
	}
	version, err := readVersion(r.PostForm)
	if err != nil {
		return err
	}
	return s.actOnOne(w, r, seenCard{id: taskIDParam(r), version: version}, action)
}

func (s *server) actOnOne(w http.ResponseWriter, r *http.Request, seen seenCard, action cardAction) error {
	card, err := s.applyAction(r, seen, action)
	if fault.CodeOf(err) == fault.Conflict {
		return s.explainIfChanged(r, seen, err)
	}
	if err != nil {
		return err
	}
	return s.confirm(w, r, cardMessage(action.done(), card)+describeEffects(action.args, card))
}

// applyAction applies an action to one card, as far as the user's role allows it.
func (s *server) applyAction(r *http.Request, seen seenCard, action cardAction) (task.Card, error) {
	request := permit.CardAction{Card: seen.id, Seen: seen.version, Action: action.Action, Args: action.args}
	rule, err := request.Rule(r.Context(), s.store, action.rule(seen.version))
	if err != nil {
		return task.Card{}, err
	}
	return s.host.Act(r.Context(), seen.id, actorOf(r), rule)
}

// explainIfChanged keeps the rule's own reason, unless the card has changed since the page showed it.
func (s *server) explainIfChanged(r *http.Request, seen seenCard, conflict error) error {
	card, err := s.store.Tasks.Get(r.Context(), seen.id)
	if err != nil || !seen.version.IsOutdated(card.Task) {
		return conflict
	}
	return s.explainConflict(r.Context(), seen.id, conflict)
}

// explainConflict tells someone who acted on a card that has since changed who changed it, and when.
func (s *server) explainConflict(ctx context.Context, id task.ID, conflict error) error {
	card, err := s.store.Tasks.Details(ctx, id)
	if err != nil {
		return conflict
	}
	message := fmt.Sprintf("nothing was done to %s, as it has changed: it is %s",
		quotedTitle(card.Card), card.Phrase())
	for _, e := range slices.Backward(card.Events) {
		// A worker's comment looks like a person's, but cannot have come after the card stopped running.
		mayBeWorkers := e.Kind == string(task.EventCommented) &&
			(card.Status == task.Running || !e.CreatedAt.After(card.Since))
		if e.RunID == 0 && e.Actor != task.Dispatcher && !mayBeWorkers {
			what := e.Kind
			if strings.Contains(what, "_") {
				what = "changed" // A kind such as changes_requested cannot follow "was".
			}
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
