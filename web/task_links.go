package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"andon/internal/task"
)

// linkOrUnlink changes the link between the card in the path and the parent or child that the form names.
func (s *server) linkOrUnlink(w http.ResponseWriter, r *http.Request) error {
	change := s.store.Tasks.Link
	done := "Linked"
	if chi.URLParam(r, "verb") == "unlink" {
		change = s.store.Tasks.Unlink
		done = "Unlinked"
	}
	parent, child := readLink(r)
	card, err := change(r.Context(), actorOf(r), parent, child)
	if err != nil {
		return err
	}
	return s.confirm(w, r, cardMessage(done, card))
}

func readLink(r *http.Request) (parent, child task.ID) {
	if r.PostForm.Has("child_id") {
		return taskIDParam(r), task.ParseID(r.PostForm.Get("child_id"))
	}
	return task.ParseID(r.PostForm.Get("parent_id")), taskIDParam(r)
}
