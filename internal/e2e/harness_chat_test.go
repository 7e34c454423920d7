package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"andon/internal/wire"
)

// fakeChat is a webhook that records the messages that it receives.
type fakeChat struct {
	*httptest.Server
	mu       sync.Mutex
	ids      []string
	messages []string
}

func newFakeChat(t *testing.T) *fakeChat {
	c := &fakeChat{}
	c.Server = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		c.mu.Lock()
		defer c.mu.Unlock()
		// A call that a restart interrupted is sent again with the same id, and counts only once.
		if id := r.Header.Get("Webhook-Id"); err == nil && (id == "" || !slices.Contains(c.ids, id)) {
			c.ids = append(c.ids, id)
			c.messages = append(c.messages, string(body))
		}
	}))
	t.Cleanup(c.Close)
	return c
}

// waitForMessages returns the messages, once the subscription has no more to send.
func (c *fakeChat) waitForMessages(s *server, subscription string) []string {
	s.t.Helper()
	eventually(s.t, subscription+" has caught up", func() bool {
		return andonJSON[wire.Subscription](s, "subscription", "show", subscription).Lag == 0
	})
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.messages)
}
