package web

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/stream"
	"andon/templates"
)

// subscriptionFormPage describes the page that edits the subscription in the path, or that creates one.
func (s *server) subscriptionFormPage(r *http.Request) formPage {
	name := nameParam(r)
	title := "Edit " + name
	if name == "" {
		title = "New subscription"
	}
	return formPage{
		title:   title,
		section: templates.SubscriptionsSection,
		form: func(form templates.Form) templ.Component {
			configured := slices.Sorted(maps.Keys(s.store.Policy().Receivers))
			receivers := templates.EnsureOption(configured, form.Values.Get("receiver"))
			return templates.SubscriptionForm(form, name, receivers)
		},
	}
}

func (s *server) newSubscriptionPage(w http.ResponseWriter, r *http.Request) error {
	return s.renderForm(w, r, s.subscriptionFormPage(r), formatSubscriptionSettings(stream.DefaultSettings()))
}

func (s *server) createSubscription(w http.ResponseWriter, r *http.Request) error {
	page := s.subscriptionFormPage(r)
	var settings stream.Settings
	if err := readSubscriptionSettings(r.PostForm, &settings); err != nil {
		return s.renderFormError(w, r, page, err)
	}
	start := stream.Start(r.PostForm.Get("start"))
	sub, err := s.store.Subscriptions.Create(r.Context(), actorOf(r), r.PostForm.Get("name"), settings, start)
	if err != nil {
		return s.renderFormError(w, r, page, err)
	}
	if !sub.MayCheckSignature() {
		return s.redirectWithFlash(w, r, templates.SubscriptionURL(sub.Name), "Created "+sub.Name+".")
	}
	return s.renderFormPage(w, r, http.StatusOK, page, templates.SubscriptionCreated(sub.Subscription))
}

func (s *server) editSubscriptionPage(w http.ResponseWriter, r *http.Request) error {
	sub, err := s.store.Subscriptions.Get(r.Context(), nameParam(r))
	if err != nil {
		return err
	}
	if err := sub.CheckNotTrigger("edit"); err != nil {
		return err
	}
	values := withFingerprints(formatSubscriptionSettings(sub.Settings))
	setShownHeaders(values, sub.Settings)
	return s.renderForm(w, r, s.subscriptionFormPage(r), values)
}

func (s *server) editSubscription(w http.ResponseWriter, r *http.Request) error {
	headersChoice := r.PostForm.Get(stream.KeepHeadersField)
	edit := stream.Edit(func(settings *stream.Settings) error {
		values, err := mergeEditedFields(formatSubscriptionSettings(*settings), r.PostForm)
		if err != nil {
			return err
		}
		if headersChoice == templates.RemoveHeaders && strings.TrimSpace(values.Get("headers")) == "" {
			values.Set("headers", noHeaders)
		}
		return readSubscriptionSettings(values, settings)
	}, headersChoice == templates.KeepHeaders)
	decidesHeaders := headersChoice != "" || strings.TrimSpace(r.PostForm.Get("headers")) != ""
	sub, err := s.store.Subscriptions.Apply(r.Context(), nameParam(r), actorOf(r), func(c *stream.Change) error {
		if decidesHeaders && setShownHeaders(r.PostForm, c.Sub.Settings) {
			return headersConflict(c.Sub.Settings)
		}
		return edit(c)
	})
	if err != nil {
		return s.renderFormError(w, r, s.subscriptionFormPage(r), err)
	}
	return s.redirectWithFlash(w, r, templates.SubscriptionURL(sub.Name), "Saved "+sub.Name+".")
}

// headersSalt keeps the fingerprint of the stored headers from giving away a weak secret.
var headersSalt = rand.Text()

// setShownHeaders is [setShown] for the stored headers, which the form never shows, and the address that gets them.
func setShownHeaders(form url.Values, stored stream.Settings) (changed bool) {
	return setShown(form, "stored_headers", fmt.Sprintf("%s %q %q", headersSalt, stored.URL, stored.Headers))
}

func headersConflict(stored stream.Settings) error {
	names := cmp.Or(strings.Join(stored.HeaderNames(), ", "), "none")
	message := fmt.Sprintf("the address or the headers may have changed while you were editing, so nothing was saved. "+
		"The address is %s, and the headers are: %s. Save again to replace them", stored.URL, names)
	return &fault.Error{Code: fault.Conflict, Field: "headers", Message: message}
}

