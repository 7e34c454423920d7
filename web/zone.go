package web

import (
	"net/http"
	"time"

	"andon/templates"
)

// zoneCookie is where times.js stores the name of the browser's time zone.
const zoneCookie = "andon-zone"

// useBrowserZone has the pages show and read clock times in the browser's time zone, if that is known.
func useBrowserZone(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie(zoneCookie); err == nil {
			if zone, err := time.LoadLocation(cookie.Value); err == nil {
				r = r.WithContext(templates.WithZone(r.Context(), zone))
			}
		}
		next.ServeHTTP(w, r)
	})
}
