package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

// changeCard sends a request whose response is a card, and prints the card's new status after a word such as "Edited".
func (a *app) changeCard(ctx context.Context, done string, request client.Request) error {
	card, _, err := client.Do[wire.Task](ctx, a.client, request)
	if err != nil {
		return err
	}
	return a.printCardStatus(done, card)
}

func (a *app) printCardStatus(prefix string, card wire.Task) error {
	for _, warning := range card.Warnings {
		a.warn("%s", warning)
	}
	return a.printResult(card, func() { a.printLine("%s %s", prefix, formatCardStatus(card)) })
}

// formatCardStatus gives a card's id and status and, if the card is waiting, the reason.
func formatCardStatus(card wire.Task) string {
	if card.Waiting == nil {
		return fmt.Sprintf("%s (%s)", card.ID, statusLabel(card))
	}
	return fmt.Sprintf("%s (%s; %s)", card.ID, statusLabel(card), formatWaiting(card))
}

// statusLabel is a card's status, or "reviewing" or "landing" if the card is queued or running for that.
func statusLabel(card wire.Task) string {
	t := task.Task{State: task.State{Status: card.Status, Stage: card.Stage}}
	return strings.ToLower(t.Label())
}

// formatWaiting says what a card waits for, and adds its scheduled time if that is not the main thing.
func formatWaiting(card wire.Task) string {
	waiting := card.Waiting.Detail
	if card.Waiting.Until != nil {
		waiting += " " + relativeTime(*card.Waiting.Until)
	}
	if isScheduled(card) && card.Waiting.Reason != task.WaitScheduled {
		waiting += "; scheduled to start " + relativeTime(*card.ScheduledAt)
	}
	return waiting
}

// isScheduled reports whether a card has a time that is still to come, and has yet to run for it.
func isScheduled(card wire.Task) bool {
	t := task.Task{State: task.State{Status: card.Status}}
	t.ScheduledAt = wire.OrZero(card.ScheduledAt).Time()
	return t.IsScheduled(time.Now())
}

// cardNote is the most useful detail about a card's status: why it is stuck, waiting or blocked, or its result.
func cardNote(card wire.Task) string {
	if card.Stuck != nil {
		return "stuck: " + *card.Stuck
	}
	if card.Waiting != nil {
		return formatWaiting(card)
	}
	if card.BlockReason == nil && len(card.Warnings) > 0 {
		return "warning: " + card.Warnings[0]
	}
	return wire.OrZero(cmp.Or(card.BlockReason, card.Result))
}
