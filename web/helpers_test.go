package web

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"andon/internal/config"
	"andon/internal/health"
	"andon/internal/rundir"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

const adminToken = "andon_test-token"

// fixture is the whole handler over a real store, with no dispatcher: cards stay where a test puts them.
type fixture struct {
	t       *testing.T
	store   *store.Store
	home    config.Home
	server  *httptest.Server
	browser *http.Client // it keeps cookies, and follows no redirect
	pulse   health.DispatcherStatus
	public  string
}

func (f *fixture) DispatcherStatus() health.DispatcherStatus { return f.pulse }
func (f *fixture) Reload() error                             { return nil }
func (f *fixture) URL() string                               { return cmp.Or(f.public, f.server.URL) }
func (f *fixture) Stopping() <-chan struct{}                 { return f.t.Context().Done() }

func (f *fixture) BackupError() string { return "" }

func (f *fixture) Collect(context.Context, time.Time, bool) (wire.Collected, error) {
	return wire.Collected{}, nil // no run has a folder in these tests
}

func (f *fixture) Test(ctx context.Context, name, _ string) (stream.Call, error) {
	_, err := f.store.Subscriptions.Get(ctx, name)
	return stream.Call{Class: stream.Unavailable, Error: "no receiver runs in these tests"}, err
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{t: t, home: config.Home(t.TempDir())}
	c := must(config.Parse(nil, f.home))(t)
	f.store = must(store.Open(t.Context(), f.home.Database(), c.Policy))(t)
	t.Cleanup(func() { f.store.Close() })
	if err := f.store.Tokens.SetAdmin(t.Context(), adminToken); err != nil {
		t.Fatal(err)
	}
	f.server = httptest.NewServer(must(New(t.Context(), f.store, f.home, f))(t))
	t.Cleanup(f.server.Close)
	f.browser = &http.Client{
		Jar:           must(cookiejar.New(nil))(t),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return f
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

type answer struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

// open sends a request such as "GET /runs". Headers come as name, value, name, value.
func (f *fixture) open(pattern, body string, headers ...string) *http.Response {
	f.t.Helper()
	method, path, _ := strings.Cut(pattern, " ")
	request := must(http.NewRequestWithContext(f.t.Context(), method, f.server.URL+path, strings.NewReader(body)))(f.t)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response := must(f.browser.Do(request))(f.t)
	f.t.Cleanup(func() { response.Body.Close() })
	return response
}

func (f *fixture) send(pattern, body string, headers ...string) answer {
	f.t.Helper()
	response := f.open(pattern, body, headers...)
	return answer{f.t, response.StatusCode, response.Header, string(must(io.ReadAll(response.Body))(f.t))}
}

// api calls an endpoint as the admin.
func (f *fixture) api(pattern, body string, headers ...string) answer {
	f.t.Helper()
	return f.send(strings.Replace(pattern, " ", " /api/v1", 1), body, append([]string{"Authorization", "Bearer " + adminToken}, headers...)...)
}

func (f *fixture) signIn() *fixture {
	f.t.Helper()
	f.send("POST /login", url.Values{"token": {adminToken}}.Encode()).want(http.StatusSeeOther)
	return f
}

func (f *fixture) create(d task.Draft) string {
	f.t.Helper()
	d.Title = cmp.Or(d.Title, "A card")
	return string(must(f.store.Tasks.Create(f.t.Context(), "admin", d))(f.t).ID)
}

// running claims a new card, and writes its run's folder as a launch would.
func (f *fixture) running(s task.Settings) store.Claim {
	f.t.Helper()
	s.Assignee = cmp.Or(s.Assignee, "shell")
	f.create(task.Draft{Settings: s})
	claim := must(f.store.Runs.Claim(f.t.Context()))(f.t).Runs[0]
	if err := f.home.RunDir(claim.Run).Create(rundir.Spec{Secrets: []string{claim.Token}}, s.Body, ""); err != nil {
		f.t.Fatal(err)
	}
	return claim
}

func (f *fixture) head() int64 {
	return must(f.store.Events.Head(f.t.Context()))(f.t)
}

func (a answer) want(status int, parts ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("the status is %d, want %d: %.2000s", a.status, status, a.body)
	}
	for _, part := range parts {
		if !strings.Contains(a.body, part) {
			a.t.Fatalf("%q is not in: %.4000s", part, a.body)
		}
	}
	return a
}

func decode[T any](a answer) (value T) {
	a.t.Helper()
	if err := json.Unmarshal([]byte(a.body), &value); err != nil {
		a.t.Fatalf("%v in %s", err, a.body)
	}
	return value
}
