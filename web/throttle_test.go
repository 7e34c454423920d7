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

// throttledPage is a page behind a [refreshThrottle]. Each render blocks until release is closed, and then writes its
// sequence number, the caller's role and the URL.
type throttledPage struct {
	handler http.Handler
	release chan struct{}
	renders int
}

func newThrottledPage() *throttledPage {
	p := &throttledPage{release: make(chan struct{})}
	p.handler = newRefreshThrottle().middleware(http.HandlerFunc(p.render))
	return p
}

func (p *throttledPage) render(w http.ResponseWriter, r *http.Request) {
	p.renders++
	<-p.release
	if r.URL.Path == "/panic" {
		panic(http.ErrAbortHandler)
	}
	if r.Context().Err() == nil {
		w.WriteHeader(http.StatusOK)
		fmt.Fprint(w, p.renders, " ", access.CallerOf(r.Context()).Role, " ", r.URL)
	}
}

// startRefresh sends an htmx request in the background, and returns once that request is blocked or done.
// The channel gets the status and the body of the response, or "panic". It must be called inside [synctest.Test].
func startRefresh(ctx context.Context, handler http.Handler, role access.Role, address string) <-chan string {
	ctx = access.WithCaller(ctx, access.Caller{Role: role})
	r := httptest.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	r.Header.Set("HX-Request", "true")
	result := make(chan string, 1)
	go func() {
		defer func() {
			if recover() != nil {
				result <- "panic"
			}
		}()
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, r)
		result <- fmt.Sprint(w.Code, " ", w.Body)
	}()
	synctest.Wait()
	return result
}

func wantRefresh(t *testing.T, result <-chan string, want string) {
	t.Helper()
	if got := <-result; got != want {
		t.Errorf("the response is %q, want %q", got, want)
	}
}

func TestRefreshesShareARenderOnlyForTheSameRoleAndURLBeforeItStarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := t.Context()
		page := newThrottledPage()
		started := startRefresh(ctx, page.handler, access.Operator, "/")
		late := startRefresh(ctx, page.handler, access.Operator, "/")
		sharing := startRefresh(ctx, page.handler, access.Operator, "/")
		viewer := startRefresh(ctx, page.handler, access.Viewer, "/")
		filtered := startRefresh(ctx, page.handler, access.Operator, "/?tenant=north")
		if page.renders != 1 {
			t.Errorf("%d pages are rendered at once", page.renders)
		}
		close(page.release)
		wantRefresh(t, started, "200 1 operator /")
		wantRefresh(t, late, "200 2 operator /")
		wantRefresh(t, sharing, "200 2 operator /")
		wantRefresh(t, viewer, "200 3 viewer /")
		wantRefresh(t, filtered, "200 4 operator /?tenant=north")
	})
}

func TestASharedRenderContinuesAfterItsFirstClientDisconnects(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		page := newThrottledPage()
		firstClient, disconnect := context.WithCancel(t.Context())
		startRefresh(t.Context(), page.handler, access.Viewer, "/runs") // This keeps the others waiting.
		startRefresh(firstClient, page.handler, access.Viewer, "/")
		second := startRefresh(t.Context(), page.handler, access.Viewer, "/")
		disconnect()
		close(page.release)
		wantRefresh(t, second, "200 2 viewer /")
	})
}

func TestAPanicFailsOnlyTheRefreshesThatShareItsRender(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := t.Context()
		page := newThrottledPage()
		startRefresh(ctx, page.handler, access.Viewer, "/runs") // This keeps the others waiting.
		first := startRefresh(ctx, page.handler, access.Viewer, "/panic")
		sharing := startRefresh(ctx, page.handler, access.Viewer, "/panic")
		next := startRefresh(ctx, page.handler, access.Viewer, "/")
		close(page.release)
		wantRefresh(t, first, "panic")
		wantRefresh(t, sharing, "500 ")
		wantRefresh(t, next, "200 3 viewer /")
	})
}

func TestTheThrottleIdlesBetweenRendersButLimitsTheTotalWait(t *testing.T) {
	const (
		renderTime     = 10 * time.Millisecond
		twoIdlePeriods = 2 * idleFactor * renderTime
	)
	slowPage := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { time.Sleep(renderTime) })
	for _, c := range []struct {
		pages   int
		maxIdle time.Duration
	}{
		{3, twoIdlePeriods},
		{40, maxIdleWait},
	} {
		synctest.Test(t, func(t *testing.T) {
			handler := newRefreshThrottle().middleware(slowPage)
			start := time.Now()
			var last <-chan string
			for i := range c.pages {
				last = startRefresh(t.Context(), handler, access.Viewer, fmt.Sprint("/runs/", i))
			}
			<-last
			idle := time.Since(start) - time.Duration(c.pages)*renderTime
			if idle < twoIdlePeriods || idle > c.maxIdle {
				t.Errorf("with %d pages, the throttle idled for %s in all", c.pages, idle)
			}
		})
	}
}

func TestTwoPeopleWithOneRoleNeverShareARender(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		page := newThrottledPage()
		refreshAs := func(name string) <-chan string {
			signedIn := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				caller := access.Caller{Name: name, Role: access.Operator}
				page.handler.ServeHTTP(w, r.WithContext(access.WithCaller(r.Context(), caller)))
			})
			return startRefresh(t.Context(), signedIn, access.Operator, "/")
		}
		started, mine, theirs := refreshAs("admin"), refreshAs("admin"), refreshAs("otto")
		close(page.release)
		wantRefresh(t, started, "200 1 operator /")
		wantRefresh(t, mine, "200 2 operator /")
		wantRefresh(t, theirs, "200 3 operator /")
	})
}

func TestTwoBrowsersOfOnePersonNeverShareARender(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		page := newThrottledPage()
		refreshWith := func(cookie string) <-chan string {
			browser := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				r.Header.Set("Cookie", cookie)
				page.handler.ServeHTTP(w, r)
			})
			return startRefresh(t.Context(), browser, access.Operator, "/settings")
		}
		started, laptop, phone := refreshWith("andon=laptop"), refreshWith("andon=laptop"), refreshWith("andon=phone")
		close(page.release)
		wantRefresh(t, started, "200 1 operator /settings")
		wantRefresh(t, laptop, "200 2 operator /settings")
		wantRefresh(t, phone, "200 3 operator /settings")
	})
}
