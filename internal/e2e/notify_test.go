package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

// fakeChat is where a person gets messages.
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
		// A call that a restart cut short comes again, under the same id.
		if id := r.Header.Get("Webhook-Id"); err == nil && (id == "" || !slices.Contains(c.ids, id)) {
			c.ids, c.messages = append(c.ids, id), append(c.messages, string(body))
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

func TestNotifySendsEachReceiverOneMessageForACauseInItsFormat(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	s.createCard("shell", "true", "--initial-status", "blocked") // which is no news to a receiver that comes later
	plain, program := newFakeChat(t), newFakeChat(t)
	s.andon("notify", plain.URL+"/hook?key=1")
	wantContains(t, s.andon("notify", plain.URL+"/hook?key=1", "--format", "text"), "Kept")
	s.andon("notify", program.URL, "--format", "json")
	for _, id := range s.createCards(3, "shell", "echo no route; exit 1") {
		s.waitForCard(id, task.Blocked, task.Crashed)
	}
	lines, batches := plain.waitForMessages(s, "notify"), program.waitForMessages(s, "notify-2")
	if len(lines) != 1 || len(batches) != 1 {
		t.Fatalf("the messages are %q and %q", lines, batches)
	}
	wantContains(t, lines[0], "“A card” gave up after 1 attempt: exit 1: no route http://", "/attention#cause-")
	wantContains(t, batches[0], `"kind":"attention/raised"`, `"type":"cause"`, `"evidence":"exit 1: no route"`, `"link":"http://`)
}
