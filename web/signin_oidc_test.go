package web

import (
	"io"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"andon/internal/access"
	"andon/internal/wire"
)

func (r response) wantRedirect(location string) {
	r.t.Helper()
	if got := r.want(303).header.Get("Location"); got != location {
		r.t.Errorf("the redirect is to %q, want %q", got, location)
	}
}

func (f *fixture) signIns() []wire.SignIn {
	f.t.Helper()
	return decode[wire.Page[wire.SignIn]](f.api("GET /sign-ins", "").want(200)).Items
}

func TestOIDCSignsInFromTwoTabsAndKeepsNoToken(t *testing.T) {
	f := newOIDCFixture(t)
	first, second := f.start("/attention#row"), f.start("https://example.com/runs?page=2")
	f.send(f.authorize(first, nil), "").wantRedirect("/attention#row")
	f.send(f.authorize(second, nil), "").wantRedirect("/runs?page=2")
	f.send("GET /", "").want(200)
	f.send("GET /settings", "").want(403, "sso:maya has the role responder")
	if s := f.signIns(); len(s) != 1 || s[0].Method != access.ByOIDC || *s[0].Subject != "41" || s[0].Yours {
		t.Errorf("the sign-ins are %+v", s)
	}
	stored := string(must(os.ReadFile(f.home.Database() + "-wal"))(t))
	if strings.Contains(stored, testAccessToken) || strings.Contains(stored, "eyJhbGci") {
		t.Error("a token of the provider's is stored")
	}
}

func TestOIDCRefusesAWrongIDToken(t *testing.T) {
	f := newOIDCFixture(t)
	for name, wrong := range map[string]claims{
		"nonce":          {"nonce": f.start("/").Get("nonce")},
		"no nonce":       {"nonce": nil},
		"audience":       {"aud": "another"},
		"another client": {"aud": []string{"andon", "another"}, "azp": "another"},
		"issuer":         {"iss": "https://other.example.com"},
		"expired":        {"exp": time.Now().Add(-time.Minute).Unix()},
		"no subject":     {"sub": ""},
	} {
		if got := f.signInWith(wrong); got.status != 401 || !strings.Contains(got.body, "could not be verified") {
			t.Errorf("%s gives %d", name, got.status)
		}
	}
	f.provider.key = newSigningKey(t)
	f.signInWith(nil).want(401, "could not be verified")
	f.send("GET /", "").want(303)
}

func TestOIDCRefusesAnAnswerThatThisBrowserDidNotAskFor(t *testing.T) {
	f := newOIDCFixture(t)
	mine, other := f.start("/runs"), f.start("/runs")
	callback := f.authorize(mine, nil)
	for _, state := range []string{"", "wrong"} {
		f.send(strings.Replace(callback, mine.Get("state"), state, 1), "").want(401, "another browser")
	}
	stranger := *f.fixture
	stranger.browser = newBrowser(t)
	stranger.send(callback, "").want(401, "another browser")

	// The code of one attempt does not fit the verifier of another, and trying again still leads to the same page.
	swapped := f.send(strings.Replace(callback, mine.Get("state"), other.Get("state"), 1), "")
	if strings.Contains(swapped.want(401, "invalid_grant", "next=%2Fruns").body, testClientSecret) {
		t.Error("the page has the client's secret")
	}

	f.send(callback, "").wantRedirect("/runs")
	f.send("POST /logout", "").want(303)
	f.send(callback, "").want(401, "is over")
	f.send("GET /", "").want(303)
}

func TestOIDCTellsSomeoneWithNoRoleTheirSubject(t *testing.T) {
	f := newOIDCFixture(t)
	f.signInWith(claims{"sub": "on-call", "groups": []string{"<b>guests"}}).want(403, ">on-call<", "&lt;b&gt;guests")
	f.send("GET /login/oidc/callback?error=access_denied&state="+f.start("/").Get("state"), "").
		want(401, "access_denied")
	f.send("GET /", "").want(303)
}

