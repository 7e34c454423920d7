package web

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"andon/internal/wire"
)

func TestTheEventLogFiltersAndPages(t *testing.T) {
	f := newFixture(t).signIn()
	f.send("GET /events", "").want(200, "No events yet", "andon emit")
	f.api("POST /streams/jobs/events", `{"events": [{"kind": "order/paid"}, {"kind": "backup"}]}`).want(200)
	shipped := slices.Repeat([]string{`{"kind": "order/shipped"}`}, rowsPerPage)
	f.api("POST /streams/orders/events", `{"events": [`+strings.Join(shipped, ",")+`]}`).want(200)

	f.send("GET /events?stream=jobs", "").wantRows("event", "2", "1")
	f.send("GET /events?kind=backup,+order/paid", "").wantRows("event", "2", "1")
	firstPage := f.send("GET /events?kind=order/*", "").wantRows("event", descendingIDs(rowsPerPage+2, 3)...)
	secondPage := f.send("GET "+firstPage.linkURL("Older"), "").wantRows("event", "1")
	f.send("GET "+secondPage.linkURL("Newest"), "").want(200, `value="order/*"`).
		wantRows("event", descendingIDs(rowsPerPage+2, 3)...)

	f.send("GET /events?stream=orders&kind=backup", "").wantRows("event").want(200, "No event matches")
	f.send("GET /events?kind=a*b", "").want(200, "is not a kind", `value="a*b"`)
}

// appendOrders appends events whose orders are numbered from 1001.
func (f *fixture) appendOrders(n int) {
	f.t.Helper()
	var events []string
	for i := range n {
		events = append(events, fmt.Sprintf(`{"kind": "order/paid", "payload": {"order": %d}}`, 1001+i))
	}
	f.api("POST /streams/orders/events", `{"events": [`+strings.Join(events, ",")+`]}`).want(200)
}

func TestTheEventLogPagesBothWaysWithoutAGap(t *testing.T) {
	f := newFixture(t).signIn()
	f.appendOrders(170)
	follow := func(page response, label string) response { return f.send("GET "+page.linkURL(label), "") }

	oldest := f.send("GET /events?search=paid&before=21", "").wantRows("event", descendingIDs(20, 1)...)
	page := follow(oldest, "Newer").wantRows("event", descendingIDs(70, 21)...)
	follow(page, "Older").wantRows("event", descendingIDs(20, 1)...)
	page = follow(page, "Newer").wantRows("event", descendingIDs(120, 71)...)
	page = follow(page, "Newer").wantRows("event", descendingIDs(170, 121)...)
	page.want(200, `value="paid"`, `aria-disabled="true">Newer<`)

	// The last page is a full one, even if fewer events follow.
	f.send("GET /events?after=160", "").wantRows("event", descendingIDs(170, 121)...)
	// A refresh that holds the page still does not change the address that the page refreshes from.
	f.send("GET /events?hold=60", "").wantRows("event", descendingIDs(60, 11)...).want(200, `hx-get="/events"`)
	f.send("GET /events?after=soon", "").want(200, "is not a whole number")
}

func TestTheEventLogJumpsToATimeInTheBrowsersZone(t *testing.T) {
	f := newFixture(t).signIn()
	f.appendOrders(3)
	db := must(sql.Open("sqlite3", f.home.Database()))(t)
	defer db.Close()
	noon := time.Date(2026, time.March, 1, 12, 0, 30, 0, time.UTC)
	must(db.Exec(`UPDATE events SET created_at = ? + (id - 1) * 3600000`, noon.UnixMilli()))(t)
	f.browser.Jar.SetCookies(must(url.Parse(f.server.URL))(t), []*http.Cookie{{Name: zoneCookie, Value: "Asia/Tokyo"}})

	page := f.send("GET /events?until=2026-03-01T22:00", "").wantRows("event", "2", "1").want(200, "22:00:30")
	f.send("GET "+page.linkURL("Newer"), "").wantRows("event", "3", "2", "1")
	f.send("GET /events?until=2026-03-01T21:59", "").wantRows("event", "1")
	f.send("GET /events?until=2026-03-01T20:59", "").want(200, "No event is that old")
	f.send("GET /events?until=noon", "").want(200, "Until must be a time")
}

func TestAnEventIsFoundByItsPayloadOrItsID(t *testing.T) {
	f := newFixture(t).signIn()
	f.appendOrders(100)
	f.send("GET /events?search=1042", "").wantRows("event", "42")
	f.send("GET /events?search=%2342", "").wantRows("event", "42").want(200, "That is also the id of")
	f.send("GET /events?search=104", "").want(200, "No event matches")
	f.send("GET /events?search="+strings.Repeat("a", 501), "").want(200, "the limit is 500")

	found := decode[wire.Page[wire.Event]](f.api("GET /events?search=order+1042", "").want(200)).Items
	if len(found) != 1 || found[0].ID != 42 {
		t.Errorf("the API finds %v", found)
	}
}

func TestAnEventsPageHasItsWholePayloadAsText(t *testing.T) {
	f := newFixture(t).signIn()
	payload := `{"text": "` + strings.Repeat("x", 100_000) + `<b>\u202e \u652f\u4ed8 \\u652f` + "\u202eThe end" + `"}`
	f.api("POST /streams/orders/events", `{"events": [{"kind": "large", "payload": `+payload+`}]}`).want(200)

	f.send("GET /events/1", "").want(200, "No subscription or trigger selects",
		`&lt;b&gt;\u202e 支付 \\u652f&lt;U+202E&gt;The end`)
	if list := f.send("GET /events", "").want(200, `href="/events/1"`); len(list.body) > 50_000 {
		t.Errorf("the list has %d bytes", len(list.body))
	}
	f.send("GET /events/2", "").want(404, "There is no event 2")
	f.send("GET /events/first", "").want(404, "There is no event")
}
