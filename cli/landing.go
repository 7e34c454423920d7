package cli

import (
	"context"
	"fmt"

	"andon/cli/client"
	"andon/internal/wire"
)

// change makes a call that answers with a card, and says where that card landed.
func (a *app) change(ctx context.Context, done string, r client.Request) error {
	card, _, err := client.Do[wire.Task](ctx, a.client, r)
	if err != nil {
		return err
	}
	return a.printLanding(done, card)
}

func (a *app) printLanding(done string, card wire.Task) error {
	for _, warning := range card.Warnings {
		a.warn("%s", warning)
	}
	return a.print(card, func() { a.say("%s %s", done, landing(card)) })
}

// landing is a card's id and status and, if it waits, why.
func landing(card wire.Task) string {
	if card.Waiting == nil {
		return fmt.Sprintf("%s (%s)", card.ID, card.Status)
	}
	return fmt.Sprintf("%s (%s; %s)", card.ID, card.Status, waitingWords(*card.Waiting))
}

func waitingWords(w wire.Waiting) string {
	if w.Until == nil {
		return w.Detail
	}
	return w.Detail + " " + relative(*w.Until)
}
