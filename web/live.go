package web

import (
	"net/http"
	"time"

	"andon/store"
	"andon/web/sse"
)

// A burst of commits makes a page refresh only this often.
const refreshGap = 300 * time.Millisecond

// live tells an open page that something has changed. The page then fetches itself.
func (s *site) live(w http.ResponseWriter, r *http.Request) {
	changes := s.store.Listen(store.TopicCards | store.TopicHeartbeats | store.TopicEvents | store.TopicDeliveries | store.TopicWatchdogs | store.TopicSignIns)
	defer changes.Close()
	keepAlive := time.NewTicker(sse.KeepAlive)
	defer keepAlive.Stop()

	out, secret := sse.Open(w), s.signInSecret(r)
	for err := out.Ping(); err == nil; {
		select {
		case <-r.Context().Done():
			return
		case <-s.host.Stopping():
			return
		case <-keepAlive.C:
			err = out.Ping()
		case <-changes.C:
			err = out.Send("event: changed-state", "data: now")
			time.Sleep(refreshGap)
		}
		if err == nil {
			_, err = s.store.Tokens.SignedIn(r.Context(), secret)
		}
	}
}
