package web

import (
	"fmt"
	"net/http"
	"strings"

	"andon/internal/health"
)

// healthz is open to anyone, so it speaks only of the server and never of cards.
func (s *site) healthz(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	outages := health.Outages(s.store.WriteError(), s.host.DispatcherStatus())
	if len(outages) == 0 {
		fmt.Fprintln(w, "ok")
		return
	}
	w.WriteHeader(http.StatusServiceUnavailable)
	for _, outage := range outages {
		fmt.Fprintf(w, "%s: %s\n", outage.Kind, strings.ReplaceAll(outage.Detail, string(s.home), "(data folder)"))
	}
}
