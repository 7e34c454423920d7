package web

import (
	"context"
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"andon/internal/fault"
	"andon/internal/text"
	"andon/store"
	"andon/templates"
	"andon/web/api"
)

// A removal cannot be undone, so it has a page of its own that shows what will go. Unlike a dialog,
// that also works with scripts off, and has room to say afterwards where copies remain.

// readTarget returns the card in the path, or the comment or attachment of it that the path goes on to name.
func readTarget(r *http.Request) (store.Target, error) {
	target := store.Target{Card: taskIDParam(r)}
	list := chi.URLParam(r, "list")
	if list == "" {
		return target, nil
	}
	number := chi.URLParam(r, "number")
	id, err := strconv.ParseInt(number, 10, 64)
	if err != nil || id < 1 {
		return store.Target{}, fault.New(fault.NotFound, "none of the %s has the id %s", list, text.Quote(number))
	}
	if list == "comments" {
		target.Comment = id
	} else {
		target.Attachment = id
	}
	return target, nil
}

func removalFormPage(target store.Target) formPage {
	return formPage{title: "Remove " + target.String(), section: templates.BoardSection}
}

func (s *server) removalPage(w http.ResponseWriter, r *http.Request) error {
	target, err := readTarget(r)
	if err != nil {
		return err
	}
	// An update of the page skips its form, and must not fail once that form has removed the target.
	content := templ.Component(templ.NopComponent)
	if !isHTMX(r) {
		content, err = s.removalForm(r.Context(), templates.Form{Action: r.URL.Path}, target)
		if err != nil {
			return err
		}
	}
	return s.renderFormPage(w, r, http.StatusOK, removalFormPage(target), content)
}

func (s *server) removalForm(ctx context.Context, f templates.Form, target store.Target) (templ.Component, error) {
	card, err := s.store.Tasks.Get(ctx, target.Card)
	if err != nil {
		return nil, err
	}
	missing := fault.New(fault.NotFound, "there is no %s", target)
	switch {
	case target.Comment != 0:
		comments, err := s.store.Tasks.Comments(ctx, card.ID, target.Comment-1, 1)
		if err != nil {
			return nil, err
		}
		if len(comments) == 0 || comments[0].ID != target.Comment {
			return nil, missing
		}
		return templates.RemoveComment(f, card.Task, comments[0]), nil
	case target.Attachment != 0:
		attachment, err := s.store.Attachments.Get(ctx, target.Attachment)
		if err != nil {
			return nil, err
		}
		if attachment.TaskID != card.ID {
			return nil, missing
		}
		return templates.RemoveAttachment(f, card.Task, attachment), nil
	default:
		return templates.RemoveCard(f, card.Task), nil
	}
}

func (s *server) remove(w http.ResponseWriter, r *http.Request) error {
	target, err := readTarget(r)
	if err != nil {
		return err
	}
	target.Seen, err = readVersion(r.PostForm)
	if err != nil {
		return err
	}
	removal, err := api.RemoveOne(r.Context(), s.host, target)
	if err != nil {
		return err
	}
	return s.renderFormPage(w, r, http.StatusOK, removalFormPage(target), templates.Removed(target, removal))
}
