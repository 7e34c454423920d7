package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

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
	return fmt.Sprintf("%s (%s; %s)", card.ID, statusLabel(card), formatWaiting(*card.Waiting))
}

// statusLabel is a card's status, or "reviewing" or "landing" if the card is queued or running for that.
func statusLabel(card wire.Task) string {
	t := task.Task{State: task.State{Status: card.Status, Stage: card.Stage}}
	return strings.ToLower(t.Label())
}

func formatWaiting(waiting wire.Waiting) string {
	if waiting.Until == nil {
		return waiting.Detail
	}
	return waiting.Detail + " " + relativeTime(*waiting.Until)
}

// cardNote is the most useful detail about a card's status: why it is stuck, waiting or blocked, or its result.
func cardNote(card wire.Task) string {
	if card.Stuck != nil {
		return "stuck: " + *card.Stuck
	}
	if card.Waiting != nil {
		return formatWaiting(*card.Waiting)
	}
	if card.BlockReason == nil && len(card.Warnings) > 0 {
		return "warning: " + card.Warnings[0]
	}
	return wire.OrZero(cmp.Or(card.BlockReason, card.Result))
}
