package web

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"html"
	"net/http"
	"strings"

	"andon/internal/access"
)

// nameStandIn takes the place of the user's name in a shared render. It never leaves the server, so no user's text can
// contain it.
var nameStandIn = rand.Text()

// shareByRole lets everyone with one role share the refreshes of a page, so that a larger team costs no more.
// The page is rendered for nobody in particular, with no name and no cookies, and so cannot hold what is one person's.
// Each person's own name is then written into their copy. It must come before the [refreshThrottle].
func shareByRole(page http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isHTMX(r) {
			page.ServeHTTP(w, r)
			return
		}
		user := access.CallerOf(r.Context())
		anonymous := r.Clone(access.WithCaller(r.Context(), access.Caller{Name: nameStandIn, Role: user.Role}))
		anonymous.Header.Del("Cookie")
		page.ServeHTTP(&namingWriter{ResponseWriter: w, name: user.Name}, anonymous)
	})
}

// namingWriter replaces the [nameStandIn]. It relies on the throttle, which writes a response in one piece.
type namingWriter struct {
	http.ResponseWriter
	name string
}

// WriteHeader makes the ETag depend on the name, so that a tab notices when its browser signs in as someone else.
func (w *namingWriter) WriteHeader(status int) {
	if etag := w.Header().Get("ETag"); etag != "" {
		w.Header().Set("ETag", fmt.Sprintf(`%s-%.8x"`, strings.TrimSuffix(etag, `"`), sha256.Sum256([]byte(w.name))))
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *namingWriter) Write(p []byte) (int, error) {
	_, err := w.ResponseWriter.Write(bytes.ReplaceAll(p, []byte(nameStandIn), []byte(html.EscapeString(w.name))))
	return len(p), err
}
