package web

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"andon/internal/health"
	"andon/internal/task"
)

func (f *fixture) signedInAsResponder() *fixture {
	return f.signedInAs(f.createToken("on-call", "responder"))
}

// pageButton is a button with what a press of it sends.
type pageButton struct {
	label, action string
	fields        url.Values
}

// buttons lists the buttons of a page that change the board. A note that they take is filled in.
func (f *fixture) buttons(page string) []pageButton {
	var buttons []pageButton
	root := must(html.Parse(strings.NewReader(f.send("GET "+page, "").body)))(f.t)
	for form := range root.Descendants() {
		method, _ := attributeOf(form, "method")
		action, _ := attributeOf(form, "action")
		if method == "post" && action != "/logout" {
			buttons = append(buttons, buttonsOf(form, action)...)
		}
	}
	return buttons
}

func buttonsOf(form *html.Node, action string) []pageButton {
	var buttons []pageButton
	shared := url.Values{}
	for node := range form.Descendants() {
		name, _ := attributeOf(node, "name")
		value, _ := attributeOf(node, "value")
		inputType, _ := attributeOf(node, "type")
		label := strings.TrimSpace(textOf(node))
		switch {
		case node.Data == "textarea":
			shared.Set(name, "A note")
		case inputType == "hidden" || (inputType == "radio" && !shared.Has(name)):
			shared.Set(name, value)
		case node.Data == "button" && inputType != "button" && label != "":
			buttons = append(buttons, pageButton{label: label, action: action, fields: url.Values{name: {value}}})
		}
	}
	for _, button := range buttons {
		button.fields.Del("")
		maps.Copy(button.fields, shared)
	}
	return buttons
}

func describeButtons(buttons []pageButton) []string {
	var descriptions []string
	for _, button := range buttons {
		descriptions = append(descriptions, button.label+" at "+button.action)
	}
	return descriptions
}

func TestAResponderHasEveryButtonOnAttention(t *testing.T) {
	f := newTroubledFixture(t)
	want := describeButtons(f.buttons("/attention"))
	got := describeButtons(f.signedInAsResponder().buttons("/attention"))
	if !slices.Equal(got, want) || len(want) < 20 {
		t.Errorf("a responder has the buttons\n%q\nand an operator has\n%q", got, want)
	}
}

var numbersAndIDs = regexp.MustCompile(`t_\w+|\d+`)

func TestNoButtonThatAResponderSeesIsRefused(t *testing.T) {
	for _, start := range []string{"/attention", "/"} {
		responder := newTroubledFixture(t).signedInAsResponder()
		pages := slices.Sorted(maps.Keys(responder.crawlAs("a responder").pages))
		pressed := map[string]bool{}
		for _, page := range append([]string{start}, pages...) {
			responder.pressNewButtons(page, pressed)
		}
		if len(pressed) < 20 {
			t.Errorf("only these buttons were pressed: %q", slices.Sorted(maps.Keys(pressed)))
		}
	}
}

// pressNewButtons presses one button of each kind that is not in pressed. It loads the page again after each press,
// because a button that is out of date would be refused for that, whoever had pressed it.
func (f *fixture) pressNewButtons(page string, pressed map[string]bool) {
	path, _, _ := strings.Cut(page, "?")
	for _, button := range f.buttons(page) {
		kind := numbersAndIDs.ReplaceAllString(path+": "+button.label+" at "+button.action, "N")
		if pressed[kind] {
			continue
		}
		pressed[kind] = true
		answer := f.send("POST "+button.action, button.fields.Encode())
		if answer.status == http.StatusForbidden || answer.status >= 500 {
			f.t.Errorf("%s gives a responder %d", kind, answer.status)
		}
		f.pressNewButtons(page, pressed)
		return
	}
}

func TestAResponderReviewsButCannotLandUnderLandNone(t *testing.T) {
	f := newReviewFixture(t, task.LandNone)
	responder := f.signedInAsResponder()
	page, run := f.createReview("Add a menu", patchOf("menu.txt", "soup"))
	f.send("GET "+page, "").want(200, "Approve and land")
	responder.send("GET "+page, "").want(200, ">Approve<", "Request changes").wantNone("Approve and land", ">Edit</a>")
	responder.press(page, page+"/review", "verb=land").want(403, "land: none")

	responder.addDraft(run, "line=7&body=Add+bread").want(303)
	responder.press(page, page+"/review", "").want(303)
	if comments := f.details(page).Comments; len(comments) != 1 || comments[0].Author != "on-call" {
		t.Errorf("the card has the comments %+v", comments)
	}

	f.finishWork(patchOf("menu.txt", "soup", "bread"))
	responder.press(page, page+"/review", "verb=approve").want(303)
	f.send("GET "+page, "").want(200, page+"/land")
	responder.send("GET "+page, "").want(200).wantNone(page + "/land")
	responder.send("POST "+page+"/land", "").want(403)
	if card := f.details(page); card.Status != task.Done || card.Stage == task.StageLand {
		t.Errorf("the card is %s at the stage %s", card.Status, card.Stage)
	}

	f.setLand(task.LandMerge)
	page, _ = f.createReview("Add prices", patchOf("prices.txt", "5"))
	responder.press(page, page+"/review", "verb=approve").want(303)
	if stage := f.details(page).Stage; stage != task.StageLand {
		t.Errorf("under land: merge, a responder's approval leaves the card at the stage %s", stage)
	}
}

