package templates

import (
	"bytes"
	"crypto/sha256"
	"fmt"
)

// volatileParts are the parts of a page that differ each time that it is rendered, each from a start up to an end.
// None of them needs an update: times.js keeps the times current, and presses.js has request ids of its own.
// A user's text cannot imitate a start, because its quotation marks and angle brackets are escaped.
var volatileParts = []struct{ start, end string }{
	{`id="page" data-now="`, `"`},
	{`data-relative>`, `<`},
	{`name="` + RequestIDField + `" value="`, `"`},
}

// Fingerprint returns a hash that two renders of a page share if they show the same state.
func Fingerprint(page []byte) string {
	for _, part := range volatileParts {
		page = cutAll(page, []byte(part.start), []byte(part.end))
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(page))
}

func cutAll(page, start, end []byte) []byte {
	kept := make([]byte, 0, len(page))
	for len(page) > 0 {
		before, rest, _ := bytes.Cut(page, start)
		kept = append(kept, before...)
		_, page, _ = bytes.Cut(rest, end)
	}
	return kept
}
