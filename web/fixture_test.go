package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"andon/internal/config"
	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/rundir"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

const adminToken = "andon_test-token"

// fixture serves the whole handler over a real store. It has no dispatcher, so cards stay where a test puts them.
type fixture struct {
	t      *testing.T
	store  *store.Store
	home   config.Home
	server *httptest.Server
	// browser keeps cookies, and does not follow redirects.
	browser *http.Client

	// A test sets these to change what the fixture reports as a [Host].
	dispatcher health.DispatcherStatus
	publicURL  string
	conflicts  []string
	reloadErr  error
	*fakeCheckups
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{t: t, home: config.Home(t.TempDir()), browser: newBrowser(t), fakeCheckups: &fakeCheckups{}}
	defaults := must(config.Parse(nil, f.home))(t)
	f.store = must(store.Open(t.Context(), f.home.Database(), defaults.Policy))(t)
	t.Cleanup(func() { f.store.Close() })
	if err := f.store.Tokens.SetAdmin(t.Context(), adminToken); err != nil {
		t.Fatal(err)
	}
	handler := must(New(t.Context(), f.store, f.home, f))(t)
	f.server = httptest.NewServer(handler)
	t.Cleanup(f.server.Close)
	return f
}

func newBrowser(t *testing.T) *http.Client {
	return &http.Client{
		Jar:           must(cookiejar.New(nil))(t),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// must fails the test if a call returned an error, and otherwise returns its value: must(os.ReadFile(name))(t).
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func (f *fixture) DispatcherStatus() health.DispatcherStatus    { return f.dispatcher }
func (f *fixture) RecheckSandbox(context.Context, string) error { return nil }
func (f *fixture) Config() config.Config                        { return config.Config{Policy: f.store.Policy()} }
func (f *fixture) Reload(context.Context) error                 { return f.reloadErr }
func (f *fixture) URL() string                                  { return cmp.Or(f.publicURL, f.server.URL) }
func (f *fixture) Stopping() <-chan struct{}                    { return f.t.Context().Done() }

func (f *fixture) MergePreview(context.Context, task.Card) ([]string, error) {
	return f.conflicts, nil
}

func (f *fixture) EnsureDailyBackup(context.Context) (wire.Backup, error) {
	return wire.Backup{}, nil
}

func (f *fixture) Collect(context.Context, task.Cutoffs, bool) (wire.Collected, error) {
	return wire.Collected{}, nil
}

func (f *fixture) Remove(ctx context.Context, actor string, targets []store.Target) (wire.Removal, error) {
	for _, target := range targets {
		if _, err := f.store.Tasks.Remove(ctx, actor, target); err != nil {
			return wire.Removal{}, err
		}
	}
	return wire.Removal{Removed: wire.ConvertAll(targets, store.Target.String)}, nil
}

func (f *fixture) Act(ctx context.Context, id task.ID, actor string, action task.Action) (task.Card, error) {
	return f.store.Tasks.Apply(ctx, id, actor, action)
}

func (f *fixture) CheckCommentsRead(context.Context, task.RunID) error { return nil }

func (f *fixture) CheckMarkers(context.Context, task.Run) error { return nil }

func (f *fixture) QuoteLines(context.Context, task.ID, []task.LineComment) ([]task.LineComment, error) {
	return nil, fault.Field("comments", "these tests have no repository")
}

func (f *fixture) Test(ctx context.Context, name, _ string) (stream.Call, error) {
	if _, err := f.store.Subscriptions.Get(ctx, name); err != nil {
		return stream.Call{}, err
	}
	return stream.Call{Class: stream.ClassUnavailable, Error: "no receiver runs in these tests"}, nil
}

// signIn signs the fixture's browser in as the admin.
func (f *fixture) signIn() *fixture {
	f.t.Helper()
	f.send("POST /login", url.Values{"token": {adminToken}}.Encode()).want(http.StatusSeeOther)
	return f
}

// signedInAs returns a fixture for the same server with another browser, which is signed in with a token.
func (f *fixture) signedInAs(token string) *fixture {
	f.t.Helper()
	other := *f
	other.browser = newBrowser(f.t)
	other.send("POST /login", "token="+token).want(303)
	return &other
}

// createToken creates a token, and returns its secret.
func (f *fixture) createToken(name, role string) string {
	f.t.Helper()
	body := fmt.Sprintf(`{"name": %q, "role": %q}`, name, role)
	return decode[wire.Token](f.api("POST /tokens", body).want(201)).Token
}

// createCard creates a card, and returns its id.
func (f *fixture) createCard(draft task.Draft) string {
	f.t.Helper()
	draft.Title = cmp.Or(draft.Title, "A card")
	created := must(f.store.Tasks.Create(f.t.Context(), "admin", draft))(f.t)
	return string(created.ID)
}

// startRun creates a card, claims it, and writes its run's folder as the dispatcher would.
func (f *fixture) startRun(settings task.Settings) store.Claim {
	f.t.Helper()
	settings.Assignee = cmp.Or(settings.Assignee, "shell")
	f.createCard(task.Draft{Settings: settings})
	claim := must(f.store.Runs.Claim(f.t.Context()))(f.t).Runs[0]
	spec := rundir.Spec{Secrets: []string{claim.Token}}
	if err := f.home.RunDir(claim.Run).Create(spec, settings.Body, ""); err != nil {
		f.t.Fatal(err)
	}
	return claim
}

// closeRun records that a run's worker has exited.
func (f *fixture) closeRun(run task.Run, exitCode int, errorLine string) {
	f.t.Helper()
	exit := task.Exit{Ending: task.Exited, Code: &exitCode, ErrorLine: errorLine}
	must(f.store.Runs.Apply(f.t.Context(), run, task.Close(exit)))(f.t)
}

// runCard creates a card whose only attempt ends with the given exit code, and returns the card's id.
func (f *fixture) runCard(settings task.Settings, exitCode int, errorLine string) string {
	f.t.Helper()
	settings.MaxRetries = 1
	claim := f.startRun(settings)
	f.closeRun(claim.Run, exitCode, errorLine)
	return string(claim.Task.ID)
}

func (f *fixture) cardStatus(id string) task.Status {
	f.t.Helper()
	return must(f.store.Tasks.Get(f.t.Context(), task.ID(id)))(f.t).Status
}

// lastEventID changes with every write, so a test can use it to check that nothing was written.
func (f *fixture) lastEventID() int64 {
	return must(f.store.Events.Head(f.t.Context()))(f.t)
}

func (f *fixture) subscription(name string) stream.Status {
	f.t.Helper()
	return must(f.store.Subscriptions.Get(f.t.Context(), name))(f.t)
}

// failDelivery records a failed call for a subscription's next batch, as the sender would.
func (f *fixture) failDelivery(name string, class stream.Class, reply string) {
	f.t.Helper()
	batch := must(f.store.Subscriptions.Next(f.t.Context(), f.subscription(name).ID))(f.t)
	id := batch.Events[0].ID
	summary, _, _ := strings.Cut(reply, ": ")
	call := stream.Call{
		At:           time.Now(),
		FirstID:      id,
		LastID:       id,
		Events:       1,
		Class:        class,
		Error:        reply,
		ErrorSummary: summary,
		Excerpt:      reply,
	}
	must(f.store.Subscriptions.Record(f.t.Context(), batch, call))(f.t)
}

// The fixture has no backups folder. The real one is tested with the real server.
func (f *fixture) Backups(context.Context) []wire.BackupFile         { return nil }
func (f *fixture) LatestManualBackup() string                        { return "" }
func (f *fixture) BackUpNow(context.Context, string) (string, error) { return "", errNoBackups }
func (f *fixture) OpenBackup(string) (*os.File, error)               { return nil, errNoBackups }
func (f *fixture) DeleteBackup(string) error                         { return errNoBackups }

var errNoBackups = fault.New(fault.NotFound, "there are no backups")
