package store

import (
	"context"
	"slices"
	"time"

	"andon/internal/limit"
	"andon/internal/stream"
)

// Prune deletes the events up to a time that nothing needs any more, and returns how many.
// It works one page at a time, so that it holds up no other write for long.
func (es Events) Prune(ctx context.Context, before time.Time, dryRun bool) (int, error) {
	ctx = withoutReceipt(ctx) // Pruning takes many writes, and repeating it is harmless.
	var total int
	var after int64
	for {
		page, err := read(ctx, es.s, func(v *view) ([]int64, error) {
			return queryInts[int64](v, `SELECT id FROM events WHERE id > ? AND created_at <= ? ORDER BY id LIMIT ?`,
				after, timeArg(before), limit.MaxBatch)
		})
		if err != nil {
			return total, err
		}
		if len(page) == 0 {
			return total, nil
		}
		n, err := write(ctx, es.s, func(t *tx) (int, error) { return t.pruneEvents(page, dryRun) })
		if err != nil {
			return total, err
		}
		total += n
		after = page[len(page)-1]
	}
}

func (t *tx) pruneEvents(candidates []int64, dryRun bool) (int, error) {
	ids, err := t.prunableEvents(candidates)
	if err != nil {
		return 0, err
	}
	if dryRun {
		return len(ids), nil
	}
	t.changes.Topics |= TopicEvents
	if err := t.exec(`DELETE FROM events WHERE id IN (SELECT value FROM json_each(?))`, listArg(ids)); err != nil {
		return 0, err
	}
	return len(ids), nil
}

// prunableEvents leaves out dead letters, the history of unfinished cards, and what a subscription has yet to send.
func (v *view) prunableEvents(candidates []int64) ([]int64, error) {
	subs, err := selectRows(v, bindSubscription, `FROM subscriptions`)
	if err != nil {
		return nil, err
	}
	bind := func(e *stream.Event) []column {
		return []column{
			intColumn("id", &e.ID),
			stringColumn("stream", &e.Stream),
			stringColumn("kind", &e.Kind),
			stringColumn("about", &e.About),
		}
	}
	events, err := selectRows(v, bind, `FROM events WHERE id IN (SELECT value FROM json_each(?))
		AND NOT EXISTS (SELECT 1 FROM dead_letters WHERE event = id)
		AND NOT EXISTS (SELECT 1 FROM tasks WHERE tasks.id = task_id AND status NOT IN ('done', 'archived'))`,
		listArg(candidates))
	if err != nil {
		return nil, err
	}
	ids := []int64{}
	for _, e := range events {
		if !slices.ContainsFunc(subs, func(s stream.Subscription) bool { return s.IsPending(e) }) {
			ids = append(ids, e.ID)
		}
	}
	return ids, nil
}
