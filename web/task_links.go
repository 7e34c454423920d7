package web

import (
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"andon/internal/limit"
	"andon/internal/task"
	"andon/store"
	"andon/templates"
	"andon/web/permit"
)

// maxLinkChoices is how many cards the picker lists.
const maxLinkChoices = 15

// linkPickerPage finds a parent or a child for a card, by its title or its id.
func (s *server) linkPickerPage(w http.ResponseWriter, r *http.Request) error {
	view := templates.LinkPickerView{
		List:   templates.CardList(chi.URLParam(r, "list")),
		Search: strings.TrimSpace(r.Form.Get("search")),
	}
	if err := limit.CheckLine("search", view.Search); err != nil {
		return err
	}
	card, err := s.store.Tasks.Get(r.Context(), taskIDParam(r))
	if err != nil {
		return err
	}
	view.Card = card.AsRef()
	view.LinkChoices, err = s.store.Tasks.LinkChoices(r.Context(), store.LinkSearch{
		Card:      card.ID,
		ForParent: view.List == templates.ParentList,
		Words:     view.Search,
		Limit:     maxLinkChoices,
	})
	if err != nil {
		return err
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.LinkPicker(frame, view))
}

// linkOrUnlink changes the link between the card in the path and the parent or child that the form names.
func (s *server) linkOrUnlink(w http.ResponseWriter, r *http.Request) error {
	change := s.store.Tasks.Link
	done := "Linked"
	if chi.URLParam(r, "verb") == "unlink" {
		change = s.store.Tasks.Unlink
		done = "Unlinked"
	}
	link, err := readLink(r)
	if err != nil {
		return err
	}
	// Only an operator reaches the route that links.
	if err := permit.Unlink(r.Context(), s.store, link.Parent); err != nil {
		return err
	}
	card, err := change(r.Context(), actorOf(r), link)
	if err != nil {
		return err
	}
	if r.PostForm.Has(templates.FromPickerField) {
		return s.confirmPick(w, r, link, card)
	}
	return s.confirm(w, r, cardMessage(done, card))
}

// confirmPick leads back from the picker to the card that it was opened for.
func (s *server) confirmPick(w http.ResponseWriter, r *http.Request, link store.Link, child task.Card) error {
	parent, err := s.store.Tasks.Get(r.Context(), link.Parent)
	if err != nil {
		return err
	}
	message := "Linked " + quotedTitle(child) + " to its parent " + quotedTitle(parent) + "."
	return s.redirectWithFlash(w, r, templates.TaskURL(taskIDParam(r)), message)
}

func readLink(r *http.Request) (store.Link, error) {
	seen, err := readVersion(r.PostForm)
	if err != nil {
		return store.Link{}, err
	}
	if r.PostForm.Has("child_id") {
		return store.Link{Parent: taskIDParam(r), Child: task.ParseID(r.PostForm.Get("child_id")), Seen: seen}, nil
	}
	return store.Link{Parent: task.ParseID(r.PostForm.Get("parent_id")), Child: taskIDParam(r), Seen: seen}, nil
}
