package web

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/text"
	"andon/templates"
)

// Every form works with scripts off, so each answer has two shapes: one for htmx, and a whole page.
func fromHTMX(r *http.Request) bool {
	return r.Header.Get("HX-Request") == "true"
}

func render(w http.ResponseWriter, r *http.Request, status int, c templ.Component) error {
	var page bytes.Buffer
	if err := c.Render(r.Context(), &page); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // the browser has gone
	return nil
}

// show renders a page inside its frame.
func (s *site) show(w http.ResponseWriter, r *http.Request, status int, page func(templates.Frame) templ.Component) error {
	tally, err := s.store.Overview(r.Context())
	if err != nil {
		return err
	}
	frame := templates.Frame{URL: r.URL.RequestURI(), Overview: tally, Capacity: s.store.Policy().MaxInProgress}
	frame.Outages = health.Outages(s.store.WriteError(), s.host.DispatcherStatus())
	if !fromHTMX(r) {
		frame.Flash = s.takeFlash(w, r)
	}
	return render(w, r, status, page(frame))
}

// accepted answers an action that has happened, and stays on the page.
func (s *site) accepted(w http.ResponseWriter, r *http.Request, message string) error {
	if !fromHTMX(r) {
		return s.goTo(w, r, cameFrom(r), message)
	}
	w.Header().Set("HX-Trigger", "accepted, changed-state")
	return render(w, r, http.StatusOK, templates.GoodNews(message))
}

// goTo answers an action that has happened with another page.
func (s *site) goTo(w http.ResponseWriter, r *http.Request, path, message string) error {
	if err := s.setFlash(w, r, message); err != nil {
		return err
	}
	if fromHTMX(r) {
		w.Header().Set("HX-Redirect", path)
	} else {
		http.Redirect(w, r, path, http.StatusSeeOther)
	}
	return nil
}

// report answers an action whose result must stay until it has been read. Unless all went well, its form stays as it is.
func report(w http.ResponseWriter, r *http.Request, title string, result templ.Component, allWell bool) error {
	if fromHTMX(r) {
		if allWell {
			w.Header().Set("HX-Trigger", "accepted")
		}
		return render(w, r, http.StatusOK, templates.Result(title, result))
	}
	return render(w, r, http.StatusOK, templates.ResultPage(title, result, cameFrom(r)))
}

// handle turns a handler's error into an answer.
func (s *site) handle(handler func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := handler(w, r)
		if err == nil || r.Context().Err() != nil {
			return
		}
		code := fault.CodeOf(err)
		if code == fault.Internal {
			slog.Error("a page failed", "path", r.URL.Path, "error", err)
		}
		_ = render(w, r, code.Status(), refusal(w, r, err))
	}
}

func refusal(w http.ResponseWriter, r *http.Request, err error) templ.Component {
	code := fault.CodeOf(err)
	switch {
	case !fromHTMX(r):
		return templates.Refusal(refusalTitles[code], explain(err), typedIn(r), cameFrom(r))
	case code == fault.Unauthorized:
		return templates.SignedOut()
	case fault.FieldOf(err) != "" && r.Method == http.MethodPost:
		w.Header().Set("HX-Retarget", "find output")
		return templates.Words(explain(err))
	default:
		return templates.BadNews(explain(err), typedIn(r))
	}
}

var refusalTitles = map[fault.Code]string{
	fault.Internal:     "Something went wrong",
	fault.Invalid:      "That was refused",
	fault.TooLarge:     "That is too large",
	fault.NotFound:     "Not found",
	fault.Conflict:     "That has changed",
	fault.Unauthorized: "Your sign-in has ended",
	fault.Forbidden:    "That is not allowed",
	fault.Unavailable:  "Try again in a moment",
}

func explain(err error) string {
	return text.Sentence(text.Plain(err.Error())) + "."
}

// These fields hold what a person has written. The others hold ids, choices and secrets.
var writtenFields = []string{"title", "body", "reason", "note", "summary"}

func typedIn(r *http.Request) string {
	var typed []string
	for _, name := range writtenFields {
		if value := r.PostForm.Get(name); value != "" {
			typed = append(typed, value)
		}
	}
	return strings.Join(typed, "\n")
}

func cameFrom(r *http.Request) string {
	return localPath(r.Referer())
}

// localPath keeps only what cannot lead to another site.
func localPath(address string) string {
	u, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(u.Path, "/") || strings.HasPrefix(u.Path, "//") {
		return "/"
	}
	return u.RequestURI()
}
