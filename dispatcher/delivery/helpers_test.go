package delivery

import (
	"context"
	"encoding/json"
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"andon/internal/config"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

func TestMain(m *testing.M) {
	// These tests mostly wait, so more can run at once than there are cores.
	_ = flag.Set("test.parallel", "6")
	m.Run()
}

// rig is a service over a real store, whose helpers end the test on an error.
type rig struct {
	*store.Store
	t        *testing.T
	home     config.Home
	policy   *task.Policy
	service  *Service
	stop     func()
	patience time.Duration     // before a wait is called stuck
	inMemory http.RoundTripper // if set, the first subscription's calls go here
}

func stoppedRig(t *testing.T) *rig {
	r := &rig{t: t, home: config.Home(t.TempDir()), policy: task.DefaultPolicy(), patience: time.Minute}
	r.policy.ServerURL = "http://board"
	t.Cleanup(func() { r.stop() })
	return r
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	return stoppedRig(t).start()
}

func (r *rig) start() *rig {
	r.t.Helper()
	r.Store = must(store.Open(r.t.Context(), r.home.Database(), r.policy))(r.t)
	r.service = New(r.Store, r.home)
	if r.inMemory != nil {
		r.service.lineTo(1).transport.RegisterProtocol("http", r.inMemory)
	}
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	running.Go(func() { r.service.Run(ctx) })
	r.stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		check(r.t, r.Close())
	})
	return r
}

