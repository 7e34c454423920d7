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

// walk visits every route that is not open to all, as a request such as "GET /runs/1".
func (f *fixture) walk(visit func(method, route, request string)) {
	f.t.Helper()
	open := regexp.MustCompile(`^(/login|/healthz|/static/.*|/api/v1/openapi.*)$`)
	choice, parameter := regexp.MustCompile(`\{\w+:(\w+).*?\}`), regexp.MustCompile(`\{\w+\}`)
	walked := 0
	err := chi.Walk(f.server.Config.Handler.(chi.Routes), func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if !open.MatchString(route) {
			walked++
			visit(method, route, method+" "+parameter.ReplaceAllString(choice.ReplaceAllString(route, "$1"), "1"))
		}
		return nil
	})
	if err != nil || walked < 100 {
		f.t.Fatalf("walked %d routes: %v", walked, err)
	}
}

// letIn stands for any answer of the handler itself, such as a 404 for the made-up id.
const letIn = 0

func TestEveryRouteAdmitsAndRefusesWhomItShould(t *testing.T) {
	f := newFixture(t)
	run := f.running(task.Settings{}).Token
	viewer, emitter, operator, revoked := f.token("vera", "viewer"), f.token("emil", "emitter"), f.token("otto", "operator"), f.token("rex", "operator")
	asViewer, asOperator, asRevoked := f.as(viewer), f.as(operator), f.as(revoked)
	f.api("DELETE /tokens/rex", "").want(204)

	f.walk(func(method, route, request string) {
		want := func(who string, status int, from *fixture, headers ...string) {
			response := from.open(request, "", headers...)
			response.Body.Close() // a stream has no end
			got := response.StatusCode
			if got != 401 && got != 403 && got < 500 && !strings.HasPrefix(response.Header.Get("Location"), "/login?") {
				got = letIn
			}
			if got != status {
				t.Errorf("%s %s gives %d, want %d", request, who, response.StatusCode, status)
			}
		}
		bearing := func(who, token string, allowed bool) {
			want(who, map[bool]int{true: letIn, false: 403}[allowed], f, "Authorization", "Bearer "+token)
		}
		reads := method == http.MethodGet
		if strings.HasPrefix(route, wire.Prefix) || route == "/metrics" {
			tool := strings.Contains(route, "/worker/")
			want("with no token", 401, f)
			want("with a wrong token", 401, f, "Authorization", "Bearer andon_wrong")
			want("with a revoked token", 401, f, "Authorization", "Bearer "+revoked)
			want("with a revoked cookie", 401, asRevoked)
			want("with only a cookie", map[bool]int{true: letIn, false: 401}[route == "/metrics"], asViewer)
			bearing("as a viewer", viewer, reads && !tool && route != "/api/v1/tokens")
			bearing("as an emitter", emitter, route == "/api/v1/streams/{name}/events")
			bearing("as an operator", operator, !tool)
			bearing("as the admin", adminToken, !tool)
			bearing("with a run token", run, tool)
			return
		}

		out := map[bool]int{true: 303, false: 401}[reads]
		want("signed out", out, f)
		want("signed out, from htmx", 401, f, "HX-Request", "true")
		want("with a revoked cookie", out, asRevoked)
		for _, token := range []string{emitter, run, adminToken} {
			want("with only a token", out, f, "Authorization", "Bearer "+token)
		}
		if !reads {
			want("from another site", 403, asOperator, "Sec-Fetch-Site", "cross-site")
			want("from another port", 403, asOperator, "Origin", "http://127.0.0.1:1")
		}
		if route == "/logout" {
			want("as a viewer", letIn, f.as(viewer))
			return
		}
		form := strings.Contains(route, "/new") || strings.HasSuffix(route, "/edit")
		want("as a viewer", map[bool]int{true: letIn, false: 403}[reads && !form], asViewer)
		want("as an operator", letIn, asOperator)
	})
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
