package e2e

import (
	"context"
	"net/http"
	"sync/atomic"
	"syscall"
	"testing"
)

func TestARefusalOfTheLastServersTokenDoesNotStopTheNextServer(t *testing.T) {
	s, forges := startWithForges(t, "coder")
	var asked atomic.Bool
	restarted, announceRestart := context.WithCancel(t.Context())
	defer announceRestart()
	forges["coder"].Intercept(func(w http.ResponseWriter, _ *http.Request) {
		asked.Store(true)
		<-restarted.Done()
		w.WriteHeader(http.StatusUnauthorized)
	})
	id := s.createCard("coder", "touch cart")
	eventually(t, "the landing calls the forge", asked.Load)

	s.stopWith(syscall.SIGTERM)
	forges["coder"].Intercept(nil)
	s.start()
	s.waitForDispatch()
	announceRestart()
	s.waitForPullRequest(id)
}
