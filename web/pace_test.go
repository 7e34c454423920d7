package web

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"andon/internal/access"
)

// pacedPages is a pacer on a fake clock. Each rendering names its number and its view, and ends when it is released.
type pacedPages struct {
	t        *testing.T
	handler  http.Handler
	release  chan struct{}
	rendered int
}

func withPacer(t *testing.T, test func(*testing.T, *pacedPages)) {
	synctest.Test(t, func(t *testing.T) {
		p := &pacedPages{t: t, release: make(chan struct{})}
		p.handler = newPacer().pace(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			p.rendered++
			<-p.release
			if r.URL.Path == "/panic" {
				panic(http.ErrAbortHandler)
			}
			if r.Context().Err() == nil {
				w.WriteHeader(http.StatusOK)
				fmt.Fprint(w, p.rendered, " ", access.CallerOf(r.Context()).Role, " ", r.URL)
			}
		}))
		test(t, p)
	})
}

// ask returns once the request has got as far as it can.
func (p *pacedPages) ask(ctx context.Context, role access.Role, address string) <-chan string {
	r := httptest.NewRequestWithContext(access.WithCaller(ctx, access.Caller{Role: role}), http.MethodGet, address, nil)
	r.Header.Set("HX-Request", "true")
	got := make(chan string, 1)
	go func() {
		defer func() {
			if recover() != nil {
				got <- "panic"
			}
		}()
		w := httptest.NewRecorder()
		p.handler.ServeHTTP(w, r)
		got <- fmt.Sprint(w.Code, " ", w.Body)
	}()
	synctest.Wait()
	return got
}

func (p *pacedPages) want(answer <-chan string, want string) {
	p.t.Helper()
	if got := <-answer; got != want {
		p.t.Errorf("the answer is %q, want %q", got, want)
	}
}

func TestAnUpdateIsSharedOnlyByOneRoleAtOneAddressAndNeverOnceItHasStarted(t *testing.T) {
	withPacer(t, func(t *testing.T, p *pacedPages) {
		ctx := t.Context()
		started, late, sharing := p.ask(ctx, access.Operator, "/"), p.ask(ctx, access.Operator, "/"), p.ask(ctx, access.Operator, "/")
		viewer, filtered := p.ask(ctx, access.Viewer, "/"), p.ask(ctx, access.Operator, "/?tenant=north")
		if p.rendered != 1 {
			t.Errorf("%d pages are rendered at once", p.rendered)
		}
		close(p.release)
		p.want(started, "200 1 operator /")
		p.want(late, "200 2 operator /")
		p.want(sharing, "200 2 operator /")
		p.want(viewer, "200 3 viewer /")
		p.want(filtered, "200 4 operator /?tenant=north")
	})
}

func TestAnUpdateOutlivesTheFirstWhoAskedForIt(t *testing.T) {
	withPacer(t, func(t *testing.T, p *pacedPages) {
		leaving, leave := context.WithCancel(t.Context())
		p.ask(t.Context(), access.Viewer, "/runs")
		p.ask(leaving, access.Viewer, "/")
		staying := p.ask(t.Context(), access.Viewer, "/")
		leave()
		close(p.release)
		p.want(staying, "200 2 viewer /")
	})
}

func TestAPanicFailsOnlyItsOwnUpdate(t *testing.T) {
	withPacer(t, func(t *testing.T, p *pacedPages) {
		ctx := t.Context()
		p.ask(ctx, access.Viewer, "/runs")
		first, sharing, next := p.ask(ctx, access.Viewer, "/panic"), p.ask(ctx, access.Viewer, "/panic"), p.ask(ctx, access.Viewer, "/")
		close(p.release)
		p.want(first, "panic")
		p.want(sharing, "500 ")
		p.want(next, "200 3 viewer /")
	})
}

func TestUpdatesRestButTheRestsOfManyPagesDoNotAddUp(t *testing.T) {
	const work = 10 * time.Millisecond
	for pages, rests := range map[int]time.Duration{3: 2 * restPerWork * work, 40: longestWait} {
		synctest.Test(t, func(t *testing.T) {
			p := &pacedPages{t: t, handler: newPacer().pace(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { time.Sleep(work) }))}
			start := time.Now()
			var last <-chan string
			for i := range pages {
				last = p.ask(t.Context(), access.Viewer, fmt.Sprint("/runs/", i))
			}
			<-last
			if rested := time.Since(start) - time.Duration(pages)*work; rested < 2*restPerWork*work || rested > rests {
				t.Errorf("%d pages rested for %s in all", pages, rested)
			}
		})
	}
}
