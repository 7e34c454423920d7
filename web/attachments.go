package web

import (
	"net/http"
	"strconv"

	"github.com/go-chi/chi/v5"

	"andon/web/api"
)

func (s *site) attach(w http.ResponseWriter, r *http.Request) error {
	file, err := api.UploadedFile(r)
	if err != nil {
		return err
	}
	a, err := s.store.Attachments.Add(r.Context(), taskID(r), actorOf(r), file)
	if err != nil {
		return err
	}
	return s.accepted(w, r, "Attached "+a.Filename+".")
}

func (s *site) download(w http.ResponseWriter, r *http.Request) error {
	id, _ := strconv.ParseInt(chi.URLParam(r, "id"), 10, 64) // no attachment has the id 0
	a, err := s.store.Attachments.Get(r.Context(), id)
	if err == nil {
		api.ServeAttachment(r.Context(), w, s.store, a)
	}
	return err
}
