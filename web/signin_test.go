package web

import (
	"io"
	"net/url"
	"strings"
	"testing"

	"andon/internal/wire"
)

func TestALinkSignsInOnceAndAPreviewDoesNotUseItUp(t *testing.T) {
	f := newFixture(t)
	created := decode[wire.SignInLink](f.api("POST /sign-in-links", "").want(200))
	link := must(url.Parse(created.URL))(t)
	f.send("GET "+link.RequestURI(), "").want(200)
	f.send("GET /", "").want(303)
	cookie := f.send("POST /login", link.RawQuery).want(303).header.Get("Set-Cookie")
	if !strings.Contains(cookie, "HttpOnly") || !strings.Contains(cookie, "SameSite=Lax") ||
		strings.Contains(cookie, "Secure") {
		t.Errorf("the cookie is %q", cookie)
	}
	f.send("GET /", "").want(200)
	f.send("POST /login", link.RawQuery).want(401, "has been used")
}

func TestSigningInRedirectsOnlyToThisSite(t *testing.T) {
	f := newFixture(t)
	f.send("POST /login", "token=wrong").want(401, "not valid")
	for next, want := range map[string]string{
		"/runs?outcome=crashed": "/runs?outcome=crashed",
		"https://example.com/x": "/x",
		`/a#/../\example.com`:   "/%5Cexample.com",
		"///example.com":        "/",
		`/\example.com`:         "/%5Cexample.com",
	} {
		form := url.Values{"token": {adminToken + "\n"}, "next": {next}}
		if got := f.send("POST /login", form.Encode()).want(303).header.Get("Location"); got != want {
			t.Errorf("%q redirects to %q", next, got)
		}
	}
}

func TestThePublicURLIsTrustedAndGetsSecureCookies(t *testing.T) {
	f := newFixture(t)
	f.publicURL = "https://andon.example.com"
	cookie := f.send("POST /login", "token="+adminToken, "Origin", f.publicURL).want(303).header.Get("Set-Cookie")
	if !strings.Contains(cookie, "Secure") {
		t.Errorf("the cookie is %q", cookie)
	}
}

func TestSigningOutEndsTheSignInAndItsStreams(t *testing.T) {
	f := newFixture(t).signIn()
	serverURL := must(url.Parse(f.server.URL))(t)
	cookie := f.browser.Jar.Cookies(serverURL)[0].String()
	stream := f.open("GET /live", "")
	f.send("POST /logout", "").want(303)
	must(io.ReadAll(stream.Body))(t) // This returns only when the server ends the stream.
	f.send("GET /", "", "Cookie", cookie).want(303)
}
