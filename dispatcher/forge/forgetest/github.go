// Package forgetest has a stand-in for GitHub on loopback. It follows GitHub's documentation where that differs from
// Gitea, which the end-to-end tests run for real.
package forgetest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"andon/internal/task"
)

// Token is the only token that the server accepts.
const Token = "made-up-forge-token-4711"

// Pull is a pull request on the server. Its number is its position, counted from 1.
type Pull struct {
	Head  string `json:"head"`
	Base  string `json:"base"`
	Title string `json:"title"`
	Body  string `json:"body"`

	FromFork    bool   `json:"-"`
	Closed      bool   `json:"-"`
	MergeCommit string `json:"-"`
}

// GitHub serves the API of the repository acme/shop.
type GitHub struct {
	*httptest.Server
	// Mux can be given further routes.
	Mux *http.ServeMux

	mu        sync.Mutex
	pulls     []Pull
	intercept http.HandlerFunc
	// requests counts all calls of the API, and charged those that count towards the hourly limit.
	requests, charged int
}

// NewGitHub starts a server that lasts as long as the test.
func NewGitHub(t *testing.T) *GitHub {
	g := &GitHub{Mux: http.NewServeMux()}
	g.route("GET /repos/acme/shop", func(*http.Request, http.Header) (int, any) {
		return http.StatusOK, object{"owner": object{"login": "acme"}}
	})
	g.route("GET /repos/acme/shop/pulls", g.list)
	g.route("GET /repos/acme/shop/pulls/{number}", g.get)
	g.route("POST /repos/acme/shop/pulls", g.create)
	g.Server = httptest.NewServer(g.Mux)
	t.Cleanup(g.Close)
	return g
}

// Forge returns the settings with which a profile would use the server.
func (g *GitHub) Forge() task.Forge {
	return task.Forge{URL: g.URL + "/repos/acme/shop", TokenEnv: "SHOP_TOKEN", Remote: "origin"}
}

// Add adds a pull request, and returns its number.
func (g *GitHub) Add(pull Pull) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pulls = append(g.pulls, pull)
	return len(g.pulls)
}

// Change changes a pull request.
func (g *GitHub) Change(number int, change func(*Pull)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change(&g.pulls[number-1])
}

// Pulls returns every pull request.
func (g *GitHub) Pulls() []Pull {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.pulls)
}

// Intercept lets a handler answer every call of the API, until it is called with nil.
func (g *GitHub) Intercept(handler http.HandlerFunc) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.intercept = handler
}

// Calls returns the number of calls so far, and how many of them count towards the hourly limit.
func (g *GitHub) Calls() (all, charged int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.requests, g.charged
}

type object = map[string]any

func (g *GitHub) route(pattern string, answer func(*http.Request, http.Header) (int, any)) {
	g.Mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		g.requests++
		if intercept := g.intercept; intercept != nil {
			g.mu.Unlock()
			intercept(w, r)
			return
		}
		defer g.mu.Unlock()

		status, reply := http.StatusUnauthorized, any(object{"message": "Bad credentials"})
		if r.Header.Get("Authorization") == "Bearer "+Token {
			status, reply = answer(r, w.Header())
		}
		body, _ := json.Marshal(reply) // It holds only strings and numbers.
		etag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(body))
		if status == http.StatusOK && r.Header.Get("If-None-Match") == etag {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		g.charged++
		w.Header().Set("ETag", etag)
		w.WriteHeader(status)
		_, _ = w.Write(body)
	})
}
