package web

import (
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestEveryRouteRefusesWhomItShould(t *testing.T) {
	anonymous, signedIn := newFixture(t), newFixture(t).signIn()
	runToken := anonymous.running(task.Settings{}).Token
	open := regexp.MustCompile(`^(/login|/healthz|/static/.*|/api/v1/openapi.*)$`)
	walked := 0
	err := chi.Walk(anonymous.server.Config.Handler.(chi.Routes), func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if open.MatchString(route) {
			return nil
		}
		walked++
		request := method + " " + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(regexp.MustCompile(`\{\w+:(\w+).*?\}`).ReplaceAllString(route, "$1"), "1")
		want := func(who string, status int, a answer) {
			if a.status != status {
				t.Errorf("%s %s gives %d, want %d", request, who, a.status, status)
			}
		}
		switch {
		case strings.HasPrefix(route, wire.Prefix):
			want("with no token", 401, anonymous.send(request, ""))
			want("with a wrong token", 401, anonymous.send(request, "", "Authorization", "Bearer andon_wrong"))
			want("with only a cookie", 401, signedIn.send(request, ""))
			if strings.Contains(route, "/worker/") {
				want("as the admin", 403, anonymous.send(request, "", "Authorization", "Bearer "+adminToken))
			} else {
				want("with a run token", 403, anonymous.send(request, "", "Authorization", "Bearer "+runToken))
			}
		case method == http.MethodGet:
			want("signed out", 303, anonymous.send(request, ""))
			want("signed out, from htmx", 401, anonymous.send(request, "", "HX-Request", "true"))
		default:
			want("signed out", 401, anonymous.send(request, ""))
			want("from another site", 403, signedIn.send(request, "", "Sec-Fetch-Site", "cross-site"))
			want("from another port", 403, signedIn.send(request, "", "Origin", "http://127.0.0.1:1"))
		}
		return nil
	})
	if err != nil || walked < 40 {
		t.Fatalf("walked %d routes: %v", walked, err)
	}
}

func TestOpenFilesNeedNoToken(t *testing.T) {
	f := newFixture(t)
	f.send("GET /api/v1/openapi.json", "").want(200, `"/tasks/{id}/unblock"`, `"/worker/complete"`)
	f.send("GET /static/htmx/LICENSE", "").want(200)
	if csp := f.send("GET /login", "").want(200).header.Get("Content-Security-Policy"); !strings.HasPrefix(csp, "default-src 'self';") {
		t.Errorf("the CSP is %q", csp)
	}
}

func TestALinkSignsInOnceAndAPreviewDoesNotUseItUp(t *testing.T) {
	f := newFixture(t)
	link := must(url.Parse(decode[wire.SignInLink](f.api("POST /sign-in-links", "").want(200)).URL))(t)
	f.send("GET "+link.RequestURI(), "").want(200)
	f.send("GET /", "").want(303)
	cookie := f.send("POST /login", link.RawQuery).want(303).header.Get("Set-Cookie")
	if !strings.Contains(cookie, "HttpOnly") || !strings.Contains(cookie, "SameSite=Lax") || strings.Contains(cookie, "Secure") {
		t.Errorf("the cookie is %q", cookie)
	}
	f.send("GET /", "").want(200)
	f.send("POST /login", link.RawQuery).want(401, "has been used")
}

func TestSigningInLeadsOnlyToThisSite(t *testing.T) {
	f := newFixture(t)
	f.send("POST /login", "token=wrong").want(401, "not valid")
	for next, want := range map[string]string{
		"/runs?outcome=crashed": "/runs?outcome=crashed", "https://example.com/x": "/x", "///example.com": "/", `/\example.com`: "/%5Cexample.com",
	} {
		form := url.Values{"token": {adminToken + "\n"}, "next": {next}}
		if got := f.send("POST /login", form.Encode()).want(303).header.Get("Location"); got != want {
			t.Errorf("%q leads to %q", next, got)
		}
	}
}

func TestThePublicURLIsTrustedAndGetsSecureCookies(t *testing.T) {
	f := newFixture(t)
	f.public = "https://andon.example.com"
	if cookie := f.send("POST /login", "token="+adminToken, "Origin", f.public).want(303).header.Get("Set-Cookie"); !strings.Contains(cookie, "Secure") {
		t.Errorf("the cookie is %q", cookie)
	}
}

func TestSigningOutEndsTheSignInAndItsStreams(t *testing.T) {
	f := newFixture(t).signIn()
	cookie := f.browser.Jar.Cookies(must(url.Parse(f.server.URL))(t))[0].String()
	stream := f.open("GET /live", "")
	f.send("POST /logout", "").want(303)
	must(io.ReadAll(stream.Body))(t) // it returns only when the server ends the stream
	f.send("GET /", "", "Cookie", cookie).want(303)
}
