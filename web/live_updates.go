package web

import (
	"net/http"
	"time"

	"andon/internal/access"
	"andon/store"
	"andon/web/sse"
)

// minRefreshInterval limits how often a burst of commits makes a page refresh.
const minRefreshInterval = 300 * time.Millisecond

// liveTopics are the changes that a page can show, and the changes that can end a sign-in.
const liveTopics = store.TopicCards | store.TopicRuns | store.TopicEvents | store.TopicDeliveries |
	store.TopicWatchdogs | store.TopicServerProblems | store.TopicSignIns | store.TopicPolicy

// liveUpdates sends an open page an event whenever something changes, and the page then fetches itself again.
// The stream ends when the browser disconnects, the sign-in ends or changes its role, or the server stops.
func (s *server) liveUpdates(w http.ResponseWriter, r *http.Request) {
	changes := s.store.Listen(liveTopics)
	defer changes.Close()
	keepAlive := time.NewTicker(sse.KeepAlive)
	defer keepAlive.Stop()

	out := sse.Open(w)
	if err := out.Ping(); err != nil {
		return
	}
	for {
		select {
		case <-r.Context().Done():
			return
		case <-s.host.Stopping():
			return
		case <-keepAlive.C:
			if err := out.Ping(); err != nil {
				return
			}
		case <-changes.C:
			if err := out.Send("event: changed-state", "data: now"); err != nil {
				return
			}
			time.Sleep(minRefreshInterval)
		}
		if caller, err := s.signedInCaller(r); err != nil || caller != access.CallerOf(r.Context()) {
			return
		}
	}
}
