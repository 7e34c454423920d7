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

// pacer keeps open pages from taking more than a share of the server, however many they are.
// Their updates are rendered one at a time with a rest between, and those that wait for the same page share one.
type pacer struct {
	turn    sync.Mutex
	mu      sync.Mutex
	waiting map[string]*update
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

const (
	restPerWork = 7 // so pages get an eighth of one core
	longestRest = 300 * time.Millisecond
)

func (p *pacer) pace(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || !fromHTMX(r) {
			next.ServeHTTP(w, r)
			return
		}
		key := string(access.Of(r.Context()).Role) + r.URL.RequestURI()
		u, first := p.join(key)
		if first {
			p.render(key, u, next, r.WithContext(context.WithoutCancel(r.Context())))
		}
		<-u.done
		maps.Copy(w.Header(), u.header)
		w.WriteHeader(u.status)
		_, _ = w.Write(u.Bytes()) // the browser has gone
	})
}

func (p *pacer) join(key string) (u *update, first bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if first = p.waiting[key] == nil; first {
		p.waiting[key] = &update{done: make(chan struct{}), header: http.Header{}, status: http.StatusInternalServerError}
	}
	return p.waiting[key], first
}

func (p *pacer) render(key string, u *update, page http.Handler, r *http.Request) {
	p.turn.Lock()
	p.mu.Lock()
	delete(p.waiting, key)
	p.mu.Unlock()
	defer func(started time.Time) {
		close(u.done)
		time.AfterFunc(min(restPerWork*time.Since(started), longestRest), p.turn.Unlock)
	}(time.Now())
	page.ServeHTTP(u, r)
}
