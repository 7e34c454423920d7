package main

import (
	"bufio"
	"context"
	"fmt"
	"html"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"andon/cli/client"
	"andon/internal/wire"
)

const (
	hungSubscribers = 200
	openPages       = 50
	isolationEvents = 1000
	isolationRounds = 5
)

// isolation compares a quiet server with a busy one, which has hung subscribers and open pages.
// It times appending events, and their delivery to a healthy subscriber.
func (b *bench) isolation() {
	var hungCalls atomic.Int64
	hungReceiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, call *http.Request) {
		must(io.Copy(io.Discard, call.Body))
		hungCalls.Add(1)
		<-call.Context().Done()
	}))
	defer hungReceiver.Close()

	quiet := b.newAppendTest()
	defer quiet.close()
	busy := b.newAppendTest()
	defer busy.close()

	for i := range hungSubscribers {
		busy.server.post("/subscriptions", jsonObject{
			"name":       fmt.Sprint("hung-", i),
			"streams":    []string{"orders"},
			"url":        hungReceiver.URL,
			"timeout_ms": time.Hour.Milliseconds(),
		})
	}
	pagesCtx, closePages := context.WithCancel(ctx)
	defer closePages()
	paths := pagesToOpen(busy.server)
	refreshes := make([]atomic.Int64, len(paths))
	for i, path := range paths {
		browser := busy.server.signInNewOperator(fmt.Sprint("operator-", i))
		go busy.server.keepPageOpen(pagesCtx, browser, path, &refreshes[i])
	}

	times := measureAlternately(isolationRounds, quiet.measure, busy.measure)
	quietDelivery, busyDelivery := times[0], times[1]

	// The result is valid only if the busy server really had its load.
	if n := hungCalls.Load(); n != hungSubscribers {
		log.Panicf("%d calls hang, not %d", n, hungSubscribers)
	}
	for i, path := range paths {
		if n := refreshes[i].Load(); n < isolationRounds {
			log.Panicf("%s was refreshed %d times in %d rounds", path, n, isolationRounds)
		}
	}

	report := func(work string, alone, underLoad time.Duration) {
		b.report(comparison{
			work:     work,
			measured: formatMillis(underLoad),
			baseline: "Alone: " + formatMillis(alone),
			ratio:    ratio(underLoad, alone),
			atMost:   1.5,
		})
	}
	report("1,000 appends, with 200 hung subscribers and 50 open pages",
		median(quiet.appendTimes), median(busy.appendTimes))
	report("The same, until the last event has reached a healthy subscriber", quietDelivery, busyDelivery)
}

// appendTest is a server that has 100 cards and one healthy subscriber.
type appendTest struct {
	server   *server
	receiver *receiver
	// appendTimes has, for each measurement so far, the time that the appends alone took.
	appendTimes []time.Duration
}

func (b *bench) newAppendTest() *appendTest {
	t := &appendTest{server: b.startServer(b.newHome("")), receiver: newReceiver()}
	t.server.post("/subscriptions", jsonObject{"name": "healthy", "streams": []string{"orders"}, "url": t.receiver.URL})
	for range 100 {
		t.server.post("/tasks", jsonObject{"title": cardTitle})
	}
	return t
}

func (t *appendTest) close() {
	t.server.stop()
	t.receiver.Close()
}

// measure appends events one at a time, and returns the time until the last one has been delivered.
func (t *appendTest) measure() time.Duration {
	// The open pages need time to finish the refreshes that the previous measurement caused.
	time.Sleep(2 * time.Second)
	start := time.Now()
	for range isolationEvents {
		t.server.appendEvents("orders", 1)
	}
	t.appendTimes = append(t.appendTimes, time.Since(start))
	t.receiver.waitForEvents(isolationEvents)
	return time.Since(start)
}

// pagesToOpen returns the paths of the open pages. The server renders an update once for all pages with the same
// path, so half of them are the pages of different cards.
func pagesToOpen(s *server) []string {
	shared := []string{"/", "/attention", "/runs", "/subscriptions", "/events", "/profiles"}
	var paths []string
	for i := range openPages / 2 {
		paths = append(paths, shared[i%len(shared)])
	}
	cards := must(client.List[wire.Task](ctx, s.api, "/tasks", nil))
	for _, card := range cards[:openPages/2] {
		paths = append(paths, "/tasks/"+string(card.ID))
	}
	return paths
}

// eventStreamAttribute finds the path of a page's event stream in its HTML.
var eventStreamAttribute = regexp.MustCompile(`hx-sse:connect="([^"]+)"`)

// keepPageOpen acts like a browser until ctx ends. It follows the page's event stream, fetches the page again after
// each event, and counts those refreshes.
func (s *server) keepPageOpen(ctx context.Context, browser *http.Client, path string, refreshes *atomic.Int64) {
	get := func(path string) (*http.Response, error) {
		request := must(http.NewRequestWithContext(ctx, http.MethodGet, s.url+path, nil))
		request.Header.Set("HX-Request", "true")
		return browser.Do(request)
	}
	page := must(get(path))
	markup := must(io.ReadAll(page.Body))
	page.Body.Close()
	streamPath := html.UnescapeString(string(eventStreamAttribute.FindSubmatch(markup)[1]))
	events := must(get(streamPath))
	defer events.Body.Close()

	lines := bufio.NewScanner(events.Body)
	for lines.Scan() {
		if !strings.HasPrefix(lines.Text(), "event:") {
			continue
		}
		refreshed, err := get(path)
		if err != nil {
			// This happens only when ctx has ended, which also ends the event stream.
			continue
		}
		_, _ = io.Copy(io.Discard, refreshed.Body)
		refreshed.Body.Close()
		if refreshed.StatusCode == http.StatusOK {
			refreshes.Add(1)
		}
	}
}
