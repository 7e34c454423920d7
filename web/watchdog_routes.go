package web

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/stream"
	"andon/templates"
)

// watchdogFormRoutes registers the form that creates a watchdog.
func (s *server) watchdogFormRoutes(r chi.Router) {
	r.Get("/new-watchdog", s.handle(s.newWatchdogPage))
	r.Post("/new-watchdog", s.handle(s.createWatchdog))
}

func watchdogFormPage() formPage {
	return formPage{title: "New watchdog", section: templates.SubscriptionsSection, form: templates.WatchdogForm}
}

func (s *server) newWatchdogPage(w http.ResponseWriter, r *http.Request) error {
	return s.renderForm(w, r, watchdogFormPage(), url.Values{})
}

func (s *server) createWatchdog(w http.ResponseWriter, r *http.Request) error {
	draft, err := readWatchdog(r.PostForm)
	if err != nil {
		return s.renderFormError(w, r, watchdogFormPage(), err)
	}
	watchdog, err := s.store.Watchdogs.Create(r.Context(), draft)
	if fault.CodeOf(err) == fault.Conflict { // Only a name can be taken.
		err = &fault.Error{Code: fault.Conflict, Field: "name", Message: err.Error()}
	}
	if err != nil {
		return s.renderFormError(w, r, watchdogFormPage(), err)
	}
	return s.redirectWithFlash(w, r, "/watchdogs/"+watchdog.Name, "Created "+watchdog.Name+".")
}

// readWatchdog reads the form. If several fields are wrong, its error is about the first one on the page.
func readWatchdog(form url.Values) (stream.Watchdog, error) {
	within, withinErr := parseField(form, "within", input.Duration)
	watchdog, err := stream.Watchdog{
		Name:   strings.TrimSpace(form.Get("name")),
		Stream: strings.TrimSpace(form.Get("stream")),
		After:  strings.TrimSpace(form.Get("after")),
		Expect: splitList(form.Get("expect")),
		Key:    strings.TrimSpace(form.Get("key")),
		Within: within,
	}.Clean()
	if fault.FieldOf(err) == "within_ms" { // The form calls that field within, and takes a duration.
		return stream.Watchdog{}, cmp.Or(withinErr, fault.Field("within", "within must not be empty"))
	}
	return watchdog, err
}
