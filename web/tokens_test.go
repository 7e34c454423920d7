package web

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestATokenIsShownOnceAndNeverStored(t *testing.T) {
	f := newFixture(t)
	created := f.api("POST /tokens", `{"name": "Vera", "role": "VIEWER"}`, wire.RequestIDHeader, "1").want(201)
	token := decode[wire.Token](created).Token
	list := f.api("GET /tokens", "").want(200, `"vera"`, `"viewer"`).body
	database := must(os.ReadFile(f.home.Database()))(t)
	wal := must(os.ReadFile(f.home.Database() + "-wal"))(t)
	if strings.Contains(list+string(database)+string(wal), token) {
		t.Error("the token can be read again")
	}
	f.api("POST /tokens", `{"name": "vera", "role": "operator"}`).want(409, "is taken")
	f.api("POST /tokens", `{"name": "dispatcher", "role": "operator"}`).want(409, "is taken")
	f.api("POST /tokens", `{"name": "x", "role": "king"}`).want(422, "viewer, emitter, responder or operator")
	f.api("DELETE /tokens/admin", "").want(409, "admin.token")
	f.api("DELETE /tokens/x", "").want(404)
}

func TestEmittersAndWorkersCannotSignIn(t *testing.T) {
	f := newFixture(t)
	f.send("POST /login", "token="+f.createToken("emil", "emitter")).want(403, "emitter")
	f.send("POST /login", "token="+f.startRun(task.Settings{}).Token).want(401)
	f.send("GET /", "").want(303)
}

func TestRevokingEndsSignInsLinksAndOpenStreams(t *testing.T) {
	f := newFixture(t)
	token := f.createToken("otto", "operator")
	other := f.signedInAs(f.createToken("vera", "viewer"))
	browser := f.signedInAs(token)
	link := decode[wire.SignInLink](f.apiAs(token, "POST /sign-in-links", "").want(200))
	_, linkQuery, _ := strings.Cut(link.URL, "?")
	streams := []*http.Response{
		browser.open("GET /live", ""),
		f.open("GET /api/v1/events/live", "", bearer(token)...),
	}

	f.api("DELETE /tokens/otto", "").want(204)
	f.createToken("otto", "operator") // A new token with the same name must not restore any access.
	f.createCard(task.Draft{Settings: task.Settings{Title: "Too late"}})
	for _, stream := range streams {
		received := string(must(io.ReadAll(stream.Body))(t))
		if stream.StatusCode != http.StatusOK || strings.Contains(received, "Too late") {
			t.Errorf("%s gave %d: %s", stream.Request.URL, stream.StatusCode, received)
		}
	}
	browser.send("GET /", "").want(303)
	f.send("POST /login", linkQuery).want(401)
	other.send("GET /", "").want(200)
}

func TestATokensNameIsTheActor(t *testing.T) {
	f := newFixture(t)
	otto := f.createToken("otto", "operator")
	emil := f.createToken("emil", "emitter")
	id := string(decode[wire.Task](f.apiAs(otto, "POST /tasks", `{"title": "A card"}`).want(201)).ID)
	f.signedInAs(f.createToken("olga", "operator")).send("POST /tasks/"+id+"/archive", "").want(303)
	f.apiAs(otto, "POST /tasks/"+id+"/comments", `{"body": "Why?"}`)
	f.apiAs(emil, "POST /streams/orders/events", `{"events": [{"kind": "paid"}]}`).want(200)

	events := decode[wire.Page[wire.Event]](f.api("GET /events", "")).Items
	actors := wire.ConvertAll(events, func(e wire.Event) string { return e.Actor })
	if got := fmt.Sprint(actors); got != "[otto olga otto emil]" {
		t.Errorf("the actors are %s", got)
	}
	show := decode[wire.Show](f.api("GET /tasks/"+id, ""))
	if show.Task.CreatedBy != "otto" || show.Comments[0].Author != "otto" {
		t.Errorf("the card is %+v", show)
	}
}

func TestAnExpiredTokenSaysSoAndItsStreamsEnd(t *testing.T) {
	f := newFixture(t)
	token := f.createToken("vera", "viewer")
	streams := []*http.Response{
		f.signedInAs(token).open("GET /live", ""),
		f.open("GET /api/v1/events/live", "", bearer(token)...),
	}
	db := must(sql.Open("sqlite3", f.home.Database()))(t)
	defer db.Close()
	must(db.Exec(`UPDATE tokens SET expires_at = 1000 WHERE name = 'vera'`))(t)

	f.createCard(task.Draft{Settings: task.Settings{Title: "Too late"}})
	for _, stream := range streams {
		if received := string(must(io.ReadAll(stream.Body))(t)); strings.Contains(received, "Too late") {
			t.Errorf("%s gave %s", stream.Request.URL, received)
		}
	}
	f.apiAs(token, "GET /tasks", "").want(401, "the token vera expired on 1970-01-01")
	f.send("POST /login", "token="+token).want(401, "expired on")
}
