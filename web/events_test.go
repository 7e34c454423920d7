package web

import (
	"slices"
	"strings"
	"testing"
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
	secondPage := f.send("GET "+firstPage.linkURL("Older events"), "").wantRows("event", "1")
	f.send("GET "+secondPage.linkURL("Newest"), "").want(200, `value="order/*"`, "Older events")

	f.send("GET /events?stream=orders&kind=backup", "").wantRows("event").want(200, "No event matches")
	f.send("GET /events?kind=a*b", "").want(200, "is not a kind", `value="a*b"`)
}
