package web

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"andon/internal/limit"
	"andon/internal/task"
)

func TestTheBoardSearchesAndFilters(t *testing.T) {
	f := newFixture(t).signIn()
	failed := f.runCard(task.Settings{Title: "Export", Tenant: "north"}, 1, "the ledger is locked")
	apples := f.createCard(task.Draft{
		Settings: task.Settings{Title: "Apples", Body: "from the orchard", Assignee: "picker", Tenant: "north"},
	})
	old := f.createCard(task.Draft{Settings: task.Settings{Title: "Old apples"}})
	f.send("POST /tasks/"+old+"/archive", "").want(303)

	for query, want := range map[string][]string{
		"":                            {apples, failed},
		"search=APPLES":               {apples},
		"search=orchard":              {apples},
		"search=locked+ledger":        {failed},
		"assignee=picker":             {apples},
		"tenant=north":                {apples, failed},
		"tenant=north&assignee=shell": {failed},
		"search=apples&archived=50":   {apples, old},
	} {
		f.send("GET /?"+query, "").wantRows("card", want...)
	}
	for _, query := range []string{
		"search=apples+ledger",
		"tenant=south",
		"search=" + url.QueryEscape(`"nothing" OR (*`),
	} {
		f.send("GET /?"+query, "").wantRows("card").want(200, "No card matches")
	}
	f.send("GET /?search="+strings.Repeat("x", limit.MaxLineChars+1), "").want(422, "the limit is")
}

func TestAColumnShowsMoreOnDemandAndKeepsItsFilter(t *testing.T) {
	f := newFixture(t).signIn()
	f.createCard(task.Draft{})
	var ids []string
	for range rowsPerPage + 1 {
		ids = append(ids, f.createCard(task.Draft{Settings: task.Settings{Tenant: "north"}}))
	}
	board := f.send("GET /?tenant=north", "").wantRows("card", ids[:rowsPerPage]...)
	board.want(200, fmt.Sprint("ready ", len(ids)))
	expanded := f.send("GET "+board.linkURL("Show more"), "").wantRows("card", ids...)
	if strings.Contains(expanded.body, "Show more") {
		t.Error("a column that shows all its cards offers more")
	}
}

func TestTheBoardListsTheCardsThatHaveStoppedForACause(t *testing.T) {
	f := newFixture(t).signIn()
	first := f.runCard(task.Settings{Title: "First"}, 1, "the ledger is locked")
	second := f.runCard(task.Settings{Title: "Second", Tenant: "north"}, 1, "the ledger is locked")
	f.runCard(task.Settings{Title: "Other"}, 1, "the disk is full")
	card, err := f.store.Tasks.Get(t.Context(), task.ID(first))
	if err != nil {
		t.Fatal(err)
	}
	list := "GET /?cause=" + string(card.Block.Cause)

	f.send(list, "").wantRows("card", first, second).want(200, "stopped for the cause", "See the incident")
	f.send(list+"&tenant=north", "").wantRows("card", second)
	f.send(list+"&search=first", "").wantRows("card", first)
	f.send(list+"&assignee=nobody", "").wantRows("card")
	f.send("POST /tasks/"+first+"/archive", "").want(303)
	f.send("POST /tasks/"+second+"/unblock", "").want(303)
	f.send(list, "").wantRows("card").want(200, "No card is stopped for this cause now")
}
