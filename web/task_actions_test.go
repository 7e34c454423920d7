package web

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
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
	seen := func() string { return f.send("GET /attention", "").findFirst(`name="if_version" value="(.+?)"`) }
	before := seen()
	f.send("POST /tasks/"+id+"/promote", "note=other").want(303)
	f.send("POST /tasks/"+id+"/block", "reason=another+question").want(303)

	f.send("POST /tasks/"+id+"/unblock", "reason=my+answer&if_version="+before).
		want(409, "it is blocked now", "blocked by admin", "my answer")
	f.send("POST /tasks", "verb=unblock&note=my+answer&card="+id+"@"+before).
		want(409, "it is blocked now", "my answer")
	other := f.createCard(task.Draft{Status: task.Blocked})
	f.send("POST /tasks", "verb=unblock&card="+id+"@"+before+"&card="+other+"@1").
		want(200, "Unblocked 1 of 2 cards", "has changed since you ticked it")
	f.send("POST /tasks/"+id+"/unblock", "if_version="+seen()).want(303)
}

var formPattern = regexp.MustCompile(`(?s)<form [^>]*method="post" action="(.*?)".*?</form>`)

func TestEveryFormSendsARequestIDAndTheVersionOfItsCard(t *testing.T) {
	f := newFixture(t).signIn()
	failed := f.runCard(task.Settings{}, 1, "broken")
	parent := f.createCard(task.Draft{Status: task.Triage})
	child := f.createCard(task.Draft{Parents: []task.ID{task.ID(parent)}})
	f.api("POST /tasks/"+parent+"/archive", "").want(200)
	forms := 0
	pages := []string{
		"/", "/attention", "/runs", "/tasks/" + failed, "/tasks/" + parent, "/tasks/" + child,
		"/tasks/" + child + "/add/parents", "/tasks/" + child + "/add/children",
	}
	for _, page := range pages {
		for _, match := range formPattern.FindAllStringSubmatch(f.send("GET "+page, "").want(200).body, -1) {
			form, action := match[0], match[1]
			if action != "/logout" && !strings.Contains(form, `name="request_id"`) {
				t.Errorf("the form for %s on %s has no request id", action, page)
			}
			// A file is no decision.
			actsOnCard := strings.HasPrefix(action, "/tasks/") && !strings.HasSuffix(action, "/attachments")
			if actsOnCard && !strings.Contains(form, `name="if_version"`) {
				t.Errorf("the form for %s on %s has no version", action, page)
			}
			forms++
		}
	}
	if forms < 20 {
		t.Errorf("only %d forms were found", forms)
	}
}

func TestAFormThatIsSentAgainGetsItsFirstResult(t *testing.T) {
	f := newFixture(t).signIn()
	first, second := f.createCard(task.Draft{}), f.createCard(task.Draft{})
	for request, form := range map[string]string{
		"POST /tasks/new":                    "title=Pay&at_most_once=on",
		"POST /tasks/" + first + "/comments": "body=hello",
		"POST /tasks":                        "verb=assign&assignee=a&note=yours&card=" + first + "&card=" + second,
	} {
		f.send(request, form+"&request_id=one")
		before := f.lastEventID()
		if f.send(request, form+"&request_id=one").status >= 400 || f.lastEventID() != before {
			t.Errorf("repeating %s was refused, or changed something", request)
		}
		f.send(request, form+"&request_id=two")
		if f.lastEventID() == before {
			t.Errorf("another %s was taken for a repeat", request)
		}
	}
	f.api("GET /tasks/"+second, "").want(200, `"assignee":"a"`, `"body":"yours"`)

	// The first try has changed the card's version, and the page has caught up with that before the second.
	comment := "POST /tasks/" + f.createCard(task.Draft{}) + "/comments"
	f.send(comment, "body=once&if_version=1&request_id=a", wire.RequestIDHeader, "lost").want(303)
	before := f.lastEventID()
	f.send(comment, "body=once&if_version=2&request_id=b", wire.RequestIDHeader, "lost").want(303)
	f.send(comment, "body=once", wire.RequestIDHeader, "lost", "HX-Request", "true").want(200, "did nothing more")
	if f.lastEventID() != before {
		t.Error("the comment was added twice")
	}
	f.send(comment, "body=edited&if_version=2&request_id=b", wire.RequestIDHeader, "lost").want(303)
	if f.lastEventID() == before {
		t.Error("an edited comment was taken for a repeat")
	}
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

func TestTheBoardAnswersNoQuestionThatItShowedOnlyInPart(t *testing.T) {
	f := newFixture(t).signIn()
	ask := func(question string) string {
		id := f.createCard(task.Draft{})
		f.api("POST /tasks/"+id+"/block", `{"kind": "needs_input", "reason": "`+question+`"}`).want(200)
		return id
	}
	short, long := ask("Refund it?"), ask(strings.Repeat("Refund it? ", 60)+"This also deletes the account.")
	f.send("POST /tasks", "verb=unblock&note=yes&card="+short+"&card="+long).want(200, "1 of 2", "open the card")
	f.send("POST /tasks", "verb=promote&note=yes&card="+long).want(422, "open the card")
	f.send("POST /tasks/"+long+"/unblock", "reason=yes").want(303)
}