// readSubscriptionSettings parses every setting of the subscription form. A blank number gets its default.
func readSubscriptionSettings(form url.Values, into *stream.Settings) error {
	into.Streams = splitList(form.Get("streams"))
	into.Kinds = splitList(form.Get("kinds"))
	into.UnavailableErrors = parseErrorNames(form.Get("unavailable_errors"), into.UnavailableErrors)
	into.URL = form.Get("url")
	into.Receiver = form.Get("receiver")
	into.ReadyURL = form.Get("ready_url")
	into.ResumeOn = form.Get("resume_on")
	into.OnFailingEvent = stream.OnFailure(form.Get("on_failing_event"))
	into.Format = stream.Format(form.Get("format"))

	defaults := stream.DefaultSettings()
	var err error
	into.Headers, err = parseField(form, "headers", parseHeaders)
	if err != nil {
		return err
	}
	into.BatchSize, err = parseFieldOr(form, "batch_size", input.WholeNumber, defaults.BatchSize)
	if err != nil {
		return err
	}
	into.MaxAttempts, err = parseFieldOr(form, "max_attempts", input.WholeNumber, defaults.MaxAttempts)
	if err != nil {
		return err
	}
	into.BackoffBase, err = parseFieldOr(form, "backoff_base_ms", parseMilliseconds, defaults.BackoffBase)
	if err != nil {
		return err
	}
	into.BackoffCap, err = parseFieldOr(form, "backoff_cap_ms", parseMilliseconds, defaults.BackoffCap)
	if err != nil {
		return err
	}
	into.Timeout, err = parseFieldOr(form, "timeout_ms", parseMilliseconds, defaults.Timeout)
	return err
}

// formatSubscriptionSettings fills in the subscription form. The headers stay blank, because they may hold secrets.
func formatSubscriptionSettings(s stream.Settings) url.Values {
	return url.Values{
		"streams":            {strings.Join(s.Streams, ", ")},
		"kinds":              {strings.Join(s.Kinds, ", ")},
		"url":                {s.URL},
		"receiver":           {s.Receiver},
		"on_failing_event":   {string(s.OnFailingEvent)},
		"format":             {string(s.Format)},
		"ready_url":          {s.ReadyURL},
		"resume_on":          {s.ResumeOn},
		"unavailable_errors": {strings.Join(s.UnavailableErrors, ", ")},
		"headers":            {""},
		"batch_size":         {fmt.Sprint(s.BatchSize)},
		"max_attempts":       {fmt.Sprint(s.MaxAttempts)},
		"timeout_ms":         {fmt.Sprint(s.Timeout.Milliseconds())},
		"backoff_base_ms":    {fmt.Sprint(s.BackoffBase.Milliseconds())},
		"backoff_cap_ms":     {fmt.Sprint(s.BackoffCap.Milliseconds())},
	}
}

func parseMilliseconds(field, value string) (time.Duration, error) {
	ms, err := input.WholeNumber[int64](field, value)
	if err != nil {
		return 0, err
	}
	return stream.Milliseconds(ms), nil
}

// parseErrorNames splits a list only at commas, because a name may have spaces. A name that was stored through the API
// may even have a comma, so the stored list is kept if the field still shows it.
func parseErrorNames(value string, stored []string) []string {
	if value == strings.Join(stored, ", ") {
		return stored
	}
	return slices.DeleteFunc(strings.Split(value, ","), func(name string) bool { return strings.TrimSpace(name) == "" })
}

// noHeaders is the word with which a user removes the stored headers, because a blank field keeps them.
const noHeaders = "none"

// parseHeaders reads one header from each line.
func parseHeaders(_, lines string) (map[string]string, error) {
	headers := map[string]string{}
	if strings.EqualFold(lines, noHeaders) {
		return headers, nil
	}
	isLineBreak := func(r rune) bool { return r == '\r' || r == '\n' }
	for _, line := range strings.FieldsFunc(lines, isLineBreak) {
		name, value, err := stream.ParseHeader(line)
		if err != nil {
			return nil, err
		}
		headers[name] = value
	}
	return headers, nil
}
