package web

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"

	"andon/internal/access"
)

func TestPeopleWithOneRoleShareARenderButEachGetsTheirOwnName(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release, renders := make(chan struct{}), 0
		page := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			renders++
			<-release
			w.WriteHeader(http.StatusOK)
			caller := access.CallerOf(r.Context())
			fmt.Fprint(w, renders, " ", caller.Role, " ", caller.Name, " with ", len(r.Cookies()), " cookies")
		})
		shared := shareByRole(newRefreshThrottle().middleware(page))
		refreshAs := func(name string, role access.Role) <-chan string {
			signedIn := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				r.Header.Set("Cookie", "andon="+name)
				caller := access.Caller{Name: name, Role: role}
				shared.ServeHTTP(w, r.WithContext(access.WithCaller(r.Context(), caller)))
			})
			return startRefresh(t.Context(), signedIn, role, "/")
		}
		started := refreshAs("admin", access.Operator)
		days, nights := refreshAs("days", access.Responder), refreshAs("<nights>", access.Responder)
		wall := refreshAs("wall", access.Viewer)
		close(release)
		wantRefresh(t, started, "200 1 operator admin with 0 cookies")
		wantRefresh(t, days, "200 2 responder days with 0 cookies")
		wantRefresh(t, nights, "200 2 responder &lt;nights&gt; with 0 cookies")
		wantRefresh(t, wall, "200 3 viewer wall with 0 cookies")
	})
}

func TestARefreshIsSentAgainOnlyIfItsBrowserHasBecomeSomeoneElse(t *testing.T) {
	f := newFixture(t)
	days := f.signedInAs(f.createToken("days", "responder"))
	nights := f.signedInAs(f.createToken("nights", "responder"))
	etag := days.send("GET /attention", "", "HX-Request", "true").want(200).header.Get("ETag")
	refresh := []string{"HX-Request", "true", "If-None-Match", etag}
	days.send("GET /attention", "", refresh...).want(304)
	nights.send("GET /attention", "", refresh...).want(200, "<b>nights</b>").wantNone("days", nameStandIn)
}
