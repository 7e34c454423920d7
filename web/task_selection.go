package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
	"andon/templates"
)

// actOnMany serves the bulk bar, and a card that is dropped on a column.
// It tries each card, even if another is refused.
func (s *server) actOnMany(w http.ResponseWriter, r *http.Request) error {
	action, err := readCardAction(r.PostForm.Get("verb"), r.PostForm)
	if err != nil {
		return err
	}
	action.fromBoard = true
	selection, err := readSelection(r.PostForm)
	if err != nil {
		return err
	}
	if len(selection) == 1 {
		return s.actOnOne(w, r, selection[0], action)
	}

	errs, err := s.actOnSelection(r, selection, action)
	if err != nil {
		return err
	}
	results := make([]templates.CardResult, len(selection))
	refused := 0
	for i, seen := range selection {
		card, _ := s.store.Tasks.Get(r.Context(), seen.id) // A card that cannot be read is listed by its id.
		if err := errs[seen.id]; err != nil {
			refused++
			results[i].Failure = errorMessage(err)
		}
		results[i].Ref = task.Ref{ID: seen.id, Title: cmp.Or(card.Title, string(seen.id)), Status: card.Status}
	}
	done := text.Number(len(selection) - refused)
	return renderResult(w, r, actionResult{
		title:    fmt.Sprintf("%s %s of %s", action.done(), done, text.Count(len(selection), "card")),
		content:  templates.CardResults(results),
		keepForm: refused > 0,
	})
}

// readSelection returns the cards that a form names. Each value is an id, followed by "@" and the card's version.
func readSelection(form url.Values) ([]seenCard, error) {
	values := form["card"]
	if len(values) == 0 {
		return nil, fault.New(fault.Invalid, "no card is selected")
	}
	if err := limit.CheckBatch("the selection", len(values)); err != nil {
		return nil, err
	}
	cards := make([]seenCard, len(values))
	for i, value := range values {
		id, version, hasVersion := strings.Cut(value, "@")
		cards[i].id = task.ParseID(id)
		if !hasVersion {
			continue
		}
		var err error
		cards[i].version, err = task.ParseVersion("a card's version", version)
		if err != nil {
			return nil, err
		}
	}
	return cards, nil
}

var errChangedSinceTicked = fault.New(fault.Conflict,
	"it has changed since you ticked it. Look at it, and tick it again")

// actOnSelection returns the error of each card.
func (s *server) actOnSelection(r *http.Request, selection []seenCard, action cardAction) (map[task.ID]error, error) {
	var ids []task.ID
	versions := map[task.ID]task.Version{}
	for _, seen := range selection {
		if _, isRepeat := versions[seen.id]; !isRepeat {
			ids = append(ids, seen.id)
		}
		versions[seen.id] = seen.version
	}
	rule := func(seen task.Version) task.Action {
		return func(c *task.Change) error {
			if seen.IsOutdated(c.Task) {
				return errChangedSinceTicked
			}
			return action.rule(seen)(c)
		}
	}
	inTurn := func(id task.ID, before task.Task) task.Action {
		return task.UnlessEditsComeFirst(task.AmongOthers(before, versions[id], action.MovesTo, rule))
	}

	errs, err := s.store.Tasks.ApplyToSelection(r.Context(), ids, actorOf(r), inTurn)
	for _, id := range ids {
		// Committing a person's edits takes git, for which no other write may wait.
		if errors.Is(errs[id], task.ErrEditsComeFirst) {
			_, errs[id] = s.host.Act(store.WithRequestPart(r.Context(), string(id)), id, actorOf(r), rule(versions[id]))
		}
	}
	return errs, err
}
