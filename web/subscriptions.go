package web

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/stream"
	"andon/internal/text"
	"andon/store"
	"andon/templates"
	"andon/web/redact"
)

func nameIn(r *http.Request) string {
	return strings.ToLower(chi.URLParam(r, "name"))
}

func (s *site) subscriptionsPage(w http.ResponseWriter, r *http.Request) error {
	subs, subsErr := s.store.Subscriptions.List(r.Context())
	watchdogs, watchdogsErr := s.store.Watchdogs.List(r.Context())
	if err := cmp.Or(subsErr, watchdogsErr); err != nil {
		return err
	}
	subs = redact.Subscriptions(r.Context(), subs)
	return s.show(w, r, http.StatusOK, func(f templates.Frame) templ.Component { return templates.Subscriptions(f, subs, watchdogs) })
}

func (s *site) subscriptionPage(w http.ResponseWriter, r *http.Request) error {
	var v templates.SubscriptionView
	var lettersAfter, callsBefore int64
	if err := cmp.Or(readField(r.Form, "after", &lettersAfter, input.WholeNumber), readField(r.Form, "before", &callsBefore, input.WholeNumber)); err != nil {
		return err
	}
	var statusErr, lettersErr, callsErr, headErr error
	v.Status, statusErr = s.store.Subscriptions.Get(r.Context(), nameIn(r))
	v.Letters, lettersErr = s.store.Subscriptions.DeadLetters(r.Context(), nameIn(r), lettersAfter, rowsPerPage+1)
	v.Calls, callsErr = s.store.Subscriptions.Calls(r.Context(), nameIn(r), callsBefore, rowsPerPage+1)
	v.Head, headErr = s.store.Events.Head(r.Context())
	if err := cmp.Or(statusErr, lettersErr, callsErr, headErr); err != nil {
		return err
	}
	v.Status = redact.Subscription(r.Context(), v.Status)
	v.Letters = redact.DeadLetters(r.Context(), v.Letters)
	v.Calls = redact.Calls(r.Context(), v.Calls)
	v.Letters, v.MoreLettersURL = firstPage(r, v.Letters, "after", func(l stream.DeadLetter) int64 { return l.Event.ID })
	v.Calls, v.OlderCallsURL = firstPage(r, v.Calls, "before", func(c store.NumberedCall) int64 { return c.N })
	return s.show(w, r, http.StatusOK, func(f templates.Frame) templ.Component { return templates.Subscription(f, v) })
}

// subscriptionAction reads the action that a form asks for, and the words for having done it.
func subscriptionAction(verb string, form url.Values) (action stream.Action, done string, err error) {
	switch verb {
	case "resume":
		return stream.Resume(form.Has("skip")), "Resumed", nil
	case "pause":
		return stream.Pause, "Paused", nil
	case "retry-now":
		return stream.RetryNow, "Ended the wait of", nil
	case "seek":
		after, err := input.WholeNumber[int64]("after", form.Get("after"))
		return stream.Seek(after), "Moved the cursor of", err
	default:
		return nil, "", fault.New(fault.NotFound, "a subscription has no action %s", text.Quote(verb))
	}
}

func (s *site) steerSubscription(w http.ResponseWriter, r *http.Request) error {
	action, done, err := subscriptionAction(chi.URLParam(r, "verb"), r.PostForm)
	if err != nil {
		return err
	}
	sub, err := s.store.Subscriptions.Apply(r.Context(), nameIn(r), actorOf(r), action)
	if err != nil {
		return err
	}
	return s.accepted(w, r, done+" "+sub.Name+".")
}

func (s *site) testSubscription(w http.ResponseWriter, r *http.Request) error {
	call, err := s.host.Test(r.Context(), nameIn(r), actorOf(r))
	if err != nil {
		return err
	}
	return report(w, r, "Sent a made-up event to "+nameIn(r), templates.TestResult(call), true)
}

func (s *site) rotateSecret(w http.ResponseWriter, r *http.Request) error {
	sub, err := s.store.Subscriptions.RotateSecret(r.Context(), nameIn(r), actorOf(r))
	if err != nil {
		return err
	}
	return report(w, r, "The old secret signs too for a day", templates.Secret(sub.Secret), true)
}

func (s *site) removeSubscription(w http.ResponseWriter, r *http.Request) error {
	if err := s.store.Subscriptions.Remove(r.Context(), nameIn(r), actorOf(r)); err != nil {
		return err
	}
	return s.goTo(w, r, "/subscriptions", "Removed "+nameIn(r)+".")
}
