package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestNotifySendsEachReceiverOneMessageForACauseInItsFormat(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	// This card is blocked before the receivers are added, so they must not hear of it.
	s.createCard("shell", "true", "--initial-status", "blocked")
	plain := newFakeChat(t)
	program := newFakeChat(t)
	s.andon("notify", plain.URL+"/hook?key=1")
	wantContains(t, s.andon("notify", plain.URL+"/hook?key=1", "--format", "text"), "Kept")
	s.andon("notify", program.URL, "--format", "json")
	for _, id := range s.createCards(3, "shell", "echo no route; exit 1") {
		s.waitForCard(id, task.Blocked, task.Crashed)
	}
	lines := plain.waitForMessages(s, "notify")
	batches := program.waitForMessages(s, "notify-2")
	if len(lines) != 1 || len(batches) != 1 {
		t.Fatalf("the messages are %q and %q", lines, batches)
	}
	wantContains(t, lines[0], "“A card” gave up after 1 attempt: exit 1: no route http://", "/attention#cause-")
	wantContains(t, batches[0],
		`"kind":"attention/raised"`, `"type":"cause"`, `"evidence":"exit 1: no route"`, `"link":"http://`)
}

func TestARefusedNoticeBecomesADeadLetterAndAnOutageLosesNone(t *testing.T) {
	s := startServer(t, fastConfig)
	chat := newFakeChat(t)
	var calls atomic.Int64
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		switch {
		case calls.Add(1) <= 12:
			http.Error(w, "rollup_error", http.StatusInternalServerError)
		case bytes.Contains(body, []byte("unspeakable")):
			http.Error(w, "invalid_payload", http.StatusBadRequest)
		default:
			chat.Config.Handler.ServeHTTP(w, r)
		}
	}))
	defer service.Close()
	parent := s.createCard("shell", "true", "--triage")
	s.andon("notify", service.URL, "--format", "text")
	s.andon("subscription", "edit", "notify", "--backoff-base-ms", "1", "--backoff-cap-ms", "1")
	for _, reason := range []string{"first", "unspeakable", "last"} {
		id := s.createCard("shell", "exit 1", "--parent", parent)
		s.andon("block", id, reason)
	}

	messages := chat.waitForMessages(s, "notify")
	if len(messages) != 2 {
		t.Fatalf("the messages are %q", messages)
	}
	wantContains(t, messages[0], "first")
	wantContains(t, messages[1], "last")
	wantContains(t, s.andon("subscription", "dead-letters", "notify", "--json"), "unspeakable", "invalid_payload")
	wantContains(t, s.andon("attention"), "notify has 1 dead letter")
}

func TestANoticeThatGetsAServerErrorHoldsBackNoOther(t *testing.T) {
	// With 3 errors, the outage ends just as the second notice is tried in place of the first.
	for name, errorsForFirst := range map[string]int64{"for ever": 1 << 30, "in an outage": 3} {
		t.Run(name, func(t *testing.T) {
			s := startServer(t, fastConfig)
			chat := newFakeChat(t)
			var calls atomic.Int64
			service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				r.Body = io.NopCloser(bytes.NewReader(body))
				if bytes.Contains(body, []byte("first")) && calls.Add(1) <= errorsForFirst {
					http.Error(w, "rollup_error", http.StatusInternalServerError)
					return
				}
				chat.Config.Handler.ServeHTTP(w, r)
			}))
			defer service.Close()
			s.andon("notify", service.URL, "--format", "text")
			s.andon("subscription", "edit", "notify", "--backoff-base-ms", "1", "--backoff-cap-ms", "1")
			s.andon("subscription", "pause", "notify")
			s.createBlocked("A card", "first")
			s.createBlocked("A card", "second")
			s.andon("subscription", "resume", "notify")

			wantContains(t, chat.waitForMessages(s, "notify")[0], "second")
			eventually(t, "the first has had its last try", func() bool { return calls.Load() == 4 })
			if errorsForFirst > 3 {
				wantContains(t, s.andon("subscription", "dead-letters", "notify", "--json"), "first", "rollup_error")
				return
			}
			eventually(t, "no dead letter is left", func() bool {
				return len(andonJSON[[]wire.DeadLetter](s, "subscription", "dead-letters", "notify")) == 0
			})
		})
	}
}
