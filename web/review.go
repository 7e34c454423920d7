package web

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"andon/internal/access"
	"andon/internal/cardspec"
	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/store"
	"andon/templates"
	"andon/web/permit"
)

// decideReview approves a card or sends it back. On the card's own page it then leads on to the next review.
func (s *server) decideReview(w http.ResponseWriter, r *http.Request) error {
	before, err := s.store.Tasks.Get(r.Context(), taskIDParam(r))
	if err != nil {
		return err
	}
	card, done, err := s.applyDecision(r, before.ID)
	if err != nil {
		return err
	}
	if before.Steps.Proposed {
		done += " the plan of"
	}
	message := cardMessage(done, card)
	if card.Stage == task.StageLand && !card.Finished() {
		message += " It is queued to land."
	}
	page, _, _ := strings.Cut(refererPath(r), "?")
	if page != templates.TaskURL(card.ID) || (before.Status != task.Review && !store.WasRepeat(r.Context())) {
		return s.confirm(w, r, message)
	}
	queue, err := s.store.Tasks.ReviewQueue(r.Context(), before.Task)
	if err != nil {
		return err
	}
	if queue.Next == "" {
		return s.confirm(w, r, message+" No other card waits for review.")
	}
	return s.redirectWithFlash(w, r, templates.TaskURL(queue.Next), message+" This is the next review.")
}

// applyDecision also returns the word that starts the decision's confirmation.
func (s *server) applyDecision(r *http.Request, id task.ID) (card task.Card, done string, err error) {
	form := r.PostForm
	version, err := readVersion(form)
	if err != nil {
		return card, "", err
	}
	switch verb := task.Verb(form.Get("verb")); verb {
	case task.VerbApprove, task.VerbLand:
		done = "Approved"
		card, err = s.approve(r, seenCard{id: id, version: version}, verb == task.VerbLand)
	default:
		done = "Sent back"
		card, err = s.sendBack(r, seenCard{id: id, version: version})
	}
	if fault.CodeOf(err) == fault.Conflict {
		err = s.explainIfChanged(r, seenCard{id: id, version: version}, err)
	}
	return card, done, err
}

func (s *server) approve(r *http.Request, seen seenCard, land bool) (task.Card, error) {
	action, err := cardspec.FindAction(string(task.VerbApprove))
	if err != nil {
		return task.Card{}, err
	}
	args := cardspec.Args{"reason": r.PostForm.Get("reason"), "land": strconv.FormatBool(land)}
	return s.applyAction(r, seen, cardAction{Action: action, args: args, landMode: readLandMode(r.PostForm)})
}

// sendBack requests changes, with the user's drafts as its comments.
func (s *server) sendBack(r *http.Request, seen seenCard) (task.Card, error) {
	action, err := cardspec.FindAction(string(task.VerbRequestChanges))
	if err != nil {
		return task.Card{}, err
	}
	// The drafts are read in the transaction that applies the rule.
	var drafts store.DraftList
	send := task.IfVersion(seen.version, func(c *task.Change) error { return requestChanges(r.PostForm, drafts)(c) })
	rule, err := permit.CardAction{Card: seen.id, Seen: seen.version, Action: action}.Rule(r.Context(), s.store, send)
	if err != nil {
		return task.Card{}, err
	}
	return s.store.Drafts.Send(r.Context(), seen.id, actorOf(r), func(stored store.DraftList) task.Action {
		drafts = stored
		return rule
	})
}

// requestChanges sends exactly the drafts that the page showed.
func requestChanges(form url.Values, drafts store.DraftList) task.Action {
	return func(c *task.Change) error {
		if drafts.Seen() != form.Get(stream.SeenField) {
			return fault.New(fault.Conflict,
				"nothing was done, as your comments have changed since the page showed them: look, and press again")
		}
		var comments []task.LineComment
		for _, draft := range drafts {
			comments = append(comments, draft.LineComment)
		}
		fresh := isOn(form.Get(cardspec.FreshParam.Name))
		return task.StartingOver(fresh, task.RequestChanges(form.Get("reason"), comments...))(c)
	}
}

func readLandMode(form url.Values) task.LandMode {
	return task.LandMode(form.Get(templates.LandModeField))
}

// ifLandMode refuses an action if the card no longer lands as its page said, unless the page did not say.
func ifLandMode(shown task.LandMode, action task.Action) task.Action {
	return func(c *task.Change) error {
		if mode := c.Policy.LandModeOf(c.Task); shown != "" && mode != shown {
			return fault.New(fault.Invalid,
				"nothing was done, as the card now has land: %s, unlike on the page: look, and press again", mode)
		}
		return action(c)
	}
}

// resolveConflicts keeps the chosen side of each file that a card has stopped on.
func (s *server) resolveConflicts(w http.ResponseWriter, r *http.Request) error {
	version, err := readVersion(r.PostForm)
	if err != nil {
		return err
	}
	resolve := func(c *task.Change) error {
		choices := map[string]task.Side{}
		for i, conflict := range c.Task.Conflicts {
			if side := r.PostForm.Get(templates.KeepField(i)); side != "" {
				choices[conflict.Path] = task.Side(side)
			}
		}
		if len(choices) == 0 && c.Task.AwaitsResolution() {
			return task.Promote("The conflicts are left to the worker.")(c)
		}
		return task.Resolve(choices)(c)
	}
	seen := seenCard{id: taskIDParam(r), version: version}
	card, err := s.store.Tasks.Apply(r.Context(), seen.id, actorOf(r), task.IfVersion(version, resolve))
	if fault.CodeOf(err) == fault.Conflict {
		return s.explainIfChanged(r, seen, err)
	}
	if err != nil {
		return err
	}
	return s.confirm(w, r, cardMessage("Resolved and queued", card))
}

// mayRequestChanges reports whether the card's page lets the user send it back. Outside a review, that is in its menu.
func mayRequestChanges(r *http.Request, card task.Task) bool {
	if card.Status == task.Review {
		return access.May(r.Context(), access.Respond)
	}
	return card.Allows(task.VerbRequestChanges) && access.May(r.Context(), access.Operate)
}
