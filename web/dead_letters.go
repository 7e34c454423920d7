package web

import (
	"net/http"
	"net/url"

	"andon/internal/input"
	"andon/internal/text"
	"andon/store"
)

func (s *server) redriveDeadLetters(w http.ResponseWriter, r *http.Request) error {
	selection, err := readDeadLetterSelection(r.PostForm)
	if err != nil {
		return err
	}
	count, err := s.store.Subscriptions.Redrive(r.Context(), nameParam(r), selection)
	if err != nil {
		return err
	}
	return s.confirm(w, r, "Sending "+text.Count(count, "dead letter")+" once more.")
}

func (s *server) discardDeadLetters(w http.ResponseWriter, r *http.Request) error {
	selection, err := readDeadLetterSelection(r.PostForm)
	if err != nil {
		return err
	}
	count, err := s.store.Subscriptions.Discard(r.Context(), nameParam(r), actorOf(r), selection)
	if err != nil {
		return err
	}
	return s.confirm(w, r, "Discarded "+text.Count(count, "dead letter")+".")
}

// readDeadLetterSelection selects the dead letter that the form names, or all that its page showed if it names none.
func readDeadLetterSelection(form url.Values) (store.DeadLetterSelection, error) {
	seen, err := readSeen(form)
	if err != nil {
		return store.DeadLetterSelection{}, err
	}
	if !form.Has("event_id") {
		return store.DeadLetterSelection{All: true, Seen: &seen}, nil
	}
	id, err := input.WholeNumber[int64]("event_id", form.Get("event_id"))
	if err != nil {
		return store.DeadLetterSelection{}, err
	}
	return store.DeadLetterSelection{EventIDs: []int64{id}, Seen: &seen}, nil
}
