package web

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"strings"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func (f *fixture) token(name, role string) string {
	f.t.Helper()
	return decode[wire.Token](f.api("POST /tokens", fmt.Sprintf(`{"name": %q, "role": %q}`, name, role)).want(201)).Token
}

// as is another browser on the same server, signed in with a token.
func (f *fixture) as(token string) *fixture {
	f.t.Helper()
	other := *f
	other.browser = &http.Client{Jar: must(cookiejar.New(nil))(f.t), CheckRedirect: f.browser.CheckRedirect}
	other.send("POST /login", "token="+token).want(303)
	return &other
}

func TestATokenIsShownOnceAndNeverStored(t *testing.T) {
	f := newFixture(t)
	token := decode[wire.Token](f.api("POST /tokens", `{"name": "Vera", "role": "VIEWER"}`, wire.RequestIDHeader, "1").want(201)).Token
	list := f.api("GET /tokens", "").want(200, `"vera"`, `"viewer"`).body
	stored := string(must(os.ReadFile(f.home.Database()))(t)) + string(must(os.ReadFile(f.home.Database()+"-wal"))(t))
	if strings.Contains(list+stored, token) {
		t.Error("the token can be read again")
	}
	f.api("POST /tokens", `{"name": "vera", "role": "operator"}`).want(409, "is taken")
	f.api("POST /tokens", `{"name": "dispatcher", "role": "operator"}`).want(409, "is taken")
	f.api("POST /tokens", `{"name": "x", "role": "king"}`).want(422, "viewer, emitter or operator")
	f.api("DELETE /tokens/admin", "").want(409, "admin.token")
	f.api("DELETE /tokens/x", "").want(404)
}

func TestEmittersAndWorkersCannotSignIn(t *testing.T) {
	f := newFixture(t)
	f.send("POST /login", "token="+f.token("emil", "emitter")).want(403, "emitter")
	f.send("POST /login", "token="+f.running(task.Settings{}).Token).want(401)
	f.send("GET /", "").want(303)
}

func TestRevokingEndsSignInsLinksAndOpenStreams(t *testing.T) {
	f := newFixture(t)
	token, other := f.token("otto", "operator"), f.as(f.token("vera", "viewer"))
	bearer, browser := []string{"Authorization", "Bearer " + token}, f.as(token)
	_, link, _ := strings.Cut(decode[wire.SignInLink](f.send("POST /api/v1/sign-in-links", "", bearer...).want(200)).URL, "?")
	streams := []*http.Response{browser.open("GET /live", ""), f.open("GET /api/v1/events/live", "", bearer...)}

	f.api("DELETE /tokens/otto", "").want(204)
	f.token("otto", "operator") // a new token of that name brings nothing back
	f.create(task.Draft{Settings: task.Settings{Title: "Too late"}})
	for _, stream := range streams {
		if said := must(io.ReadAll(stream.Body))(t); stream.StatusCode != http.StatusOK || strings.Contains(string(said), "Too late") {
			t.Errorf("%s gave %d: %s", stream.Request.URL, stream.StatusCode, said)
		}
	}
	browser.send("GET /", "").want(303)
	f.send("POST /login", link).want(401)
	other.send("GET /", "").want(200)
}

func TestATokensNameIsTheActor(t *testing.T) {
	f := newFixture(t)
	otto, emil := f.token("otto", "operator"), f.token("emil", "emitter")
	id := string(decode[wire.Task](f.send("POST /api/v1/tasks", `{"title": "A card"}`, "Authorization", "Bearer "+otto).want(201)).ID)
	f.as(f.token("olga", "operator")).send("POST /tasks/"+id+"/archive", "").want(303)
	f.send("POST /api/v1/tasks/"+id+"/comments", `{"body": "Why?"}`, "Authorization", "Bearer "+otto)
	f.send("POST /api/v1/streams/orders/events", `{"events": [{"kind": "paid"}]}`, "Authorization", "Bearer "+emil).want(200)

	events := decode[wire.Page[wire.Event]](f.api("GET /events", "")).Items
	if got := fmt.Sprint(wire.List(events, func(e wire.Event) string { return e.Actor })); got != "[otto olga otto emil]" {
		t.Errorf("the actors are %s", got)
	}
	if show := decode[wire.Show](f.api("GET /tasks/"+id, "")); show.Task.CreatedBy != "otto" || show.Comments[0].Author != "otto" {
		t.Errorf("the card is %+v", show)
	}
}
