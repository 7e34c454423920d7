package web

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/wire"
)

var (
	publicRoute = regexp.MustCompile(
		`^(/login(/oidc(/callback)?)?|/healthz|/hooks/\{name\}|/static/.*|/api/v1/openapi.*)$`)
	// choiceParam matches a route parameter such as {verb:pause|resume}, and captures its first choice.
	choiceParam = regexp.MustCompile(`\{\w+:(\w+).*?\}`)
	plainParam  = regexp.MustCompile(`\{\w+\}`)
)

// protectedRoute is a route that needs a token or a sign-in.
type protectedRoute struct {
	method string
	// pattern is the route as it was registered, such as "/runs/{id}".
	pattern string
	// path is an example that matches the pattern, such as "/runs/1".
	path string
}

// protectedRoutes lists the routes from the router itself, so that a new route cannot be left out of a test.
func (f *fixture) protectedRoutes() []protectedRoute {
	f.t.Helper()
	var routes []protectedRoute
	visit := func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if publicRoute.MatchString(pattern) {
			return nil
		}
		path := choiceParam.ReplaceAllString(pattern, "$1")
		path = plainParam.ReplaceAllString(path, "1")
		routes = append(routes, protectedRoute{method: method, pattern: pattern, path: path})
		return nil
	}
	err := chi.Walk(f.server.Config.Handler.(chi.Routes), visit)
	if err != nil || len(routes) < 100 {
		f.t.Fatalf("found %d routes: %v", len(routes), err)
	}
	return routes
}

// allowed stands for any status that comes from the handler itself, such as a 404 for the example id.
const allowed = 0

func allowedIf(condition bool, otherwise int) int {
	if condition {
		return allowed
	}
	return otherwise
}

// wantAccess requests a route, and checks that the request is either allowed or denied with the given status.
func (f *fixture) wantAccess(route protectedRoute, who string, want int, headers ...string) {
	f.t.Helper()
	resp := f.open(route.method+" "+route.path, "", headers...)
	resp.Body.Close() // The body is not read, because a stream never ends.
	got := resp.StatusCode
	sentToLogin := strings.HasPrefix(resp.Header.Get("Location"), "/login?")
	if got != 401 && got != 403 && got < 500 && !sentToLogin {
		got = allowed
	}
	if got != want {
		f.t.Errorf("%s %s %s gives %d, want %d", route.method, route.path, who, resp.StatusCode, want)
	}
}

var reviewersTool = regexp.MustCompile(`/worker/(approve|request-changes)$`)

var (
	// operatorsReading matches the pages and endpoints that change nothing, and that only an operator may read.
	operatorsReading = regexp.MustCompile(`/new|/(edit|remove|seek)$|/add/|^/settings|` +
		`^/api/v1/(tokens|invitations|sign-ins)`)
	// respondersPages and respondersEndpoints match what a responder may send, at least for some cards.
	respondersPages = regexp.MustCompile(`^POST (/tasks/\{id\}/(\{verb\}|review|conflicts|links/\{verb:unlink\})|` +
		`.*/drafts.*|/causes/.*|/bases/.*|.*/\{verb:resume.*|.*/redrive|/watchdogs/.*/dismiss|` +
		`/profiles/.*/check|/reload|/backup|/gc)$`)
	respondersEndpoints = regexp.MustCompile(`^DELETE /api/v1/links$|^POST /api/v1/(` +
		`tasks/\{id\}/(comments|unblock|promote|resolve|kill|approve|request-changes|archive|reopen)|` +
		`causes/.*|bases/.*|.*/(resume|redrive|dismiss|run)|dispatcher/reload|doctor|data/(backup|gc))$`)
)

func (r protectedRoute) String() string {
	return r.method + " " + r.pattern
}

