package web

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"
	"testing"

	"andon/internal/access"
	"andon/internal/wire"
)

// shownID returns the id that the button with the given action sends.
func (r response) shownID(action string) string {
	r.t.Helper()
	return r.findFirst(`action="` + action + `".*?name="id" value="(\w+)"`)
}

// invite returns the query of a new invitation's link.
func (f *fixture) invite(body string) string {
	f.t.Helper()
	_, query, _ := strings.Cut(decode[wire.Invitation](f.api("POST /invitations", body).want(201)).URL, "?")
	return query
}

// newLink returns the query of a new sign-in link of the admin's.
func (f *fixture) newLink() string {
	f.t.Helper()
	_, query, _ := strings.Cut(decode[wire.SignInLink](f.api("POST /sign-in-links", "").want(200)).URL, "?")
	return query
}

func TestSecretsFromTheSettingsPageAreShownOnceAndNeverStored(t *testing.T) {
	f := newFixture(t).signIn()
	const secretPattern = `secret" tabindex="0">([^<]+)<`
	token := f.send("POST /settings/tokens", "name=ci&role=emitter&expires=30d", wire.RequestIDHeader, "1").
		want(200).findFirst(secretPattern)
	link := f.send("POST /settings/invitations", "name=maya&role=responder", wire.RequestIDHeader, "2").
		want(200).findFirst(secretPattern)
	_, code, _ := strings.Cut(link, "=")
	f.send("POST /settings/tokens", "name=ci&role=emitter&expires=30d", wire.RequestIDHeader, "1").want(409, "is taken")
	f.send("POST /settings/tokens", "name=x&role=emitter&expires=soon").want(422, "not a duration")
	f.send("POST /settings/invitations", "name=x&role=emitter").want(422, "viewer, responder or operator")
	f.api("POST /tokens", `{"name": "x", "role": "viewer", "expires_in_seconds": 0}`).want(422, "above zero")

	later := f.send("GET /settings", "").want(200, "<b>ci</b>", "expires", "<b>maya</b>").body +
		f.api("GET /invitations", "").want(200, `"invited_by":"admin"`).body +
		string(must(os.ReadFile(f.home.Database()+"-wal"))(t))
	if strings.Contains(later, token) || strings.Contains(later, code) {
		t.Error("a secret can be read again")
	}
}

func TestAStaleButtonLeavesANewerTokenOrInvitationAlone(t *testing.T) {
	f := newFixture(t).signIn()
	const revoke, withdraw = "/settings/tokens/ci/revoke", "/settings/invitations/maya/withdraw"
	f.createToken("ci", "viewer")
	f.invite(`{"name": "maya", "role": "viewer"}`)
	stale := f.send("GET /settings", "")
	f.api("DELETE /tokens/ci", "").want(204)
	token := f.createToken("ci", "viewer")
	invitation := f.invite(`{"name": "maya", "role": "viewer", "again": true}`)

	for _, action := range []string{revoke, withdraw} {
		f.send("POST "+action, "id="+stale.shownID(action)).want(409, "nothing was changed")
		f.send("POST "+action, "").want(422)
	}
	f.apiAs(token, "GET /tasks", "").want(200)
	f.send("GET /login?"+invitation, "").want(200)

	fresh := f.send("GET /settings", "")
	for _, action := range []string{revoke, withdraw, revoke, withdraw} { // A repeat gets the first answer.
		f.send("POST "+action, "id="+fresh.shownID(action), wire.RequestIDHeader, "1").want(303)
	}
	f.apiAs(token, "GET /tasks", "").want(401)
	f.send("GET /login?"+invitation, "").want(401, "withdrawn")
}

