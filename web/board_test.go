package web

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"andon/internal/limit"
	"andon/internal/task"
	"andon/store"
	"andon/templates"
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

func TestTheBoardFiltersForUnassignedCards(t *testing.T) {
	f := newFixture(t).signIn()
	f.createCard(task.Draft{Settings: task.Settings{Title: "Apples", Assignee: "picker"}})
	apples := f.createCard(task.Draft{Settings: task.Settings{Title: "Apples", Tenant: "north"}})
	pears := f.createCard(task.Draft{Settings: task.Settings{Title: "Pears"}})

	list := "GET /?assignee=" + url.QueryEscape(templates.NoAssignee)
	f.send(list, "").wantRows("card", apples, pears).want(200, "ready 2<", "selected>Unassigned")
	f.send(list+"&search=apples", "").wantRows("card", apples)
	f.send(list+"&tenant=north", "").wantRows("card", apples).want(200, "ready 1<")
}

func TestTheBoardSaysWhichArchivedCardsItsFilterSelects(t *testing.T) {
	f := newFixture(t).signIn()
	var old []string
	for _, title := range []string{"Old apples", "Old plums"} {
		old = append(old, f.createCard(task.Draft{Settings: task.Settings{Title: title, Tenant: title}}))
		f.apply(old[len(old)-1], task.Archive)
	}
	f.send("GET /", "").want(200, "Every card is archived", "2 archived")
	apples := f.createCard(task.Draft{Settings: task.Settings{Title: "Apples"}})

	both := f.send("GET /?search=apples", "").wantRows("card", apples).want(200, "1 archived card matches")
	shown := f.send("GET "+both.linkURL("Show it"), "").wantRows("card", apples, old[0])
	f.send("GET "+shown.linkURL("Hide archived"), "").wantRows("card", apples).want(200, `value="apples"`)

	only := f.send("GET /?search=old", "").want(200, "No card on the board matches", "2 archived cards match")
	f.send("GET "+only.linkURL("Show them"), "").want(200, old...)
	f.send("GET /?tenant=Old+plums", "").want(200, "1 archived card matches")
}

func TestNewerMatchesDoNotCrowdOutArchivedOnes(t *testing.T) {
	f := newFixture(t).signIn()
	old := f.createCard(task.Draft{Settings: task.Settings{Title: "Export the ledger"}})
	f.apply(old, task.Archive)
	f.cloneCard(f.runCard(task.Settings{Title: "Export the prices"}, 0, ""), store.MaxMatches)

	board := f.send("GET /?search=export", "").want(200, "1 archived card matches")
	f.send("GET "+board.linkURL("Show it"), "").want(200, "card-"+old, "archived 1<")
}

func TestAPhoneStartsOnWhatNeedsAPersonAndKeepsTheColumnThatIsChosen(t *testing.T) {
	f := newFixture(t).signIn()
	f.runCard(task.Settings{Title: "Export"}, 1, "no disk")
	f.runCard(task.Settings{Title: "Export"}, 0, "")
	f.createCard(task.Draft{Settings: task.Settings{Title: "Import"}})

	for query, want := range map[string]string{
		"":                          "blocked",
		"column=done":               "done",
		"column=done&search=export": "done",
		"column=done&search=import": "ready",
		"column=nonsense":           "blocked",
	} {
		got := f.send("GET /?"+query, "").findAll(`data-status="(\w+)" data-chosen`)
		if !slices.Equal(got, []string{want}) {
			t.Errorf("/?%s shows the columns %v, want %s", query, got, want)
		}
	}
	f.send("GET /?column=done", "").want(200, `<input type="hidden" name="column" value="done">`)
}

func TestTheMessageAboutANewCardLinksToItOnce(t *testing.T) {
	f := newFixture(t).signIn()
	f.send("POST /tasks/new", "title=Plums").want(303)
	f.send("GET "+f.send("GET /", "").linkURL("Open it"), "").want(200, "<h1>Plums</h1>")
	f.send("POST /board/pause", "").want(303)
	if strings.Contains(f.send("GET /", "").body, "Open it") {
		t.Error("a later message still links to the card")
	}
}
