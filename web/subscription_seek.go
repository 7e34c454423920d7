package web

import (
	"fmt"
	"net/http"
	"net/url"

	"github.com/a-h/templ"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/stream"
	"andon/templates"
)

// A seek can send thousands of events again, or give them up, so it has a page of its own that counts them first.

func seekFormPage(r *http.Request) formPage {
	return formPage{title: "Move the cursor of " + nameParam(r), section: templates.SubscriptionsSection}
}

func (s *server) seekPage(w http.ResponseWriter, r *http.Request) error {
	if isHTMX(r) { // An update of the page skips its form, so there is no need to count the events again.
		return s.renderFormPage(w, r, http.StatusOK, seekFormPage(r), templ.NopComponent)
	}
	return s.renderSeekForm(w, r, http.StatusOK, "")
}

// renderSeekForm shows what the seek would do now, with the reason why the last press did not do it, if any.
func (s *server) renderSeekForm(w http.ResponseWriter, r *http.Request, status int, problem string) error {
	after, err := input.WholeNumber[int64]("after", r.Form.Get("after"))
	if err != nil {
		return err
	}
	preview, err := s.store.Subscriptions.PreviewSeek(r.Context(), nameParam(r), after)
	if err != nil {
		return err
	}
	form := templates.Form{Action: fmt.Sprint(r.URL.Path, "?after=", after), Problem: problem}
	return s.renderFormPage(w, r, status, seekFormPage(r), templates.SeekForm(form, preview, after))
}

func readSeenSeek(form url.Values) (seen stream.SeenSeek, err error) {
	seen.Seen, err = readSeen(form)
	if err != nil {
		return stream.SeenSeek{}, err
	}
	seen.SeekEffect, err = stream.ParseSeekEffect(form.Get(stream.EffectField))
	return seen, err
}

func (s *server) seekSubscription(w http.ResponseWriter, r *http.Request) error {
	seen, err := readSeenSeek(r.PostForm)
	if err != nil {
		return err
	}
	after, err := input.WholeNumber[int64]("after", r.Form.Get("after"))
	if err != nil {
		return err
	}
	if r.PostForm.Has("pause") {
		_, err := s.store.Subscriptions.Apply(r.Context(), nameParam(r), actorOf(r), seen.Apply(stream.Pause))
		if err != nil {
			return err
		}
		return s.renderSeekForm(w, r, http.StatusOK, "")
	}
	result, err := s.store.Subscriptions.Seek(r.Context(), nameParam(r), actorOf(r), after, &seen)
	if fault.CodeOf(err) == fault.Conflict {
		return s.renderSeekForm(w, r, http.StatusConflict, errorMessage(err))
	}
	if err != nil {
		return err
	}
	message := "Moved the cursor of " + result.Name + ", which will " + result.Effect.Describe(result.IsTrigger) + "."
	return s.redirectWithFlash(w, r, templates.SubscriptionURL(result.Name), message)
}
