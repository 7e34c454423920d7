package web

import (
	"fmt"
	"net/http"
	"strings"

	"andon/internal/health"
)

// healthz needs no token, so it reports only on the server itself. It never mentions a card or the data folder's path.
func (s *server) healthz(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	outages := s.outages()
	if len(outages) == 0 {
		fmt.Fprintln(w, "ok")
		return
	}
	w.WriteHeader(http.StatusServiceUnavailable)
	for _, outage := range outages {
		detail := strings.ReplaceAll(outage.Detail, string(s.home), "(data folder)")
		fmt.Fprintf(w, "%s: %s\n", outage.Kind, detail)
	}
}

// outages returns the problems that stop the whole server.
func (s *server) outages() []health.Problem {
	return health.Outages(s.store.WriteError(), s.host.DispatcherStatus())
}