func TestAResponderApprovesAPlanButCannotChangeIt(t *testing.T) {
	f := newStepsFixture(t)
	responder := f.signedInAsResponder()
	page := f.proposePlan("Two steps", stepDrafts("schema", "checkout schema"))
	step := "/tasks/" + f.stepID(page, "checkout")
	responder.send("GET "+page, "").want(200, "Approve plan").wantNone(">Edit<", ">Remove<")
	responder.send("POST "+step+"/archive", "").want(403)
	responder.send("POST "+step+"/links/unlink", "parent_id="+f.stepID(page, "schema")).want(403)
	responder.press(page, page+"/review", "verb=approve").want(303)
	if steps := f.details(page).Steps; steps.Proposed || steps.Total != 2 {
		t.Errorf("the card's steps are %+v", steps)
	}
}

func TestAResponderCanDoNoMoreThanTheButtonsDo(t *testing.T) {
	f, cards := newFixtureWithProblems(t)
	token := f.createToken("on-call", "responder")
	responder := f.signedInAs(token)
	blocked, done, running, triage, queued, child := cards[0], cards[2], cards[3], cards[4], cards[5], cards[6]
	f.apply(queued, task.Archive)
	before := f.lastEventID()

	for _, request := range []struct{ page, form, endpoint, body string }{
		{page: "/tasks/" + running + "/archive"},
		{page: "/tasks/" + blocked + "/archive"},
		{page: "/tasks/" + blocked + "/complete"},
		{page: "/tasks/" + running + "/reclaim"},
		{page: "/tasks/" + running + "/block", form: "reason=no", body: `{"reason": "no"}`},
		{page: "/tasks/" + blocked + "/assign", form: "assignee=keyless", body: `{"assignee": "keyless"}`},
		{page: "/tasks/" + blocked + "/unblock", form: "max_cost_usd=900", body: `{"max_cost_usd": 900}`},
		{page: "/tasks/" + done + "/reopen"},
		{page: "/tasks/" + queued + "/reopen"},
		{
			page: "/tasks/" + blocked + "/unblock", form: "verb=complete",
			endpoint: "POST /tasks/" + blocked + "/complete",
		},
		{
			page: "/tasks/" + child + "/links/unlink", form: "parent_id=" + blocked,
			endpoint: "DELETE /links", body: `{"parent_id": "` + blocked + `", "child_id": "` + child + `"}`,
		},
		{page: "/schedules/nightly/run"},
		{page: "/gc", endpoint: "POST /data/gc"},
	} {
		responder.send("POST "+request.page, request.form).want(403, "operator")
		f.apiAs(token, cmp.Or(request.endpoint, "POST "+request.page), request.body).want(403, "operator")
	}
	f.apiAs(token, "POST /data/backup", `{"file": "`+t.TempDir()+`/copy.db"}`).want(403)
	if f.lastEventID() != before {
		t.Error("a request that was refused has changed the board")
	}

	if err := f.store.SetServerProblem(t.Context(), health.DiskSpace, "the disk is nearly full"); err != nil {
		t.Fatal(err)
	}
	f.apiAs(token, "POST /data/gc", `{"older_than": 0}`).want(403)
	f.apiAs(token, "POST /data/gc", "").want(200)
	f.apiAs(token, "POST /tasks/"+triage+"/archive", "").want(200)
	f.apply(blocked, task.Archive)
	f.apiAs(token, "POST /tasks/"+blocked+"/reopen", "").want(200)
}

func TestAResponderIsToldThatACardHasChangedAndNotThatItsButtonIsForbidden(t *testing.T) {
	f := newFixture(t)
	responder := f.signedInAsResponder()
	id := f.createCard(task.Draft{Status: task.Triage})
	archive := responder.buttons("/attention")[1]
	f.apply(id, task.Promote(""))
	responder.send("POST "+archive.action, archive.fields.Encode()).want(409, "has changed")
}

func TestEveryRefreshNamesTheOneWhoAskedForIt(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"day-shift", "night-shift"} {
		browser := f.signedInAs(f.createToken(name, "responder"))
		browser.send("GET /", "", "HX-Request", "true").want(200, "<b>"+name+"</b>").wantNone(`href="/settings"`)
	}
	f.signIn().send("GET /", "").want(200, "<b>admin</b>", `href="/settings"`)
}

func TestAResponderRaisesACostLimitOnlyAsFarAsItsButtonOffers(t *testing.T) {
	f := newAgentFixture(t, "max_cost_usd: 5")
	responder := f.signedInAsResponder()
	page := f.createAtCostLimit()
	responder.press(page, page+"/unblock", "max_cost_usd=1000").want(403)
	responder.press(page, page+"/unblock", "max_cost_usd=10").want(303)
	if limit := f.details(page).CostLimit; limit != 10*task.Dollar {
		t.Errorf("the limit is %s", limit)
	}
}
