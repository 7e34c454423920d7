package web

import (
	"net/http"
	"testing"
	"time"
)

func TestHealthzSaysWhenTheDispatcherHasStalled(t *testing.T) {
	f := newFixture(t)
	f.send("GET /healthz", "").want(http.StatusOK, "ok")
	f.dispatcher.BusyFor = time.Minute
	f.send("GET /healthz", "").want(http.StatusServiceUnavailable, "stuck")
}
