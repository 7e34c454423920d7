package web

import (
	"fmt"
	"strings"
	"testing"

	"andon/internal/task"
)

// descendingIDs counts down from one id to another, and includes both.
func descendingIDs(from, to int) []string {
	var ids []string
	for id := from; id >= to; id-- {
		ids = append(ids, fmt.Sprint(id))
	}
	return ids
}

func TestTheRunHistoryAndItsChartFollowTheFilters(t *testing.T) {
	f := newFixture(t).signIn()
	f.runCard(task.Settings{}, 1, "no disk")
	f.runCard(task.Settings{}, 0, "fine")
	f.runCard(task.Settings{Assignee: "other"}, 1, "no route")
	f.runCard(task.Settings{}, 1, "no disk")
	f.startRun(task.Settings{})

	noDiskCause := f.send("GET /runs/1", "").findFirst(`cause=(\w+)`)
	for query, want := range map[string]struct {
		runs    []string
		legend  string
		redRows int
	}{
		"":                     {descendingIDs(5, 1), "3 failed, 1 succeeded, 1 running", 3},
		"within=7d":            {descendingIDs(5, 1), "3 failed, 1 succeeded, 1 running", 3},
		"outcome=completed":    {[]string{"2"}, "1 succeeded", 0},
		"profile=other":        {[]string{"3"}, "1 failed", 1},
		"cause=" + noDiskCause: {[]string{"4", "1"}, "2 failed", 2},
	} {
		page := f.send("GET /runs?"+query, "").wantRows("run", want.runs...)
		legend := strings.Join(page.findAll(`</span> (\d+ (?:failed|succeeded|running))</a>`), ", ")
		redRows := len(page.findAll(`<tr[^>]* class="(stopped)"`))
		if legend != want.legend || redRows != want.redRows {
			t.Errorf("?%s has the legend %q and %d red rows, want %+v", query, legend, redRows, want)
		}
	}
	f.send("GET /runs?profile=other&outcome=completed", "").wantRows("run").want(200, "No run matches")
	f.send("GET /runs?outcome=splendid", "").want(422, "splendid")
	f.send("GET /runs?within=soon", "").want(422, "not a duration")
}

func TestOlderRunsKeepTheFilter(t *testing.T) {
	f := newFixture(t).signIn()
	f.runCard(task.Settings{}, 1, "filtered out")
	for range rowsPerPage + 1 {
		f.runCard(task.Settings{}, 0, "fine")
	}
	firstPage := f.send("GET /runs?outcome=completed", "").wantRows("run", descendingIDs(rowsPerPage+2, 3)...)
	secondPage := f.send("GET "+firstPage.linkURL("Older runs"), "").wantRows("run", "2")
	if newest := secondPage.linkURL("Newest"); newest != "/runs?outcome=completed" {
		t.Errorf("Newest leads to %s", newest)
	}
	f.send("GET /runs?before=1", "").want(200, "No run matches")
}
