package e2e

import (
	"testing"

	"andon/internal/task"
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
