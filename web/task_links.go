package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"andon/internal/task"
	"andon/store"
)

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
	card, err := change(r.Context(), actorOf(r), link)
	if err != nil {
		return err
	}
	return s.confirm(w, r, cardMessage(done, card))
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
