package web

import (
	"net/http"

	"github.com/klauspost/compress/gzhttp"
)

// compressedTypes leaves out event streams, which must not be buffered, and downloads, which can be resumed.
var compressedTypes = []string{"text/html", "text/css", "text/javascript", "application/json"}

// newCompressor returns a middleware that compresses responses with gzip, for the clients that accept it.
func newCompressor() (func(http.Handler) http.Handler, error) {
	compress, err := gzhttp.NewWrapper(gzhttp.ContentTypes(compressedTypes), gzhttp.EnableZstd(false))
	return func(next http.Handler) http.Handler { return compress(next) }, err
}

// skipUnchanged answers a refresh with 304 and no body if the page has the ETag that the browser already shows.
// The page is still rendered, because only that tells whether it has changed.
func skipUnchanged(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if shown := r.Header.Get("If-None-Match"); shown != "" && isHTMX(r) {
			w = &conditionalWriter{ResponseWriter: w, shown: shown}
		}
		next.ServeHTTP(w, r)
	})
}

type conditionalWriter struct {
	http.ResponseWriter
	shown     string
	unchanged bool
}

func (w *conditionalWriter) WriteHeader(status int) {
	w.unchanged = status == http.StatusOK && w.Header().Get("ETag") == w.shown
	if w.unchanged {
		status = http.StatusNotModified
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *conditionalWriter) Write(p []byte) (int, error) {
	if w.unchanged {
		return len(p), nil
	}
	return w.ResponseWriter.Write(p)
}