func TestAnInvitationSignsInUnderItsNameUntilThatIsEnded(t *testing.T) {
	f := newFixture(t).signIn()
	invitation := f.invite(`{"name": "maya", "role": "operator"}`)
	preview := f.send("GET /login?"+invitation, "").want(200, "Sign in as maya", "That sign-in will end")
	if strings.Contains(preview.body, "data-submit-at-once") {
		t.Error("opening the link uses it up")
	}
	maya := *f
	maya.browser = newBrowser(t)
	maya.send("POST /login", invitation).want(303)
	maya.send("POST /login", invitation).want(401, "has been used", "Continue as maya")
	maya.send("POST /board/pause", "").want(303)
	f.api("GET /events", "").want(200, `"actor":"maya"`)

	signIns := f.signIns()
	if len(signIns) != 2 {
		t.Fatalf("the sign-ins are %+v", signIns)
	}
	for _, s := range signIns {
		if s.Yours != (s.Name == "admin") || (s.Method == access.ByInvitation) != (s.Name == "maya") {
			t.Errorf("a sign-in is %+v", s)
		}
	}
	page := f.api("GET /sign-ins?limit=1", "").want(200, signIns[0].ID)
	f.api("GET /sign-ins?cursor="+*decode[wire.Page[wire.SignIn]](page).NextCursor, "").want(200, signIns[1].ID)

	stream := maya.open("GET /live", "")
	f.send("POST "+f.send("GET /settings", "").findFirst(`action="([^"]+/end)"`), "").want(303)
	must(io.ReadAll(stream.Body))(t) // This returns only when the server ends the stream.
	maya.send("GET /", "").want(303)
	f.send("GET /", "").want(200, "Ended a sign-in of maya")
	f.api("DELETE /sign-ins/000000000000", "").want(404)
}

func TestAnOperatorsLinkReplacesAViewersSignIn(t *testing.T) {
	f := newFixture(t)
	vera := f.signedInAs(f.createToken("vera", "viewer"))
	oldCookie := vera.browser.Jar.Cookies(must(url.Parse(f.server.URL))(t))[0].String()
	vera.send("GET /login?link=old", "").want(401, "has been used", "Continue as vera")
	vera.send("GET /", "").want(200)

	link := f.newLink()
	vera.send("GET /login?"+link, "").want(200, "data-submit-at-once")
	vera.send("POST /login", link).want(303)
	vera.send("GET /settings", "").want(200, "no longer signed in as vera")
	f.send("GET /", "", "Cookie", oldCookie).want(303)
	vera.send("GET /login?"+link, "").wantRedirect("/")
}

func TestALinkAsksBeforeItChangesTheNameOfSomeoneWhoActs(t *testing.T) {
	f := newFixture(t).signIn()
	link := f.newLink()
	f.send("GET /login?"+link, "").want(200, "data-submit-at-once")
	for _, role := range []access.Role{access.Responder, access.Operator} {
		name := "a-" + string(role)
		page := f.signedInAs(f.createToken(name, string(role))).send("GET /login?"+link, "").
			want(200, "Sign in as admin", "That sign-in will end", "Stay signed in as "+name)
		if strings.Contains(page.body, "data-submit-at-once") {
			t.Errorf("opening the link signs %s in as admin", name)
		}
	}
}

func TestWhatAnOperatorHasHandedOutCanBeFoundByTheirName(t *testing.T) {
	f := newFixture(t).signIn()
	otto := f.createToken("otto", "operator")
	f.signedInAs(otto).send("POST /settings/tokens", "name=spare&role=operator").want(200)
	invitation := decode[wire.Invitation](f.apiAs(otto, "POST /invitations", `{"name": "lee", "role": "operator"}`))
	lee := *f
	lee.browser = newBrowser(t)
	lee.send("POST /login", must(url.Parse(invitation.URL))(t).RawQuery).want(303)
	f.api("DELETE /tokens/otto", "").want(204)

	f.send("GET /settings", "").want(200, "By otto", "Invited by otto")
	f.api("GET /tokens", "").want(200, `"name":"spare","role":"operator","created_by":"otto"`)
	f.api("GET /sign-ins", "").want(200, `"invited_by":"otto"`)
}

func TestTheSettingsPageShowsOnlyTheStartOfALongList(t *testing.T) {
	f := newFixture(t).signIn()
	for i := range maxAccessRows + 1 {
		f.createToken(fmt.Sprintf("t%03d", i), "viewer")
		f.invite(fmt.Sprintf(`{"name": "i%03d", "role": "viewer"}`, i))
	}
	page := f.send("GET /settings", "").want(200, "andon token list", "andon invitation list")
	for list, last := range map[string]string{"tokens": "t100", "invitations": "i100"} {
		if rows := strings.Count(page.body, `<tr id="`+strings.TrimSuffix(list, "s")+"-"); rows != maxAccessRows {
			t.Errorf("the page has %d %s", rows, list)
		}
		f.api("GET /"+list+"?limit=50&cursor=50", "").want(200, `"next_cursor":"100"`)
		f.api("GET /"+list+"?limit=50&cursor=100", "").want(200, last, `"next_cursor":null`)
	}
}
