package web

import (
	"fmt"
	"net/http"
	"net/url"

	"andon/internal/input"
	"andon/internal/text"
	"andon/store"
)

func (s *site) redrive(w http.ResponseWriter, r *http.Request) error {
	return s.withLetters(w, r, "Sending %s once more.", func(choice store.DeadLetterSelection) (int, error) {
		return s.store.Subscriptions.Redrive(r.Context(), nameIn(r), choice)
	})
}

func (s *site) discard(w http.ResponseWriter, r *http.Request) error {
	return s.withLetters(w, r, "Discarded %s.", func(choice store.DeadLetterSelection) (int, error) {
		return s.store.Subscriptions.Discard(r.Context(), nameIn(r), actorOf(r), choice)
	})
}

func (s *site) withLetters(w http.ResponseWriter, r *http.Request, done string, act func(store.DeadLetterSelection) (int, error)) error {
	choice, err := lettersIn(r.PostForm)
	if err != nil {
		return err
	}
	n, err := act(choice)
	if err != nil {
		return err
	}
	return s.accepted(w, r, fmt.Sprintf(done, text.Count(n, "dead letter")))
}

// lettersIn reads a choice of one dead letter, or else of all.
func lettersIn(form url.Values) (store.DeadLetterSelection, error) {
	if !form.Has("event_id") {
		return store.DeadLetterSelection{All: true}, nil
	}
	id, err := input.WholeNumber[int64]("event_id", form.Get("event_id"))
	return store.DeadLetterSelection{EventIDs: []int64{id}}, err
}
