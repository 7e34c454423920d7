package web

import (
	"bytes"
	"context"
	"maps"
	"net/http"
	"sync"
	"time"

	"andon/internal/access"
	"andon/store"
	"andon/templates"
)

const (
	// idleFactor is how long the throttle idles after a render, as a multiple of the time that the render took.
	// Refreshes therefore use about an eighth of one core.
	idleFactor = 7
	// maxIdleWait limits how long one refresh can be delayed by idling.
	// Together with [minRefreshInterval], it lets a change show within a second.
	maxIdleWait = 500 * time.Millisecond
)

// refreshThrottle keeps the automatic refreshes of open pages from using up the server, however many pages are open.
// It renders one refresh at a time and idles between them. Requests that wait for the same page share one render.
type refreshThrottle struct {
	// slot is a lock that is granted in order of arrival. A goroutine receives from it to start a render, and sends
	// to it afterwards. The value is the time at which the idle period after the last render ends.
	slot chan time.Time

	mu sync.Mutex
	// pending holds the renders that have not started, and so can still be shared.
	pending map[pageKey]*sharedResponse
}

func newRefreshThrottle() *refreshThrottle {
	t := &refreshThrottle{slot: make(chan time.Time, 1), pending: map[pageKey]*sharedResponse{}}
	t.slot <- time.Time{}
	return t
}

// pageKey identifies the requests that can share a response.
// A page must depend on nothing else about its request.
type pageKey struct {
	caller access.Caller
	// cookies holds the sign-in, which the settings page marks.
	cookies string
	zone    string
	url     string
}

// sharedResponse is an [http.ResponseWriter] that records one render. Its fields may be read once done is closed.
type sharedResponse struct {
	done   chan struct{}
	header http.Header
	status int
	body   bytes.Buffer
}

func (s *sharedResponse) Header() http.Header         { return s.header }
func (s *sharedResponse) WriteHeader(status int)      { s.status = status }
func (s *sharedResponse) Write(p []byte) (int, error) { return s.body.Write(p) }

// middleware throttles the refreshes of a page. Only the tabs of one browser share a render, unless the request has
// passed through [shareByRole].
func (t *refreshThrottle) middleware(page http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isHTMX(r) {
			// This is a person opening the page, and not a refresh, so it is not delayed.
			page.ServeHTTP(w, r)
			return
		}
		key := pageKey{
			caller:  access.CallerOf(r.Context()),
			cookies: r.Header.Get("Cookie"),
			zone:    templates.Zone(r.Context()).String(),
			url:     r.URL.RequestURI(),
		}
		response, isFirst := t.join(key)
		if isFirst {
			// Other requests may share the response, so the render goes on even if this client disconnects.
			detached := r.WithContext(store.Hurried(context.WithoutCancel(r.Context())))
			t.render(key, response, page, detached)
		}
		<-response.done
		maps.Copy(w.Header(), response.header.Clone())
		w.WriteHeader(response.status)
		_, _ = w.Write(response.body.Bytes()) // A write fails only if the browser has disconnected.
	})
}

// join returns the pending response for a page. If there was none, isFirst is true and the caller must render it.
func (t *refreshThrottle) join(key pageKey) (_ *sharedResponse, isFirst bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if response, found := t.pending[key]; found {
		return response, false
	}
	response := &sharedResponse{
		done:   make(chan struct{}),
		header: http.Header{},
		status: http.StatusInternalServerError, // The page replaces this status, unless it panics.
	}
	t.pending[key] = response
	return response, true
}

// render waits for the slot and for the end of the idle period, and then renders the page into response.
func (t *refreshThrottle) render(key pageKey, response *sharedResponse, page http.Handler, r *http.Request) {
	deadline := time.Now().Add(maxIdleWait)
	idleUntil := <-t.slot
	time.Sleep(min(time.Until(idleUntil), time.Until(deadline)))

	// A request that arrives after this point may be for a newer change, so it needs a render of its own.
	t.mu.Lock()
	delete(t.pending, key)
	t.mu.Unlock()

	started := time.Now()
	// This is deferred so that a panic in the page also releases the waiting requests and the slot.
	defer func() {
		close(response.done)
		t.slot <- time.Now().Add(idleFactor * time.Since(started))
	}()
	page.ServeHTTP(response, r)
}
