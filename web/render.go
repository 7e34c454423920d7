package web

import (
	"bytes"
	"net/http"

	"github.com/a-h/templ"

	"andon/templates"
)

// render writes a page or a fragment. It renders into a buffer first, so that an error can still get its own status.
func render(w http.ResponseWriter, r *http.Request, status int, c templ.Component) error {
	var page bytes.Buffer
	if err := c.Render(r.Context(), &page); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if isHTMX(r) && r.Method == http.MethodGet {
		w.Header().Set("ETag", `W/"`+templates.Fingerprint(page.Bytes())+`"`)
	}
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // A write fails only if the browser has disconnected.
	return nil
}

// pageFrame loads what every page shows around its own content. It uses up the flash message, so a handler calls it
// last, just before it renders.
func (s *server) pageFrame(w http.ResponseWriter, r *http.Request) (templates.Frame, error) {
	overview, err := s.store.Overview(r.Context())
	if err != nil {
		return templates.Frame{}, err
	}
	frame := templates.Frame{
		URL:      r.URL.RequestURI(),
		Overview: overview,
		Capacity: s.store.Policy().MaxInProgress,
		Policy:   s.store.Policy(),
		Outages:  s.outages(),
	}
	if !isHTMX(r) {
		frame.Flash = s.takeFlash(w, r)
	}
	return frame, nil
}

// confirm tells the user that an action has succeeded, and leaves them on the page that they were on.
func (s *server) confirm(w http.ResponseWriter, r *http.Request, message string) error {
	if !isHTMX(r) {
		return s.redirectWithFlash(w, r, refererPath(r), message)
	}
	// In the browser, "accepted" resets the form, and "changed-state" refreshes the page.
	w.Header().Set("HX-Trigger", "accepted, changed-state")
	return render(w, r, http.StatusOK, templates.SuccessNotice(withRepeatRemark(r, message)))
}

// confirmQuietly is like [server.confirm], for an action whose result shows where the user is looking.
// Only a screen reader gets the message, because a notice would cover the next lines that they want to read.
func (s *server) confirmQuietly(w http.ResponseWriter, r *http.Request, message string) error {
	if !isHTMX(r) {
		return s.confirm(w, r, message)
	}
	w.Header().Set("HX-Trigger", "accepted, changed-state")
	return render(w, r, http.StatusOK, templates.SpokenNotice(message))
}

// redirectWithFlash sends the user to another page, which shows the message once.
func (s *server) redirectWithFlash(w http.ResponseWriter, r *http.Request, path, message string) error {
	return s.redirect(w, r, path, templates.Flash{Message: message})
}

func (s *server) redirect(w http.ResponseWriter, r *http.Request, path string, flash templates.Flash) error {
	flash.Message = withRepeatRemark(r, flash.Message)
	if err := s.setFlash(w, r, flash); err != nil {
		return err
	}
	if isHTMX(r) {
		w.Header().Set("HX-Redirect", path)
	} else {
		http.Redirect(w, r, path, http.StatusSeeOther)
	}
	return nil
}

// actionResult is the result of an action that must stay on the screen until the user has read it.
type actionResult struct {
	title   string
	content templ.Component
	// keepForm leaves the form filled in, so that the user can try again.
	keepForm bool
	// keepAs names a result that cannot be shown again. It stays on the screen until the user dismisses it,
	// or until a later result with that name outdates it.
	keepAs string
}

func renderResult(w http.ResponseWriter, r *http.Request, result actionResult) error {
	result.title = withRepeatRemark(r, result.title)
	if !isHTMX(r) {
		return render(w, r, http.StatusOK, templates.ResultPage(result.title, result.content, refererPath(r)))
	}
	if !result.keepForm {
		w.Header().Set("HX-Trigger", "accepted")
	}
	if result.keepAs != "" {
		return render(w, r, http.StatusOK, templates.KeptNotice(result.keepAs, result.title, result.content))
	}
	return render(w, r, http.StatusOK, templates.ResultNotice(result.title, result.content))
}
