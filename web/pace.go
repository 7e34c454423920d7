package web

import (
	"bytes"
	"context"
	"maps"
	"net/http"
	"sync"
	"time"

	"andon/internal/access"
)

const (
	restPerWork = 7                      // so pages get an eighth of one core
	longestWait = 500 * time.Millisecond // for rests; with [refreshGap], a change shows within a second
)

// pacer keeps open pages from taking the server over, however many they are.
// Their updates are rendered one at a time with a rest between, and those that wait for the same page share one.
type pacer struct {
	turn chan time.Time // whoever takes from it may render, and learns when the rest ends

	mu      sync.Mutex
	waiting map[view]*update
}

func newPacer() *pacer {
	p := &pacer{turn: make(chan time.Time, 1), waiting: map[view]*update{}}
	p.turn <- time.Time{}
	return p
}

// view is all that a page may depend on. One that showed the caller's name could not be shared.
type view struct {
	role    access.Role
	address string
}

// update is one rendering, which starts only after all who share it have asked.
type update struct {
	done   chan struct{}
	header http.Header
	status int
	bytes.Buffer
}

func (u *update) Header() http.Header    { return u.header }
func (u *update) WriteHeader(status int) { u.status = status }

func (p *pacer) pace(page http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !fromHTMX(r) { // a person waits for it
			page.ServeHTTP(w, r)
			return
		}
		v := view{access.CallerOf(r.Context()).Role, r.URL.RequestURI()}
		u, first := p.join(v)
		if first {
			p.render(v, u, page, r.WithContext(context.WithoutCancel(r.Context()))) // the others still want it
		}
		<-u.done
		maps.Copy(w.Header(), u.header.Clone())
		w.WriteHeader(u.status)
		_, _ = w.Write(u.Bytes()) // the browser has gone
	})
}

func (p *pacer) join(v view) (u *update, first bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if first = p.waiting[v] == nil; first {
		p.waiting[v] = &update{done: make(chan struct{}), header: http.Header{}, status: http.StatusInternalServerError}
	}
	return p.waiting[v], first
}

func (p *pacer) render(v view, u *update, page http.Handler, r *http.Request) {
	due := time.Now().Add(longestWait)
	rested := <-p.turn
	time.Sleep(min(time.Until(rested), time.Until(due)))

	p.mu.Lock()
	delete(p.waiting, v)
	p.mu.Unlock()
	defer func(started time.Time) { // after a panic too
		close(u.done)
		p.turn <- time.Now().Add(restPerWork * time.Since(started))
	}(time.Now())
	page.ServeHTTP(u, r)
}
