package main

import (
	"bufio"
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"andon/cli/client"
	"andon/internal/wire"
)

// isolation times appends, and their arrival at a sound receiver, on a quiet server and on a crowded one.
func (b *bench) isolation() {
	const hung, pages, events, rounds = 200, 50, 1000, 5
	var held atomic.Int64
	hanging := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, call *http.Request) {
		must(io.Copy(io.Discard, call.Body))
		held.Add(1)
		<-call.Context().Done()
	}))
	defer hanging.Close()

	var appends [2][]time.Duration
	var servers [2]*server
	var sides []func() time.Duration
	for i := range servers {
		s, r := b.serve(b.newHome("")), newReceiver()
		defer r.Close()
		defer s.stop()
		s.post("/subscriptions", object{"name": "sound", "streams": []string{"orders"}, "url": r.URL})
		for range 100 {
			s.post("/tasks", object{"title": title})
		}
		servers[i], sides = s, append(sides, func() time.Duration {
			time.Sleep(2 * time.Second) // for the pages of the side before to come to rest
			return timed(func() {
				appends[i] = append(appends[i], timed(func() { spread(1, events, func(int) { s.append("orders", 1) }) }))
				r.await(events)
			})
		})
	}

	crowded := servers[1]
	for i := range hung {
		crowded.post("/subscriptions", object{"name": fmt.Sprint("hung-", i), "streams": []string{"orders"}, "url": hanging.URL, "timeout_ms": 3_600_000})
	}
	open, closePages := context.WithCancel(ctx)
	defer closePages()
	paths := []string{"/", "/attention", "/runs", "/subscriptions", "/events", "/profiles"}
	paths = slices.Repeat(paths, pages)[:pages/2]
	for _, card := range must(client.List[wire.Task](ctx, crowded.api, "/tasks", nil))[:pages/2] {
		paths = append(paths, "/tasks/"+string(card.ID)) // pages with one address share their updates, so half have their own
	}
	updates := make([]atomic.Int64, pages)
	for i, path := range paths {
		go crowded.keepOpen(open, path, &updates[i])
	}
	times := inTurns(rounds, sides...)
	if held.Load() != hung {
		panic(fmt.Sprintf("%d calls hang, not %d", held.Load(), hung))
	}
	for i, path := range paths {
		if n := updates[i].Load(); n < rounds {
			panic(fmt.Sprintf("%s was updated %d times in %d rounds", path, n, rounds))
		}
	}
	const beside = " beside 200 hung subscribers and 50 open pages"
	alone, crowd := median(appends[0]), median(appends[1])
	b.row("1,000 appends"+beside, ms(crowd), "Alone: "+ms(alone), ratio(crowd, alone), target{most: 1.5})
	b.row("The same, until the last has reached a sound subscriber", ms(times[1]), "Alone: "+ms(times[0]), ratio(times[1], times[0]), target{most: 1.5})
}

var liveAddress = regexp.MustCompile(`hx-sse:connect="([^"]+)"`)

// keepOpen does what a page does: it listens to its stream, and fetches itself whenever that says so.
func (s *server) keepOpen(open context.Context, path string, updates *atomic.Int64) {
	get := func(path string) (*http.Response, error) {
		request := must(http.NewRequestWithContext(open, http.MethodGet, s.url+path, nil))
		request.Header.Set("HX-Request", "true")
		return s.browser.Do(request)
	}
	page := must(get(path))
	live := must(get(html.UnescapeString(string(liveAddress.FindSubmatch(must(io.ReadAll(page.Body)))[1]))))
	defer live.Body.Close()
	for lines := bufio.NewScanner(live.Body); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "event:") {
			if page, err := get(path); err == nil { // it fails only when the pages are closed
				_, _ = io.Copy(io.Discard, page.Body)
				page.Body.Close()
				if page.StatusCode == http.StatusOK {
					updates.Add(1)
				}
			}
		}
	}
}
