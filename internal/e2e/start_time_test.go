package e2e

import (
	"fmt"
	"testing"
	"time"

	"andon/internal/task"
)

func TestAScheduledCardStartsByItselfAfterARestart(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "true", "--initial-status", "blocked")
	at := time.Now().Add(4 * time.Second).Unix()
	s.andon("schedule", id, "--at", fmt.Sprint(at))
	s.kill()
	s.start()
	if started := s.waitForCard(id, task.Done, task.Completed).Task.StartedAt; int64(*started) < at {
		t.Errorf("it started at %d, before its time of %d", *started, at)
	}
}

func TestAScheduledCardIsStartedSoonerInTheBrowser(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "true", "--scheduled-at", "2099-01-01")
	child := s.createCard("shell", "true", "--parent", id)
	s.andon("schedule", child, "--at", "2099-01-02")
	b := s.openBrowser(t)
	b.open("/tasks/" + child)
	b.waitForText("#standing", "Waits for", "Scheduled to start", "Clear the time")
	b.open("/tasks/" + id)
	b.waitForText("#standing", "Scheduled to start", "Change the time", "Start now")
	b.subtest(s, "the page fits and is accessible", func(t *testing.T) {
		b.wantFitsSmallScreens()
		b.wantNoAxeViolations(axeSource(t))
	})
	b.click("#start-now button")
	s.waitForCard(id, task.Done, task.Completed)
	b.open("/tasks/" + child)
	b.waitForText("#standing", "Scheduled to start", "Start now")
}
