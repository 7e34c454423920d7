package web

import (
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/text"
	"andon/templates"
)

// readSeen returns what the page of a form showed of its subscription. A form that does not say is refused.
func readSeen(form url.Values) (stream.Seen, error) {
	return stream.ParseSeen(form.Get(stream.SeenField))
}

// readSubscriptionAction returns the rule that a form asks for, and the words that start its confirmation.
func readSubscriptionAction(verb string, form url.Values) (rule stream.Action, done string, err error) {
	seen, err := readSeen(form)
	if err != nil {
		return nil, "", err
	}
	switch verb {
	case "resume":
		return seen.Resume(form.Has("skip")), "Resumed", nil
	case "pause":
		return seen.Apply(stream.Pause), "Paused", nil
	case "retry-now":
		return seen.Apply(stream.RetryNow), "Ended the wait of", nil
	default:
		return nil, "", fault.New(fault.NotFound, "a subscription has no action %s", text.Quote(verb))
	}
}

func (s *server) actOnSubscription(w http.ResponseWriter, r *http.Request) error {
	rule, done, err := readSubscriptionAction(chi.URLParam(r, "verb"), r.PostForm)
	if err != nil {
		return err
	}
	sub, err := s.store.Subscriptions.Apply(r.Context(), nameParam(r), actorOf(r), rule)
	if err != nil {
		return err
	}
	return s.confirm(w, r, done+" "+sub.Name+".")
}

func (s *server) testSubscription(w http.ResponseWriter, r *http.Request) error {
	name := nameParam(r)
	call, err := s.host.Test(r.Context(), name, actorOf(r))
	if err != nil {
		return err
	}
	return renderResult(w, r, actionResult{
		title:   "Sent a test event to " + name,
		content: templates.TestResult(call),
	})
}

func (s *server) rotateSecret(w http.ResponseWriter, r *http.Request) error {
	seen, err := readSeen(r.PostForm)
	if err != nil {
		return err
	}
	sub, err := s.store.Subscriptions.RotateSecret(r.Context(), nameParam(r), actorOf(r), &seen)
	if err != nil {
		return err
	}
	return renderResult(w, r, actionResult{
		title:   "For one day, calls to " + sub.Name + " are also signed with the old secret",
		content: templates.Secret(sub.Secret),
		keepAs:  templates.SecretName(sub.Name),
	})
}

func (s *server) removeSubscription(w http.ResponseWriter, r *http.Request) error {
	if err := s.removeSeenSubscription(r); err != nil {
		return err
	}
	return s.redirectWithFlash(w, r, "/subscriptions", "Removed "+nameParam(r)+".")
}

func (s *server) removeSeenSubscription(r *http.Request) error {
	seen, err := readSeen(r.PostForm)
	if err != nil {
		return err
	}
	return s.store.Subscriptions.Remove(r.Context(), nameParam(r), actorOf(r), &seen)
}
