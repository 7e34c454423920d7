package web

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
)

// countdown lists the ids from one down to another.
func countdown(from, to int) (ids []string) {
	for id := from; id >= to; id-- {
		ids = append(ids, fmt.Sprint(id))
	}
	return ids
}

func TestTheRunHistoryAndItsChartFollowTheFilters(t *testing.T) {
	f := newFixture(t).signIn()
	f.ended(task.Settings{}, 1, "no disk")
	f.ended(task.Settings{}, 0, "fine")
	f.ended(task.Settings{Assignee: "other"}, 1, "no route")
	f.ended(task.Settings{}, 1, "no disk")
	f.running(task.Settings{})

	for query, want := range map[string]struct {
		runs   []string
		legend string
		red    int
	}{
		"":                  {countdown(5, 1), "3 failed, 1 completed", 3},
		"within=7d":         {countdown(5, 1), "3 failed, 1 completed", 3},
		"outcome=completed": {[]string{"2"}, "1 completed", 0},
		"profile=other":     {[]string{"3"}, "1 failed", 1},
		"cause=" + f.send("GET /runs/1", "").first(`cause=(\w+)`): {[]string{"4", "1"}, "2 failed", 2},
	} {
		page := f.send("GET /runs?"+query, "").rows("run", want.runs...)
		legend := strings.Join(page.find(`</span> (\d+ (?:failed|completed))</span>`), ", ")
		if red := len(page.find(`<tr[^>]* class="(stopped)"`)); legend != want.legend || red != want.red {
			t.Errorf("?%s has the legend %q and %d red rows, want %+v", query, legend, red, want)
		}
	}
	f.send("GET /runs?profile=other&outcome=completed", "").rows("run").want(200, "No run matches")
	f.send("GET /runs?outcome=splendid", "").want(422, "splendid")
	f.send("GET /runs?within=soon", "").want(422, "not a duration")
}

func TestOlderRunsKeepTheFilter(t *testing.T) {
	f := newFixture(t).signIn()
	f.ended(task.Settings{}, 1, "filtered out")
	for range rowsPerPage + 1 {
		f.ended(task.Settings{}, 0, "fine")
	}
	older := f.send("GET /runs?outcome=completed", "").rows("run", countdown(rowsPerPage+2, 3)...).link("Older runs")
	if newest := f.send("GET "+older, "").rows("run", "2").link("Newest"); newest != "/runs?outcome=completed" {
		t.Errorf("Newest leads to %s", newest)
	}
	f.send("GET /runs?before=1", "").want(200, "No run matches")
}

func TestTheEventLogFiltersAndPages(t *testing.T) {
	f := newFixture(t).signIn()
	f.send("GET /events", "").want(200, "No events yet", "andon emit")
	f.api("POST /streams/jobs/events", `{"events": [{"kind": "order/paid"}, {"kind": "backup"}]}`).want(200)
	f.api("POST /streams/orders/events", `{"events": [`+strings.Join(slices.Repeat([]string{`{"kind": "order/shipped"}`}, rowsPerPage), ",")+`]}`).want(200)

	f.send("GET /events?stream=jobs", "").rows("event", "2", "1")
	f.send("GET /events?kind=backup,+order/paid", "").rows("event", "2", "1")
	older := f.send("GET /events?kind=order/*", "").rows("event", countdown(rowsPerPage+2, 3)...).link("Older events")
	newest := f.send("GET "+older, "").rows("event", "1").link("Newest")
	f.send("GET "+newest, "").want(200, `value="order/*"`, "Older events")

	f.send("GET /events?stream=orders&kind=backup", "").rows("event").want(200, "No event matches")
	f.send("GET /events?kind=a*b", "").want(200, "is not a kind", `value="a*b"`)
}
