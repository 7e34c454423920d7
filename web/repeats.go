package web

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"andon/internal/stream"
	"andon/internal/wire"
	"andon/store"
	"andon/templates"
)

// ignoreRepeats answers a form that is sent again, after a double click or a lost reply, with its first result.
func ignoreRepeats(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(store.WithRequest(r.Context(), submissionKey(r))))
	})
}

// submissionKey returns a hash that a form's submission shares only with its repeats, or "" if it has no id.
// The id comes from presses.js, or with scripts off from the form itself.
//
// The hash includes the values, so a form that was edited before it was sent again is not taken for a repeat.
// It leaves out what the form says of the state that its page showed, which the first submission has changed
// if it arrived.
func submissionKey(r *http.Request) string {
	id := cmp.Or(r.Header.Get(wire.RequestIDHeader), r.PostForm.Get(templates.RequestIDField))
	if id == "" {
		return ""
	}
	values := maps.Clone(r.PostForm)
	values.Del(templates.RequestIDField)
	for _, name := range []string{wire.IfVersion.Name, stream.SeenField, templates.UntilField} {
		values.Del(name)
	}
	submission := fmt.Sprintf("%q %q %q %s", actorOf(r), r.URL.Path, id, values.Encode())
	return fmt.Sprintf("form-%.16x", sha256.Sum256([]byte(submission)))
}

// withRepeatRemark adds to a confirmation that it is an old one, if it is. The card may have stopped again since.
func withRepeatRemark(r *http.Request, message string) string {
	if !store.WasRepeat(r.Context()) {
		return message
	}
	return strings.TrimSuffix(message, ".") + ". Your earlier press did that, and this one did nothing more."
}
