package web

import "testing"

func TestAnErrorPageLeadsOnAndShowsCommandsAsCode(t *testing.T) {
	f := newFixture(t).signIn()
	f.send("GET /tasks/t_12345678", "").want(404, ": <code>andon list</code> shows", "Go to the board").
		wantNone("Go back")
	f.send("GET /nowhere", "", "Referer", f.server.URL+"/runs").want(404, `href="/runs">Go back`, "Go to the board")
}
