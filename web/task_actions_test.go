package web

import (
	"net/url"
	"strings"
	"testing"

	"andon/internal/limit"
	"andon/internal/task"
)

func TestUnblockWorksWithoutScripts(t *testing.T) {
	f := newFixture(t).signIn()
	id := f.createCard(task.Draft{Status: task.Blocked})
	f.send("GET /", "").want(200, `method="post" action="/tasks/`+id+`/unblock"`)
	redirect := f.send("POST /tasks/"+id+"/unblock", "reason=fixed", "Referer", f.server.URL+"/runs").want(303)
	f.send("GET "+redirect.header.Get("Location"), "").want(200, "Unblocked “A card”.")
	f.send("POST /tasks/"+id+"/unblock", "reason=my+long+note").want(409, "it is ready", "my long note")
	f.send("POST /tasks/"+id+"/unblock", "", "HX-Request", "true").want(409, "it is ready")
}

func TestAClickOnACardThatHasMovedAndComeBackDoesNothing(t *testing.T) {
	f := newFixture(t).signIn()
	id := f.createCard(task.Draft{Status: task.Blocked})
	seen := func() string { return f.send("GET /attention", "").findFirst(`name="seen" value="(.+?)"`) }
	before := seen()
	// A card's version includes the time of its last move, so this repeats until the clock has advanced.
	for seen() == before {
		f.send("POST /tasks/"+id+"/promote", "note=other").want(303)
		f.send("POST /tasks/"+id+"/block", "reason=another+question").want(303)
	}
	f.send("POST /tasks/"+id+"/unblock", "reason=my+answer&seen="+before).
		want(409, "it is blocked now", "blocked by admin", "my answer")
	f.send("POST /tasks", "verb=unblock&note=my+answer&card="+id+"&seen="+before).
		want(409, "it is blocked now", "my answer")
	f.send("POST /tasks/"+id+"/unblock", "seen="+seen()).want(303)
}

func TestABulkActionTriesEachCardWithinItsLimits(t *testing.T) {
	f := newFixture(t).signIn()
	ready := f.createCard(task.Draft{})
	blocked := f.createCard(task.Draft{Status: task.Blocked})
	f.send("POST /tasks", "verb=unblock").want(422, "No card is selected")
	f.send("POST /tasks", "verb=polish&card="+blocked).want(404, "no action")
	tooManyCards := strings.Repeat("&card="+blocked, limit.MaxBatch+1)
	f.send("POST /tasks", "verb=unblock&note=kept"+tooManyCards).want(422, "limit is 1000", "kept")
	if got := f.cardStatus(blocked); got != task.Blocked {
		t.Fatalf("a refused action left the card %s", got)
	}

	f.send("POST /tasks", url.Values{"verb": {"unblock"}, "card": {ready, "t_00000000", blocked}}.Encode()).
		want(200, "Unblocked 1 of 3 cards", "it is ready", "no card")
	if got := f.cardStatus(blocked); got != task.Ready {
		t.Errorf("the card after two refusals is %s", got)
	}
}

func TestAMessageKeepsTheCaseOfAnID(t *testing.T) {
	f := newFixture(t).signIn()
	id := f.runCard(task.Settings{}, 1, "broken")
	f.send("POST /tasks/"+id+"/promote", "").want(422, id+" has been blocked before")
}

func TestAStaleRetryOfACauseShowsTheNoteAgain(t *testing.T) {
	f := newFixture(t).signIn()
	first := f.runCard(task.Settings{}, 1, "no disk")
	second := f.runCard(task.Settings{}, 1, "no disk")
	retry := f.send("GET /attention", "").want(200, "2 cards failed the same way").findFirst(`action="(/causes/.+?)"`)
	f.send("POST "+retry, "all=true").want(303)
	if f.cardStatus(first) != task.Ready || f.cardStatus(second) != task.Ready {
		t.Error("Retry all left a card blocked")
	}
	f.send("POST "+retry, "note=a+bigger+disk").want(409, "no longer blocked", "a bigger disk")
}
