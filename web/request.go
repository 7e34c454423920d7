package web

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-chi/chi/v5"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
)

// isHTMX reports whether htmx sent the request. Every form also works with scripts turned off, so most responses
// have two forms: a fragment for htmx, and a whole page or a redirect for a plain browser.
func isHTMX(r *http.Request) bool {
	return r.Header.Get("HX-Request") == "true"
}

// actorOf returns the name of the token that the user signed in with.
func actorOf(r *http.Request) string {
	return access.CallerOf(r.Context()).Name
}

// taskIDParam returns the {id} in the path of a card, or "" if the route has none.
func taskIDParam(r *http.Request) task.ID {
	return task.ParseID(chi.URLParam(r, "id"))
}

// numberParam returns the {id} in the path of a run or an event. If that is no number, there is no such thing.
func numberParam(r *http.Request, noun string) (int64, error) {
	param := chi.URLParam(r, "id")
	id, err := strconv.ParseInt(param, 10, 64)
	if err != nil {
		return 0, fault.New(fault.NotFound, "there is no %s %s", noun, text.Quote(param))
	}
	return id, nil
}

// nameParam returns the {name} in the path of a profile, subscription or watchdog, or "" if the route has none.
func nameParam(r *http.Request) string {
	return strings.ToLower(chi.URLParam(r, "name"))
}

// refererPath returns the path and query of the page that sent the request.
func refererPath(r *http.Request) string {
	return localPath(r.Referer())
}

// localPath reduces a URL to its path and query, so that a redirect to it cannot lead to another site.
func localPath(address string) string {
	u, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(u.Path, "/") || strings.HasPrefix(u.Path, "//") {
		return "/"
	}
	return u.RequestURI()
}