func TestEveryRouteAllowsOnlyTheRightCallers(t *testing.T) {
	f := newFixture(t)
	runToken := f.startRun(task.Settings{}).Token
	viewer := f.createToken("vera", "viewer")
	emitter := f.createToken("emil", "emitter")
	responder := f.createToken("on-call", "responder")
	operator := f.createToken("otto", "operator")
	revoked := f.createToken("rex", "operator")
	viewerBrowser := f.signedInAs(viewer)
	responderBrowser := f.signedInAs(responder)
	operatorBrowser := f.signedInAs(operator)
	revokedBrowser := f.signedInAs(revoked)
	f.api("DELETE /tokens/rex", "").want(204)
	// A responder may run gc only while the disk is nearly full.
	if err := f.store.SetServerProblem(t.Context(), health.DiskSpace, "the disk is nearly full"); err != nil {
		t.Fatal(err)
	}

	checkEndpoint := func(route protectedRoute) {
		isTool := strings.Contains(route.pattern, "/worker/")
		isReviewersTool := reviewersTool.MatchString(route.pattern)
		viewerMayRead := route.method == http.MethodGet && !isTool && !operatorsReading.MatchString(route.pattern)
		responderMay := viewerMayRead || respondersEndpoints.MatchString(route.String())
		isAppend := route.pattern == "/api/v1/streams/{name}/events"

		f.wantAccess(route, "with no token", 401)
		f.wantAccess(route, "with a wrong token", 401, bearer("andon_wrong")...)
		f.wantAccess(route, "with a revoked token", 401, bearer(revoked)...)
		revokedBrowser.wantAccess(route, "with a revoked cookie", 401)
		viewerBrowser.wantAccess(route, "with only a cookie", allowedIf(route.pattern == "/metrics", 401))
		f.wantAccess(route, "as a viewer", allowedIf(viewerMayRead, 403), bearer(viewer)...)
		f.wantAccess(route, "as a responder", allowedIf(responderMay, 403), bearer(responder)...)
		f.wantAccess(route, "as an emitter", allowedIf(isAppend, 403), bearer(emitter)...)
		f.wantAccess(route, "as an operator", allowedIf(!isTool, 403), bearer(operator)...)
		f.wantAccess(route, "as the admin", allowedIf(!isTool, 403), bearer(adminToken)...)
		f.wantAccess(route, "with a worker's token", allowedIf(isTool && !isReviewersTool, 403), bearer(runToken)...)
	}

	checkPage := func(route protectedRoute) {
		isRead := route.method == http.MethodGet
		signedOutStatus := 401
		if isRead {
			signedOutStatus = 303
		}
		f.wantAccess(route, "signed out", signedOutStatus)
		f.wantAccess(route, "signed out, from htmx", 401, "HX-Request", "true")
		revokedBrowser.wantAccess(route, "with a revoked cookie", signedOutStatus)
		for _, token := range []string{emitter, runToken, adminToken} {
			f.wantAccess(route, "with only a token", signedOutStatus, bearer(token)...)
		}
		if !isRead {
			operatorBrowser.wantAccess(route, "from another site", 403, "Sec-Fetch-Site", "cross-site")
			operatorBrowser.wantAccess(route, "from another port", 403, "Origin", "http://127.0.0.1:1")
		}
		if route.pattern == "/logout" {
			// This uses a new browser, so that the others stay signed in.
			f.signedInAs(viewer).wantAccess(route, "as a viewer", allowed)
			return
		}
		viewerMayRead := isRead && !operatorsReading.MatchString(route.pattern)
		responderMay := viewerMayRead || respondersPages.MatchString(route.String())
		viewerBrowser.wantAccess(route, "as a viewer", allowedIf(viewerMayRead, 403))
		responderBrowser.wantAccess(route, "as a responder", allowedIf(responderMay, 403))
		operatorBrowser.wantAccess(route, "as an operator", allowed)
	}

	for _, route := range f.protectedRoutes() {
		if strings.HasPrefix(route.pattern, wire.Prefix) || route.pattern == "/metrics" {
			checkEndpoint(route)
		} else {
			checkPage(route)
		}
	}
}

func TestPublicRoutesNeedNoToken(t *testing.T) {
	f := newFixture(t)
	f.send("GET /api/v1/openapi.json", "").want(200, `"/tasks/{id}/unblock"`, `"/worker/complete"`)
	f.send("GET /static/htmx/LICENSE", "").want(200)
	csp := f.send("GET /login", "").want(200).header.Get("Content-Security-Policy")
	if !strings.HasPrefix(csp, "default-src 'self';") {
		t.Errorf("the CSP is %q", csp)
	}
}
