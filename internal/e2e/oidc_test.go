package e2e

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"andon/internal/wire"
)

var (
	hiddenField  = regexp.MustCompile(`<input type="hidden" name="(\w+)" value="([^"]*)"`)
	shownSubject = regexp.MustCompile(`id="subject"[^>]*>([^<]+)<`)
)

// giteaUser is a browser without scripts that is signed in to Gitea.
type giteaUser struct {
	t      *testing.T
	gitea  string
	client *http.Client
}

func (g *giteaSignIn) user(name string) giteaUser {
	u := giteaUser{g.t, g.url, &http.Client{Jar: must(cookiejar.New(nil))(g.t)}}
	u.read(u.client.PostForm(g.url+"/user/login", url.Values{"user_name": {name}, "password": {giteaPassword}}))
	return u
}

// read returns the address at which a request has ended, and the page there.
func (u giteaUser) read(response *http.Response, err error) (address, page string) {
	u.t.Helper()
	noError(u.t, err)
	defer response.Body.Close()
	return response.Request.URL.String(), string(must(io.ReadAll(response.Body))(u.t))
}

// signIn goes from a server to Gitea and back, and consents if Gitea asks.
func (u giteaUser) signIn(s *server) (address, page string) {
	u.t.Helper()
	address, page = u.read(u.client.Get(s.url() + "/login/oidc?next=/runs"))
	if !strings.HasPrefix(address, u.gitea) {
		return address, page
	}
	form := url.Values{"granted": {"true"}}
	for _, field := range hiddenField.FindAllStringSubmatch(page, -1) {
		form.Set(field[1], html.UnescapeString(field[2]))
	}
	return u.read(u.client.PostForm(u.gitea+"/login/oauth/grant", form))
}

func TestSigningInThroughGitea(t *testing.T) {
	s, g := startServerWithGitea(t, fastConfig)
	wantSignIn := func(u giteaUser, name, role string) {
		t.Helper()
		if address, page := u.signIn(s); address != s.url()+"/runs" {
			t.Fatalf("signing in ends at %s: %s", address, page)
		}
		newest := andonJSON[[]wire.SignIn](s, "sign-in", "list")[0]
		if newest.Name != name || string(*newest.Role) != role || *newest.Issuer != g.url {
			t.Errorf("the sign-in is %s", toJSON(newest))
		}
	}
	maya := g.user("maya")
	wantSignIn(maya, "sso:maya", "responder")

	// Someone in no group is told their subject. Their name at Gitea gives them nothing of the admin's.
	g.createUser("dispatcher")
	outsider := g.user("dispatcher")
	_, page := outsider.signIn(s)
	wantContains(t, page, "You have no role here yet")
	subject := shownSubject.FindStringSubmatch(page)[1]
	s.writeConfig(fastConfig + g.serverSection("{operator: {subjects: ["+subject+"]}, viewer: {groups: [on-call]}}"))
	s.andon("reload")
	wantSignIn(outsider, "sso:dispatcher", "operator")
	_, page = maya.read(maya.client.Get(s.url() + "/settings"))
	wantContains(t, page, "sso:maya has the role viewer")

	// A group that is removed at Gitea counts no longer at the next sign-in.
	g.call(t, http.MethodDelete, "/orgs/on-call/members/maya", nil)
	maya.read(maya.client.PostForm(s.url()+"/logout", nil))
	_, page = maya.signIn(s)
	wantContains(t, page, "You have no role here yet")

	// The server starts while Gitea is down, and both tokens and existing sign-ins work.
	g.stop()
	s.kill()
	s.start()
	s.getPage("/settings")
	_, page = outsider.read(outsider.client.Get(s.url() + "/settings"))
	wantContains(t, page, "This browser")
	_, page = maya.signIn(s)
	wantContains(t, page, "The sign-in provider gave no usable answer")
}

func TestALinkLeadsThroughGiteaToItsRow(t *testing.T) {
	s, g := startServerWithGitea(t, fastConfig)
	axe := axeSource(t)
	b := s.openBrowser(t)
	b.signOut()
	b.wantNoAxeViolations(axe)
	b.wantFitsSmallScreens()

	link := s.url() + "/attention#cause-0123456789ab"
	b.signInThroughGitea(link, "maya")
	b.waitForExpr("location.href", link)

	setRoles := func(roles string) {
		s.writeConfig(fastConfig + g.serverSection(roles))
		s.andon("reload")
	}
	setRoles("{operator: {groups: [on-call]}}")
	b.open("/settings")
	b.allowConsoleErrors("403", "401")
	setRoles("{viewer: {groups: [on-call]}}")
	b.waitForText("#notice", "You may no longer open this page")

	s.writeConfig(fastConfig)
	s.andon("reload")
	b.waitForText("#notice", "Your sign-in has ended")
}
