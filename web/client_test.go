package web

import (
	"encoding/json"
	"html"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// open sends a request such as "GET /runs", and leaves the response's body unread, so that it can be a stream.
// The headers are given as name, value, name, value.
func (f *fixture) open(pattern, body string, headers ...string) *http.Response {
	f.t.Helper()
	method, path, _ := strings.Cut(pattern, " ")
	request := must(http.NewRequestWithContext(f.t.Context(), method, f.server.URL+path, strings.NewReader(body)))(f.t)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	resp := must(f.browser.Do(request))(f.t)
	f.t.Cleanup(func() { resp.Body.Close() })
	return resp
}

// send is like open, but reads the whole response.
func (f *fixture) send(pattern, body string, headers ...string) response {
	f.t.Helper()
	resp := f.open(pattern, body, headers...)
	content := must(io.ReadAll(resp.Body))(f.t)
	wantUniqueIDs(f.t, pattern, string(content))
	return response{t: f.t, status: resp.StatusCode, header: resp.Header, body: string(content)}
}

var idAttribute = regexp.MustCompile(`<\w+[^<>]* id="([^"]+)"`)

// wantUniqueIDs checks every page that a test loads. A live update would rebuild an element that shares its id,
// and a button that has just been rebuilt takes no press.
func wantUniqueIDs(t *testing.T, pattern, page string) {
	t.Helper()
	seen := map[string]bool{}
	for _, match := range idAttribute.FindAllStringSubmatch(page, -1) {
		if seen[match[1]] {
			t.Errorf("%s has two elements with the id %q", pattern, match[1])
		}
		seen[match[1]] = true
	}
}

// api calls an API endpoint as the admin. The pattern leaves out /api/v1.
func (f *fixture) api(pattern, body string, headers ...string) response {
	f.t.Helper()
	return f.apiAs(adminToken, pattern, body, headers...)
}

// apiAs is like api, with another token.
func (f *fixture) apiAs(token, pattern, body string, headers ...string) response {
	f.t.Helper()
	method, path, _ := strings.Cut(pattern, " ")
	return f.send(method+" /api/v1"+path, body, append(bearer(token), headers...)...)
}

// bearer returns the name and the value of the header that sends a token.
func bearer(token string) []string {
	return []string{"Authorization", "Bearer " + token}
}

// response is an HTTP response that has been read, with methods that check it.
type response struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

// want checks the status, and that the body contains each of the parts.
func (r response) want(status int, parts ...string) response {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("the status is %d, want %d: %.2000s", r.status, status, r.body)
	}
	for _, part := range parts {
		if !strings.Contains(r.body, part) {
			r.t.Fatalf("%q is not in: %.4000s", part, r.body)
		}
	}
	return r
}

// wantRows checks which rows of one kind a page lists, and in which order. A row has an id such as "run-3".
func (r response) wantRows(kind string, want ...string) response {
	r.t.Helper()
	r.want(200)
	if got := r.findAll(` id="` + kind + `-([^"]+)"`); !slices.Equal(got, want) {
		r.t.Fatalf("the page has %s %v, want %v", kind, got, want)
	}
	return r
}

// findAll returns the first group of each match of a regular expression, with its HTML escapes decoded.
func (r response) findAll(pattern string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(r.body, -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	return found
}

// findFirst returns the first result of findAll, and fails the test if there is none.
func (r response) findFirst(pattern string) string {
	r.t.Helper()
	found := r.findAll(pattern)
	if len(found) == 0 {
		r.t.Fatalf("%s is not in: %.4000s", pattern, r.body)
	}
	return found[0]
}

// linkURL returns the URL of the link that has the given label, without its fragment.
func (r response) linkURL(label string) string {
	r.t.Helper()
	href := r.findFirst(`href="([^"]*)">` + label + `</a>`)
	address, _, _ := strings.Cut(href, "#")
	return address
}

// decode parses a response's JSON body.
func decode[T any](r response) T {
	r.t.Helper()
	var value T
	if err := json.Unmarshal([]byte(r.body), &value); err != nil {
		r.t.Fatalf("%v in %s", err, r.body)
	}
	return value
}
