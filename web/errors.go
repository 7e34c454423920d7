package web

import (
	"log/slog"
	"net/http"
	"strings"

	"github.com/a-h/templ"

	"andon/internal/fault"
	"andon/internal/text"
	"andon/templates"
)

// handle adapts a handler that returns an error, and shows that error to the user.
func (s *server) handle(handler func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := handler(w, r)
		if err == nil || r.Context().Err() != nil {
			return
		}
		if fault.CodeOf(err) == fault.Internal {
			slog.Error("a page failed", "path", r.URL.Path, "error", err)
		}
		_ = renderError(w, r, err) // There is no other way to tell the user.
	}
}

// renderError shows an error as a whole page, or as a fragment if htmx sent the request.
func renderError(w http.ResponseWriter, r *http.Request, err error) error {
	code := fault.CodeOf(err)
	var view templ.Component
	switch {
	case !isHTMX(r):
		view = templates.ErrorPage(errorTitles[code], errorMessage(err), unsavedText(r), refererPath(r))
	case code == fault.Unauthorized:
		view = templates.SignedOutNotice()
	case fault.FieldOf(err) != "" && r.Method == http.MethodPost:
		// An error about a field goes into the <output> element of the form that was submitted.
		w.Header().Set("HX-Retarget", "find output")
		view = templates.PlainText(errorMessage(err))
	default:
		view = templates.ErrorNotice(errorMessage(err), unsavedText(r))
	}
	return render(w, r, code.HTTPStatus(), view)
}

var errorTitles = map[fault.Code]string{
	fault.Internal:     "Something went wrong",
	fault.Invalid:      "That was refused",
	fault.TooLarge:     "That is too large",
	fault.NotFound:     "Not found",
	fault.Conflict:     "That has changed",
	fault.Unauthorized: "Your sign-in has ended",
	fault.Forbidden:    "That is not allowed",
	fault.Unavailable:  "Try again in a moment",
}

// errorMessage formats an error as a sentence.
func errorMessage(err error) string {
	return text.Capitalize(text.Plain(err.Error())) + "."
}

// freeTextFields are the form fields that hold a person's own writing. The others hold ids, choices and secrets.
var freeTextFields = []string{"title", "body", "reason", "note", "summary"}

// unsavedText returns what the user wrote in a form. An error shows it again, so that it is not lost.
func unsavedText(r *http.Request) string {
	var texts []string
	for _, name := range freeTextFields {
		if value := r.PostForm.Get(name); value != "" {
			texts = append(texts, value)
		}
	}
	return strings.Join(texts, "\n")
}
