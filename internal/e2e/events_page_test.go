package e2e

import (
	"encoding/json"
	"fmt"
	"testing"

	"andon/cli/client"
	"andon/internal/wire"
)

// appendOrders appends an event for each of n orders, which are numbered from first.
func (s *server) appendOrders(first, n int) {
	s.t.Helper()
	var body wire.Append
	for order := first; order < first+n; order++ {
		payload := json.RawMessage(fmt.Sprintf(`{"order": %d, "city": "Zürich"}`, order))
		body.Events = append(body.Events, wire.NewEvent{Kind: "order/paid", Payload: payload})
	}
	must(client.Post[wire.Appended](s.t.Context(), s.api, "/streams/orders/events", body))(s.t)
}

func TestAnEventIsFoundAndReadWhileOthersArrive(t *testing.T) {
	s := startServer(t, fastConfig)
	s.appendOrders(1001, 1000)
	b := s.openBrowser(t)

	b.subtest(s, "with the keys alone", func(t *testing.T) {
		b.pressShortcuts("ge")
		b.waitForPage("/events")
		b.pressShortcuts("/")
		b.typeKeys("zurich 1042\r")
		// The search loads a new page, which has its rows before it has its shortcuts.
		b.waitForPage("/events?search=zurich+1042&stream=&kind=&until=")
		b.waitForCount("#events tbody tr", 1)
		b.pressShortcuts("j")
		b.typeKeys("\r")
		b.waitForPage("/events/42")
		b.waitForText("#payload", `"order": 1042`)
	})
	b.subtest(s, "with the CLI", func(t *testing.T) {
		if found := andonJSON[[]wire.Event](s, "events", "--search", "1042"); len(found) != 1 || found[0].ID != 42 {
			t.Errorf("the CLI finds %v", found)
		}
	})
	b.subtest(s, "an open payload holds still", func(*testing.T) {
		b.open("/events")
		b.click("#payload-998 summary")
		b.waitForText("#payload-998 pre", `"order": 1998`)
		top := elementJS("#payload-998") + ".getBoundingClientRect().top"
		before := b.eval(top)

		s.appendOrders(2001, 100)
		b.waitForText(".paging a[href*=after]", "Newer")
		b.waitForExpr(top, before)
		b.waitForAbsent("#event-1001")

		b.click("#payload-998 summary")
		b.waitForText("#event-1100", "2100")
	})
	b.subtest(s, "on a phone, and for everyone", func(t *testing.T) {
		axe := axeSource(t)
		for _, path := range []string{"/events?search=42", "/events?before=500", "/events/42"} {
			b.open(path)
			b.wantFitsSmallScreens()
			b.wantNoAxeViolations(axe)
		}
	})
}

func TestAnOpenPageIsSentOnlyWhenItHasChanged(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createBlocked("Stuck", "no disk")
	b := s.openBrowser(t)
	b.runOnEveryPage(`window.statuses = [];
		document.addEventListener("htmx:after:request", ({ detail }) => statuses.push(detail.ctx.response.status))`)
	b.open("/")
	b.waitForExpr("statuses.length > 0", true)

	// The board shows no events.
	s.appendOrders(1, 1)
	b.waitForExpr("statuses.at(-1)", 304)
	b.waitForText(".pulse", "Live")
	s.andon("edit", id, "--title", "Still stuck")
	b.waitForText("#card-"+id, "Still stuck")
}
