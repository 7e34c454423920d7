package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"time"

	"andon/cli/client"
	"andon/internal/wire"
)

// tortureTrigger gives each issue a card that has the issue's number as its title.
const tortureTrigger = `  issues: {streams: [forge], card: {title: "{event.issue.title}", triage: true}}`

// sendWebhook sends the next issue until the hook answers, as a sender with retries does. It repeats some anyway.
func (tt *torture) sendWebhook(rng *rand.Rand) error {
	title := fmt.Sprint(tt.issues)
	for range 1 + rng.IntN(2) {
		status := 0
		answered := poll(20*time.Millisecond, func() bool {
			if status = tt.sendIssue(hookSecret, title); status == 0 {
				tt.unansweredWebhooks++
			}
			return status != 0
		})
		if !answered || status != http.StatusOK {
			return fmt.Errorf("the hook gives the status %d for issue %s", status, title)
		}
	}
	tt.issues++
	if tt.issues%20 != 0 {
		return nil
	}
	return tt.archiveIssueCards()
}

// archiveIssueCards keeps the trigger from waiting for its unfinished cards.
func (tt *torture) archiveIssueCards() error {
	ctx := context.Background()
	cards, err := client.List[wire.Task](ctx, tt.api, "/tasks", url.Values{"trigger": {"issues"}})
	if err != nil {
		return err
	}
	for _, card := range cards {
		if _, err := client.Post[wire.Task](ctx, tt.api, "/tasks/"+string(card.ID)+"/archive", nil); err != nil {
			return err
		}
	}
	return nil
}

// verifyTriggers checks that each acknowledged webhook has exactly one event and one card, in order.
func (tt *torture) verifyTriggers() {
	for i, card := range tt.waitForTriggered("issues", tt.issues) {
		if card.Title != fmt.Sprint(i) {
			tt.t.Fatalf("the trigger's card %d is for issue %s", i, card.Title)
		}
	}
	if received := tt.showHook().Received; received != tt.issues || received == 0 {
		tt.t.Errorf("%d webhooks were acknowledged, and %d were stored", tt.issues, received)
	}
	noError(tt.t, tt.archiveIssueCards())
}
