package delivery

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"andon/internal/wire"
)

// request is one call, as a receiver saw it.
type request struct {
	*http.Request
	at   time.Time
	body []byte
	ids  []int64
}

type handler func(http.ResponseWriter, request)

func responds(code int, body string) handler {
	return func(w http.ResponseWriter, _ request) {
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

func rejects(ids ...int64) handler {
	return func(w http.ResponseWriter, r request) {
		if slices.ContainsFunc(r.ids, func(id int64) bool { return slices.Contains(ids, id) }) {
			http.Error(w, "bad event", http.StatusUnprocessableEntity)
		}
	}
}

// receiver is a webhook whose handler a test can change. With no handler, it accepts every event.
type receiver struct {
	url string

	mu       sync.Mutex
	handler  handler
	requests []request
	accepted []int64 // accepted lists the events that arrived while there was no handler.
}

func (r *rig) receiver(handle handler) *receiver {
	rc := &receiver{handler: handle}
	server := httptest.NewServer(rc)
	r.t.Cleanup(server.Close) // Close cannot block, because the test's context ends first and cancels every call.
	rc.url = server.URL
	return rc
}

func (rc *receiver) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	seen := request{Request: r, at: time.Now()}
	seen.body, _ = io.ReadAll(r.Body)
	var delivery wire.Delivery
	_ = json.Unmarshal(seen.body, &delivery) // This fails for a probe, which has no body.
	seen.ids = wire.ConvertAll(delivery.Events, func(e wire.Event) int64 { return e.ID })

	rc.mu.Lock()
	handle := rc.handler
	rc.requests = append(rc.requests, seen)
	if handle == nil {
		rc.accepted = append(rc.accepted, seen.ids...)
	}
	rc.mu.Unlock()
	if handle != nil {
		handle(w, seen)
	}
}

func (rc *receiver) set(handle handler) {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	rc.handler = handle
}

func (rc *receiver) seen() []request {
	rc.mu.Lock()
	defer rc.mu.Unlock()
	return slices.Clone(rc.requests)
}

func (rc *receiver) wantAccepted(t *testing.T, want []int64) {
	t.Helper()
	rc.mu.Lock()
	defer rc.mu.Unlock()
	wantIDs(t, rc.accepted, want)
}

// sent lists the events of every call, accepted or not.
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

// gate holds calls open until it is opened or they are cancelled.
type gate struct {
	r                          *rig
	arrived, cancelled, opened chan struct{}
}

func (r *rig) gate() gate {
	return gate{
		r:         r,
		arrived:   make(chan struct{}, 1000),
		cancelled: make(chan struct{}, 1000),
		opened:    make(chan struct{}),
	}
}

func (g gate) hold(_ http.ResponseWriter, r request) {
	g.arrived <- struct{}{}
	select {
	case <-g.opened:
	case <-r.Context().Done():
		g.cancelled <- struct{}{}
	}
}

func (g gate) await(signal <-chan struct{}) {
	g.r.t.Helper()
	select {
	case <-signal:
	case <-time.After(g.r.timeout):
		g.r.t.Fatal("gave up waiting at the gate")
	}
}

// respondsRaw writes bytes that need not be HTTP, and closes the connection.
func respondsRaw(reply string) handler {
	return func(w http.ResponseWriter, _ request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = conn.Write([]byte(reply))
			conn.Close()
		}
	}
}
