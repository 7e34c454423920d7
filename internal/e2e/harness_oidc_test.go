package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
)

const giteaPassword = "made-up-password"

// giteaSignIn is a Gitea that a server trusts. Its user "maya" is in the organization "on-call", whose members are
// responders, so Andon records her actions under the name "sso:maya".
type giteaSignIn struct {
	*gitea
	clientID string
}

// startServerWithGitea marks the test as parallel, and starts Gitea and a server that trusts it.
// The configuration must have no server section.
func startServerWithGitea(t *testing.T, configuration string) (*server, *giteaSignIn) {
	t.Helper()
	t.Parallel()
	g := &giteaSignIn{gitea: startGitea(t)}
	g.createUser("maya")
	g.call(t, http.MethodPost, "/orgs", object{"username": "on-call", "visibility": "private"})
	var team struct{ ID int }
	created := g.call(t, http.MethodPost, "/orgs/on-call/teams",
		object{"name": "nights", "permission": "read", "units": []string{"repo.code"}})
	noError(t, json.Unmarshal([]byte(created), &team))
	g.call(t, http.MethodPut, fmt.Sprintf("/teams/%d/members/maya", team.ID), nil)

	// Gitea must know the server's address before the server can be given its secret.
	s := newServer(t, t.TempDir(), "")
	t.Cleanup(s.cleanUp)
	listener := must(net.Listen("tcp", s.loopbackHost()+":0"))(t)
	address := listener.Addr().String()
	noError(t, listener.Close())
	var app struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
	}
	created = g.call(t, http.MethodPost, "/user/applications/oauth2", object{
		"name": "Andon", "confidential_client": true,
		"redirect_uris": []string{"http://" + address + "/login/oidc/callback"},
	})
	noError(t, json.Unmarshal([]byte(created), &app))
	g.clientID = app.ID

	s.writeConfig(configuration + g.serverSection("{responder: {groups: [on-call]}}"))
	s.args = []string{"--addr", address}
	s.env = append(s.env, "OIDC_CLIENT_SECRET="+app.Secret)
	s.start()
	return s, g
}

// serverSection returns the part of config.yaml that trusts this Gitea.
func (g *giteaSignIn) serverSection(roles string) string {
	const section = "\nserver:\n  oidc: {issuer: %q, client_id: %s, client_secret_env: OIDC_CLIENT_SECRET, roles: %s}\n"
	return fmt.Sprintf(section, g.url, g.clientID, roles)
}

func (g *giteaSignIn) createUser(name string) {
	runCommand(g.t, g.command("admin", "user", "create", "--username", name, "--password", giteaPassword,
		"--email", name+"@example.test", "--must-change-password=false"))
}

// signOut ends the browser's sign-in, and waits for the sign-in page.
func (b *browser) signOut() {
	b.t.Helper()
	b.runScript(elementJS(`form[action="/logout"]`) + ".requestSubmit()")
	b.waitForText("h1", "Sign in")
}

// signInThroughGitea opens a link in a browser that is signed out, and signs in as a user of Gitea for the first time.
// It returns once the browser is on a live page.
func (b *browser) signInThroughGitea(link, user string) {
	b.t.Helper()
	b.do(chromedp.Navigate(link))
	b.click(`a[href*="/login/oidc"]`)
	b.typeInto("#user_name", user)
	b.typeInto("#password", giteaPassword)
	b.click(`form[action="/user/login"] button.primary`)
	b.click("#authorize-app")
	b.waitForText(".pulse", "Live")
}