func TestOIDCReadsGroupsWhereProvidersPutThem(t *testing.T) {
	f := newOIDCFixture(t)
	f.provider.userInfo.Store(&claims{"sub": "someone else", "groups": []string{"on-call"}})
	f.signInWith(claims{"groups": nil}).want(401, "could not be verified")
	f.provider.userInfo.Store(&claims{"sub": "41", "groups": "on-call"})
	f.signInWith(claims{"groups": nil}).wantRedirect("/")
}

func TestAReloadChangesExistingSignInsAndEndsTheirStreams(t *testing.T) {
	f := newOIDCFixture(t)
	f.reload(f.provider.URL, access.Operator)
	f.signInWith(nil).want(303)
	reload := func(issuer string, role access.Role) {
		stream := f.open("GET /live", "")
		f.reload(issuer, role)
		must(io.ReadAll(stream.Body))(t) // This returns only when the server ends the stream.
	}
	f.send("GET /settings", "").want(200, "This browser", "on-call")
	reload(f.provider.URL, access.Viewer)
	f.send("GET /settings", "").want(403, "viewer")
	reload("https://other.example.com", access.Operator)
	f.send("GET /", "").want(303)
	if s := f.signIns(); len(s) != 1 || s[0].Role != nil {
		t.Errorf("the sign-ins are %+v", s)
	}

	f.reload(f.provider.URL, access.Operator)
	f.send("POST /logout", "").want(303)
	callback := f.authorize(f.start("/"), nil)
	f.reload(f.provider.URL+"/other", access.Operator)
	f.send(callback, "").want(401, "provider was changed")
}

func TestTokensWorkWhileTheProviderDoesNot(t *testing.T) {
	f := newOIDCFixture(t)
	f.reload(f.provider.URL+"/", access.Viewer)
	f.send("GET /login/oidc", "").want(503, "must be exactly that")
	f.provider.Close()
	f.send("GET /login/oidc", "").want(503, "no usable answer", `name="token"`)
	t.Setenv("TEST_CLIENT_SECRET", "")
	f.send("GET /login/oidc", "").want(503, "TEST_CLIENT_SECRET is not set")
	f.signIn().send("GET /settings", "").want(200, "Nobody can sign in this way")
	f.send("GET /login/oidc?next=/runs", "").wantRedirect("/runs")
}

func TestOIDCUsesThePublicURLWhateverHostWasBrowsed(t *testing.T) {
	f := newOIDCFixture(t)
	f.publicURL = "https://andon.example.com"
	f.send("GET /login?next=/runs", "").want(200, `href="https://andon.example.com/login/oidc?next=%2Fruns"`)

	// These requests come through a proxy that rewrites the host, so only the public URL says that they are secure.
	secureCookie := func(r response) string {
		t.Helper()
		cookies := r.header.Values("Set-Cookie")
		cookie, attributes, _ := strings.Cut(cookies[len(cookies)-1], ";")
		if !strings.Contains(attributes, "HttpOnly; Secure") {
			t.Errorf("the cookie has %s", attributes)
		}
		return cookie
	}
	f.browser.Jar = nil
	f.reload(f.provider.URL, access.Operator)
	started := f.send("GET /login/oidc", "").want(303)
	query := must(url.Parse(started.header.Get("Location")))(t).Query()
	if got := query.Get("redirect_uri"); got != "https://andon.example.com/login/oidc/callback" {
		t.Errorf("the redirect URI is %s", got)
	}
	signedIn := secureCookie(f.send(f.authorize(query, nil), "", "Cookie", secureCookie(started)).want(303))
	secureCookie(f.send("POST /board/pause", "", "Cookie", signedIn).want(303))
}

func TestAbandonedAttemptsDoNotPileUp(t *testing.T) {
	f := newOIDCFixture(t)
	var last url.Values
	for range 20 {
		last = f.start("/?q=" + strings.Repeat("x", maxNextLength-4))
	}
	size := 0
	for _, cookie := range f.browser.Jar.Cookies(must(url.Parse(f.server.URL + "/login/oidc"))(t)) {
		size += len(cookie.String())
	}
	if size > 7500 { // nginx accepts 8 KB in one header.
		t.Errorf("the cookies have %d bytes", size)
	}
	f.send(f.authorize(last, nil), "").want(303)
}
