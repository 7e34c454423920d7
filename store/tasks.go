package store

import (
	"context"

	"andon/internal/task"
)

// Tasks reads and changes the cards of the board.
type Tasks struct{ s *Store }

// Apply applies an action to a card on behalf of an actor, and returns the updated card.
func (ts Tasks) Apply(ctx context.Context, id task.ID, actor string, action task.Action) (task.Card, error) {
	return ts.changeCard(ctx, func(t *tx) (*task.Change, error) { return t.changeByID(id, actor, action) })
}

// changeCard is like [Tasks.writeCard], for a change to a card that exists.
func (ts Tasks) changeCard(ctx context.Context, fn func(*tx) (*task.Change, error)) (task.Card, error) {
	result, err := ts.writeCard(ctx, func(t *tx) (task.Task, bool, error) {
		c, err := fn(t)
		if err != nil {
			return task.Task{}, false, err
		}
		return c.Task, true, nil
	})
	return result.Card, err
}

// cardReceipt holds only a card's id, because a card can be large.
type cardReceipt struct {
	ID      task.ID
	Existed bool
}

// writeCard runs a write whose result is a card. A repeated request gets the card in its current state.
func (ts Tasks) writeCard(
	ctx context.Context, fn func(*tx) (written task.Task, existed bool, err error),
) (Created, error) {
	var card task.Card
	result, err := write(ctx, ts.s, func(t *tx) (cardReceipt, error) {
		written, existed, err := fn(t)
		if err != nil {
			return cardReceipt{}, err
		}
		card, err = t.card(written)
		if err != nil {
			return cardReceipt{}, err
		}
		return cardReceipt{ID: written.ID, Existed: existed}, nil
	})
	if err != nil {
		return Created{}, err
	}
	if card.ID == "" { // The request was answered from its receipt.
		card, err = ts.Get(ctx, result.ID)
		if err != nil {
			return Created{}, err
		}
	}
	return Created{Card: card, Existed: result.Existed}, nil
}