func (r *rig) restart() {
	r.t.Helper()
	r.stop()
	r.start()
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type option = func(*stream.Settings)

func skipping(s *stream.Settings) { s.OnFailingEvent = stream.SkipOnFailure }

func attempts(n int) option { return func(s *stream.Settings) { s.MaxAttempts = n } }

func waiting(d time.Duration) option {
	return func(s *stream.Settings) { s.BackoffBase, s.BackoffCap = d, d }
}

// subscribe follows the stream orders from its beginning. Its waits are short, and it does not run out of attempts.
func (r *rig) subscribe(name, url string, options ...option) stream.Status {
	r.t.Helper()
	s := stream.DefaultSettings()
	s.Streams, s.URL, s.Timeout = []string{"orders"}, url, time.Hour
	for _, change := range append([]option{attempts(1_000_000), waiting(5 * time.Millisecond)}, options...) {
		change(&s)
	}
	return must(r.Subscriptions.Create(r.t.Context(), "ada", name, s, stream.Beginning))(r.t)
}

// emit appends n orders.
func (r *rig) emit(n int) []int64 {
	r.t.Helper()
	return must(r.Events.Append(r.t.Context(), "ada", "orders", slices.Repeat([]stream.Draft{{Kind: "paid"}}, n)))(r.t)
}

func (r *rig) emitOne(name, kind, payload string) int64 {
	r.t.Helper()
	return must(r.Events.Append(r.t.Context(), "ada", name, []stream.Draft{{Kind: kind, Payload: []byte(payload)}}))(r.t)[0]
}

func (r *rig) apply(name string, action stream.Action) {
	r.t.Helper()
	must(r.Subscriptions.Apply(r.t.Context(), name, "ada", action))(r.t)
}

func (r *rig) status(name string) stream.Status {
	r.t.Helper()
	return must(r.Subscriptions.Get(r.t.Context(), name))(r.t)
}

// until looks again after each commit.
func (r *rig) until(holds func() bool, seen func() any) {
	r.t.Helper()
	commits := r.ListenFor(func(*store.Commit) bool { return true })
	defer commits.Close()
	for stuck := time.After(r.patience); !holds(); {
		select {
		case <-commits.C:
		case <-stuck:
			r.t.Fatalf("gave up waiting, at %+v", seen())
		}
	}
}

func (r *rig) await(name string, holds func(stream.Status) bool) (s stream.Status) {
	r.t.Helper()
	r.until(func() bool { s = r.status(name); return holds(s) }, func() any { return s })
	return s
}

func caughtUp(s stream.Status) bool { return s.Lag == 0 && s.Redriving == 0 }
func halted(s stream.Status) bool   { return s.Halt != "" }

func tried(n int) func(stream.Status) bool {
	return func(s stream.Status) bool { return s.Attempts >= n }
}

func (r *rig) told(kind stream.NoticeKind) []stream.Event {
	r.t.Helper()
	return must(r.Events.List(r.t.Context(), store.EventFilter{Stream: stream.System, Kinds: []string{string(kind)}}, 0, 500))(r.t)
}

// letters lists those of billing, the name that a test gives its only subscription.
func (r *rig) letters() []stream.DeadLetter {
	r.t.Helper()
	return must(r.Subscriptions.DeadLetters(r.t.Context(), "billing", 0, 500))(r.t)
}

func (r *rig) test(name string) stream.Call {
	r.t.Helper()
	return must(r.service.Test(r.t.Context(), name, "ada"))(r.t)
}

// request is one call, as a receiver saw it.
type request struct {
	*http.Request
	at   time.Time
	body []byte
	ids  []int64
}

type behaviour func(http.ResponseWriter, request)

func says(code int, body string) behaviour {
	return func(w http.ResponseWriter, _ request) {
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

func rejects(ids ...int64) behaviour {
	return func(w http.ResponseWriter, r request) {
		if slices.ContainsFunc(r.ids, func(id int64) bool { return slices.Contains(ids, id) }) {
			http.Error(w, "bad event", http.StatusUnprocessableEntity)
		}
	}
}

// receiver is a webhook whose behaviour a test can change. With none, it takes every event.
type receiver struct {
	url string

	mu       sync.Mutex
	does     behaviour
	requests []request
	taken    []int64 // while it had no behaviour
}

func (r *rig) receiver(does behaviour) *receiver {
	rc := &receiver{does: does}
	server := httptest.NewServer(rc)
	r.t.Cleanup(server.Close) // by then the test's context has ended, and with it every call
	rc.url = server.URL
	return rc
}

func (rc *receiver) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	seen := request{Request: r, at: time.Now()}
	seen.body, _ = io.ReadAll(r.Body)
	var delivery wire.Delivery
	_ = json.Unmarshal(seen.body, &delivery) // a probe has no body
	seen.ids = wire.List(delivery.Events, func(e wire.Event) int64 { return e.ID })

	rc.mu.Lock()
	does := rc.does
	if rc.requests = append(rc.requests, seen); does == nil {
		rc.taken = append(rc.taken, seen.ids...)
	}
	rc.mu.Unlock()
	if does != nil {
		does(w, seen)
	}
}

func (rc *receiver) set(does behaviour) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	rc.does = does
}

func (rc *receiver) seen() []request {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	return slices.Clone(rc.requests)
}

func (rc *receiver) wantTaken(t *testing.T, want []int64) {
	t.Helper()
	rc.mu.Lock()
	defer rc.mu.Unlock()
	wantIDs(t, rc.taken, want)
}

// sent lists the events of every call, taken or not.
func (rc *receiver) sent() (ids []int64) {
	for _, r := range rc.seen() {
		ids = append(ids, r.ids...)
	}
	return ids
}

func wantIDs(t *testing.T, got, want []int64) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got the events %v, want %v", got, want)
	}
}

// gate holds calls open until it is opened or their caller hangs up.
type gate struct {
	r                     *rig
	arrived, left, opened chan struct{}
}

func (r *rig) gate() gate {
	return gate{r, make(chan struct{}, 1000), make(chan struct{}, 1000), make(chan struct{})}
}

func (g gate) holds(_ http.ResponseWriter, r request) {
	g.arrived <- struct{}{}
	select {
	case <-g.opened:
	case <-r.Context().Done():
		g.left <- struct{}{}
	}
}

func (g gate) await(signal <-chan struct{}) {
	g.r.t.Helper()
	select {
	case <-signal:
	case <-time.After(g.r.patience):
		g.r.t.Fatal("gave up waiting at the gate")
	}
}
