package web

import (
	"net/http"
	"strconv"

	"github.com/go-chi/chi/v5"

	"andon/web/api"
)

func (s *server) uploadAttachment(w http.ResponseWriter, r *http.Request) error {
	file, err := api.UploadedFile(r)
	if err != nil {
		return err
	}
	attachment, err := s.store.Attachments.Add(r.Context(), taskIDParam(r), actorOf(r), file)
	if err != nil {
		return err
	}
	return s.confirm(w, r, "Attached "+attachment.Filename+".")
}

func (s *server) downloadAttachment(w http.ResponseWriter, r *http.Request) error {
	// An id that is not a number becomes 0, which no attachment has.
	id, _ := strconv.ParseInt(chi.URLParam(r, "id"), 10, 64)
	attachment, err := s.store.Attachments.Get(r.Context(), id)
	if err != nil {
		return err
	}
	api.ServeAttachment(r.Context(), w, s.store, attachment)
	return nil
}
