// Package static holds the files that the pages load. htmx 4.0.2 is vendored, with its licence.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
)

//go:embed *.css *.js *.svg htmx
var files embed.FS

// Prefix is the URL path under which the files are served.
const Prefix = "/static/"

// Stylesheets lists the stylesheets in the order in which a page loads them. The first has what all pages share.
var Stylesheets = []string{
	"andon.css", "header.css", "board.css", "attention.css", "card.css", "review.css", "steps.css", "runs.css",
	"subscriptions.css", "events.css", "profiles.css", "settings.css", "access.css",
}

// Modules lists the scripts that a page loads as modules, in their order.
var Modules = []string{
	"notices.js", "live.js", "changes.js", "times.js", "leaving.js", "in-place.js", "keys.js", "notes.js", "board.js",
	"columns.js", "attention.js", "review.js", "steps.js", "events.js",
}

// URL returns a file's address. It changes whenever any file does, so a browser never uses a stale copy.
func URL(name string) string {
	return Prefix + name + "?v=" + version()
}

// version returns a short hash of all the files.
var version = sync.OnceValue(func() string {
	sum := sha256.New()
	// Reading an embedded file cannot fail.
	_ = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			data, _ := files.ReadFile(path)
			sum.Write(data)
		}
		return nil
	})
	return fmt.Sprintf("%.6x", sum.Sum(nil))
})

// Handler serves the files, and lets browsers cache them for a year. It does not list directories.
func Handler() http.Handler {
	server := http.StripPrefix(Prefix, http.FileServerFS(files))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/") {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		server.ServeHTTP(w, r)
	})
}
