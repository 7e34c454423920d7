package delivery

import (
	"context"
	"flag"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"andon/internal/config"
	"andon/internal/stream"
	"andon/internal/task"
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
	timeout  time.Duration     // timeout is how long a test waits for a condition.
	inMemory http.RoundTripper // inMemory, if set, gets the first subscription's calls.
}

func stoppedRig(t *testing.T) *rig {
	r := &rig{t: t, home: config.Home(t.TempDir()), policy: task.DefaultPolicy(), timeout: time.Minute}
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
		r.service.callerFor(1).transport.RegisterProtocol("http", r.inMemory)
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

func skipOnFailure(s *stream.Settings) { s.OnFailingEvent = stream.SkipOnFailure }

func withMaxAttempts(n int) option { return func(s *stream.Settings) { s.MaxAttempts = n } }

func withBackoff(d time.Duration) option {
	return func(s *stream.Settings) {
		s.BackoffBase = d
		s.BackoffCap = d
	}
}

func withReadyURL(url string) option {
	return func(s *stream.Settings) { s.ReadyURL = url }
}

// subscribe subscribes to the stream "orders" from its beginning, with a short backoff and no real limit on attempts.
func (r *rig) subscribe(name, url string, options ...option) stream.Status {
	r.t.Helper()
	s := stream.DefaultSettings()
	s.Streams = []string{"orders"}
	s.URL = url
	s.Timeout = time.Hour
	for _, change := range append([]option{withMaxAttempts(1_000_000), withBackoff(5 * time.Millisecond)}, options...) {
		change(&s)
	}
	return must(r.Subscriptions.Create(r.t.Context(), "ada", name, s, stream.StartBeginning))(r.t)
}

// emit appends n orders.
func (r *rig) emit(n int) []int64 {
	r.t.Helper()
	return must(r.Events.Append(r.t.Context(), "ada", "orders", slices.Repeat([]stream.Draft{{Kind: "paid"}}, n)))(r.t)
}

func (r *rig) emitOne(name, kind, payload string) int64 {
	r.t.Helper()
	drafts := []stream.Draft{{Kind: kind, Payload: []byte(payload)}}
	return must(r.Events.Append(r.t.Context(), "ada", name, drafts))(r.t)[0]
}

func (r *rig) apply(name string, action stream.Action) {
	r.t.Helper()
	must(r.Subscriptions.Apply(r.t.Context(), name, "ada", action))(r.t)
}

func (r *rig) status(name string) stream.Status {
	r.t.Helper()
	return must(r.Subscriptions.Get(r.t.Context(), name))(r.t)
}

// until checks a condition after each commit. On a timeout it prints what seen returns.
func (r *rig) until(holds func() bool, seen func() any) {
	r.t.Helper()
	commits := r.ListenFor(func(*store.Commit) bool { return true })
	defer commits.Close()
	expired := time.After(r.timeout)
	for !holds() {
		select {
		case <-commits.C:
		case <-expired:
			r.t.Fatalf("gave up waiting, at %+v", seen())
		}
	}
}

func (r *rig) await(name string, holds func(stream.Status) bool) stream.Status {
	r.t.Helper()
	var s stream.Status
	r.until(func() bool {
		s = r.status(name)
		return holds(s)
	}, func() any { return s })
	return s
}

func caughtUp(s stream.Status) bool { return s.Lag == 0 && s.Redriving == 0 }
func halted(s stream.Status) bool   { return s.Halt != "" }

func attempted(n int) func(stream.Status) bool {
	return func(s stream.Status) bool { return s.Attempts >= n }
}

func (r *rig) notices(kind stream.SystemEventKind) []stream.Event {
	r.t.Helper()
	filter := store.EventFilter{Stream: stream.System, Kinds: []string{string(kind)}}
	return must(r.Events.List(r.t.Context(), filter, 0, 500))(r.t)
}

// deadLetters lists the dead letters of "billing", which is the name of the subscription in most tests.
func (r *rig) deadLetters() []stream.DeadLetter {
	r.t.Helper()
	return must(r.Subscriptions.DeadLetters(r.t.Context(), "billing", 0, 500))(r.t)
}

func (r *rig) testCall(name string) stream.Call {
	r.t.Helper()
	return must(r.service.Test(r.t.Context(), name, "ada"))(r.t)
}
