package store

import (
	"context"

	"andon/internal/task"
)

// ReviewQueue is a card's place among the cards that are in review, of which the one that has waited longest is first.
type ReviewQueue struct {
	// Position counts from one.
	Position int
	Length   int
	// Next is the card after it, or the first one if it is the last. It is empty if no other card is in review.
	Next task.ID
}

// ReviewQueue returns the place that a card has, or had, by the time at which it came into review.
func (ts Tasks) ReviewQueue(ctx context.Context, card task.Task) (ReviewQueue, error) {
	// In review, a card's place is the negative of that time, and an index has it.
	const others = `FROM tasks WHERE status = 'review' AND seq != ?2`
	const isEarlier = `(-place, seq) < (?1, ?2)`
	bind := func(q *ReviewQueue) []column {
		return []column{
			intColumn(`1 + count(*) FILTER (WHERE `+isEarlier+`)`, &q.Position),
			intColumn(`1 + count(*)`, &q.Length),
			stringColumn(`ifnull((SELECT id FROM tasks WHERE seq =
				(SELECT seq `+others+` ORDER BY `+isEarlier+`, place DESC, seq LIMIT 1)), '')`, &q.Next),
		}
	}
	return read(ctx, ts.s, func(v *view) (ReviewQueue, error) {
		return selectRow(v, bind, others, timeArg(card.Since), card.Seq)
	})
}
