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

// Prefix is where the files are served.
const Prefix = "/static/"

// URL returns a file's address, which changes whenever any file does.
func URL(name string) string {
	return Prefix + name + "?v=" + version()
}

var version = sync.OnceValue(func() string {
	sum := sha256.New()
	_ = fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, _ error) error {
		data, _ := files.ReadFile(path) // a folder adds nothing
		_, err := sum.Write(data)
		return err
	})
	return fmt.Sprintf("%.6x", sum.Sum(nil))
})

// Handler serves the files, and lets browsers keep them.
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
