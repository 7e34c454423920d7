package web

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"andon/internal/input"
	"andon/internal/stream"
	"andon/templates"
)

func (s *site) subscriptionForm(r *http.Request) formPage {
	page := formPage{title: "Edit " + nameIn(r), section: templates.SubscriptionsSection}
	if nameIn(r) == "" {
		page.title = "New subscription"
	}
	page.form = func(form templates.Form) templ.Component {
		receivers := including(slices.Sorted(maps.Keys(s.store.Policy().Receivers)), form.Values.Get("receiver"))
		return templates.SubscriptionForm(form, nameIn(r), receivers)
	}
	return page
}

func (s *site) newSubscriptionPage(w http.ResponseWriter, r *http.Request) error {
	return s.showForm(w, r, s.subscriptionForm(r), writeDelivery(stream.DefaultSettings()))
}

func (s *site) createSubscription(w http.ResponseWriter, r *http.Request) error {
	page := s.subscriptionForm(r)
	var settings stream.Settings
	if err := readDelivery(r.PostForm, &settings); err != nil {
		return s.refuseForm(w, r, page, err)
	}
	sub, err := s.store.Subscriptions.Create(r.Context(), actorOf(r), r.PostForm.Get("name"), settings, stream.Start(r.PostForm.Get("start")))
	switch {
	case err != nil:
		return s.refuseForm(w, r, page, err)
	case sub.URL == "": // a command's calls are not signed
		return s.goTo(w, r, templates.SubscriptionURL(sub.Name), "Created "+sub.Name+".")
	default:
		return s.showInForm(w, r, http.StatusOK, page, templates.Subscribed(sub.Subscription))
	}
}

func (s *site) editSubscriptionPage(w http.ResponseWriter, r *http.Request) error {
	sub, err := s.store.Subscriptions.Get(r.Context(), nameIn(r))
	if err != nil {
		return err
	}
	return s.showForm(w, r, s.subscriptionForm(r), forEditing(writeDelivery(sub.Settings)))
}

func (s *site) editSubscription(w http.ResponseWriter, r *http.Request) error {
	sub, err := s.store.Subscriptions.Apply(r.Context(), nameIn(r), actorOf(r), stream.Edit(func(settings *stream.Settings) error {
		return readDelivery(withEdits(writeDelivery(*settings), r.PostForm), settings)
	}))
	if err != nil {
		return s.refuseForm(w, r, s.subscriptionForm(r), err)
	}
	return s.goTo(w, r, templates.SubscriptionURL(sub.Name), "Saved "+sub.Name+".")
}

func readDelivery(form url.Values, s *stream.Settings) error {
	defaults := stream.DefaultSettings()
	s.Streams, s.Kinds, s.UnavailableErrors = listIn(form.Get("streams")), listIn(form.Get("kinds")), listIn(form.Get("unavailable_errors"))
	s.URL, s.Receiver, s.ReadyURL, s.ResumeOn = form.Get("url"), form.Get("receiver"), form.Get("ready_url"), form.Get("resume_on")
	s.OnFailingEvent, s.Format = stream.OnFailure(form.Get("on_failing_event")), stream.Format(form.Get("format"))
	return cmp.Or(
		readField(form, "headers", &s.Headers, headerLines),
		readFieldOr(form, "batch_size", &s.BatchSize, defaults.BatchSize, input.WholeNumber),
		readFieldOr(form, "max_attempts", &s.MaxAttempts, defaults.MaxAttempts, input.WholeNumber),
		readFieldOr(form, "backoff_base_ms", &s.BackoffBase, defaults.BackoffBase, milliseconds),
		readFieldOr(form, "backoff_cap_ms", &s.BackoffCap, defaults.BackoffCap, milliseconds),
		readFieldOr(form, "timeout_ms", &s.Timeout, defaults.Timeout, milliseconds),
	)
}

// writeDelivery leaves the headers blank, as they are never shown again.
func writeDelivery(s stream.Settings) url.Values {
	return url.Values{
		"streams": {strings.Join(s.Streams, ", ")}, "kinds": {strings.Join(s.Kinds, ", ")}, "url": {s.URL}, "receiver": {s.Receiver},
		"on_failing_event": {string(s.OnFailingEvent)}, "format": {string(s.Format)}, "ready_url": {s.ReadyURL}, "resume_on": {s.ResumeOn},
		"unavailable_errors": {strings.Join(s.UnavailableErrors, ", ")}, "headers": {""},
		"batch_size": {fmt.Sprint(s.BatchSize)}, "max_attempts": {fmt.Sprint(s.MaxAttempts)}, "timeout_ms": {fmt.Sprint(s.Timeout.Milliseconds())},
		"backoff_base_ms": {fmt.Sprint(s.BackoffBase.Milliseconds())}, "backoff_cap_ms": {fmt.Sprint(s.BackoffCap.Milliseconds())},
	}
}

func milliseconds(field, value string) (time.Duration, error) {
	n, err := input.WholeNumber[int64](field, value)
	return stream.Milliseconds(n), err
}

func headerLines(_, lines string) (map[string]string, error) {
	headers := map[string]string{}
	if strings.EqualFold(lines, "none") {
		return headers, nil
	}
	for _, line := range strings.FieldsFunc(lines, func(r rune) bool { return r == '\r' || r == '\n' }) {
		name, value, err := stream.ParseHeader(line)
		if err != nil {
			return nil, err
		}
		headers[name] = value
	}
	return headers, nil
}
