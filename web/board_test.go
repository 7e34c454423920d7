package web

import (
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"andon/internal/limit"
	"andon/internal/task"
)

// find returns what a pattern's group matches, each time that it does.
func (a answer) find(pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(a.body, -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	return found
}

func (a answer) first(pattern string) string {
	a.t.Helper()
	found := a.find(pattern)
	if len(found) == 0 {
		a.t.Fatalf("%s is not in: %.4000s", pattern, a.body)
	}
	return found[0]
}

// link returns the address of the link that has a label.
func (a answer) link(label string) string {
	a.t.Helper()
	address, _, _ := strings.Cut(a.first(`href="([^"]*)">`+label+`</a>`), "#")
	return address
}

// rows checks the cards, runs or events of a page, by the ids of their elements.
func (a answer) rows(kind string, want ...string) answer {
	a.t.Helper()
	if got := a.want(200).find(` id="` + kind + `-([^"]+)"`); !slices.Equal(got, want) {
		a.t.Fatalf("the page has %s %v, want %v", kind, got, want)
	}
	return a
}

// ended makes a card whose only attempt exits with a code.
func (f *fixture) ended(s task.Settings, code int, evidence string) string {
	f.t.Helper()
	s.MaxRetries = 1
	claim := f.running(s)
	must(f.store.Runs.Apply(f.t.Context(), claim.Run, task.Close(task.Exit{Ending: task.Exited, Code: &code, ErrorLine: evidence})))(f.t)
	return string(claim.Task.ID)
}

func (f *fixture) status(id string) task.Status {
	f.t.Helper()
	return must(f.store.Tasks.Get(f.t.Context(), task.ID(id)))(f.t).Status
}

func TestTheBoardSearchesAndFilters(t *testing.T) {
	f := newFixture(t).signIn()
	failed := f.ended(task.Settings{Title: "Export", Tenant: "north"}, 1, "the ledger is locked")
	apples := f.create(task.Draft{Settings: task.Settings{Title: "Apples", Body: "from the orchard", Assignee: "picker", Tenant: "north"}})
	old := f.create(task.Draft{Settings: task.Settings{Title: "Old apples"}})
	f.send("POST /tasks/"+old+"/archive", "").want(303)

	for query, want := range map[string][]string{
		"":               {apples, failed},
		"search=APPLES":  {apples},
		"search=orchard": {apples}, "search=locked+ledger": {failed},
		"assignee=picker": {apples}, "tenant=north": {apples, failed}, "tenant=north&assignee=shell": {failed},
		"search=apples&archived=50": {apples, old},
	} {
		f.send("GET /?"+query, "").rows("card", want...)
	}
	for _, query := range []string{"search=apples+ledger", "tenant=south", "search=" + url.QueryEscape(`"nothing" OR (*`)} {
		f.send("GET /?"+query, "").rows("card").want(200, "No card matches")
	}
	f.send("GET /?search="+strings.Repeat("x", limit.Line+1), "").want(422, "the limit is")
}

func TestAColumnShowsMoreOnDemandAndKeepsItsFilter(t *testing.T) {
	f := newFixture(t).signIn()
	f.create(task.Draft{})
	var ids []string
	for range rowsPerPage + 1 {
		ids = append(ids, f.create(task.Draft{Settings: task.Settings{Tenant: "north"}}))
	}
	more := f.send("GET /?tenant=north", "").rows("card", ids[:rowsPerPage]...).want(200, fmt.Sprint("ready ", len(ids))).link("Show more")
	if strings.Contains(f.send("GET "+more, "").rows("card", ids...).body, "Show more") {
		t.Error("a whole column offers more")
	}
}

func TestAClickOnACardThatHasMovedAndComeBackDoesNothing(t *testing.T) {
	f := newFixture(t).signIn()
	id := f.create(task.Draft{Status: task.Blocked})
	seen := func() string { return f.send("GET /attention", "").first(`name="seen" value="(.+?)"`) }
	before := seen()
	for seen() == before { // until the clock has moved too
		f.send("POST /tasks/"+id+"/promote", "note=other").want(303)
		f.send("POST /tasks/"+id+"/block", "reason=another+question").want(303)
	}
	f.send("POST /tasks/"+id+"/unblock", "reason=my+answer&seen="+before).want(409, "it is blocked now", "blocked by admin", "my answer")
	f.send("POST /tasks", "verb=unblock&note=my+answer&card="+id+"&seen="+before).want(409, "it is blocked now", "my answer")
	f.send("POST /tasks/"+id+"/unblock", "seen="+seen()).want(303)
}

func TestABulkActionTriesEachCardWithinItsLimits(t *testing.T) {
	f := newFixture(t).signIn()
	ready, blocked := f.create(task.Draft{}), f.create(task.Draft{Status: task.Blocked})
	f.send("POST /tasks", "verb=unblock").want(422, "No card is selected")
	f.send("POST /tasks", "verb=polish&card="+blocked).want(404, "no action")
	f.send("POST /tasks", "verb=unblock&note=kept"+strings.Repeat("&card="+blocked, limit.Batch+1)).want(422, "limit is 1000", "kept")
	if got := f.status(blocked); got != task.Blocked {
		t.Fatalf("a refused action left the card %s", got)
	}

	f.send("POST /tasks", url.Values{"verb": {"unblock"}, "card": {ready, "t_00000000", blocked}}.Encode()).
		want(200, "Unblocked 1 of 3 cards", "it is ready", "no card")
	if got := f.status(blocked); got != task.Ready {
		t.Errorf("the card after two refusals is %s", got)
	}
}

func TestAMessageKeepsTheCaseOfAnID(t *testing.T) {
	f := newFixture(t).signIn()
	id := f.ended(task.Settings{}, 1, "broken")
	f.send("POST /tasks/"+id+"/promote", "").want(422, id+" has been blocked before")
}

func TestAStaleRetryOfACauseHandsTheNoteBack(t *testing.T) {
	f := newFixture(t).signIn()
	first, second := f.ended(task.Settings{}, 1, "no disk"), f.ended(task.Settings{}, 1, "no disk")
	retry := f.send("GET /attention", "").want(200, "2 cards failed the same way").first(`action="(/causes/.+?)"`)
	f.send("POST "+retry, "all=true").want(303)
	if f.status(first) != task.Ready || f.status(second) != task.Ready {
		t.Error("Retry all left a card blocked")
	}
	f.send("POST "+retry, "note=a+bigger+disk").want(409, "no longer blocked", "a bigger disk")
}
