package store

import (
	"context"
	"slices"
	"time"

	"andon/internal/limit"
	"andon/internal/stream"
	"andon/internal/task"
)

// Pruned counts the old events that were deleted, and those that were kept.
type Pruned struct {
	Deleted int
	// Kept has the number of events for each reason.
	// A reason is a phrase such as "set aside as a dead letter".
	Kept map[string]int
}

// Cleanup says what a garbage collection may remove.
type Cleanup struct {
	// Before is the latest time of what is old enough.
	Before time.Time
	DryRun bool
	// KeepImported keeps the imported events, which are already old when they arrive.
	KeepImported bool
	// OnlyCardEvents keeps the events that are no part of a card's history.
	OnlyCardEvents bool
}

// pruner does the work of one [Events.Prune].
type pruner struct {
	Cleanup
	needs *Needs
	// watched holds the events that started a watchdog's timer, or reported its miss.
	// It is read once, because an event that is already stored starts no timer.
	watched map[int64]bool
	result  Pruned
}

// Prune deletes the events up to a time that nothing needs any more.
// It works one page at a time, so that it holds up no other write for long.
func (es Events) Prune(ctx context.Context, needs *Needs, cleanup Cleanup) (Pruned, error) {
	ctx = withoutReceipt(ctx) // Pruning takes many writes, and repeating it is harmless.
	watched, err := read(ctx, es.s, (*view).watchedEvents)
	if err != nil {
		return Pruned{}, err
	}
	p := pruner{Cleanup: cleanup, needs: needs, watched: watched, result: Pruned{Kept: map[string]int{}}}
	var after int64
	for {
		page, err := read(ctx, es.s, func(v *view) ([]int64, error) {
			return v.idsWithinBytes(`SELECT id, octet_length(payload) AS size FROM events
				WHERE id > ? AND created_at <= ? ORDER BY id LIMIT ?`, after, timeArg(cleanup.Before), limit.MaxBatch)
		})
		if err != nil {
			return p.result, err
		}
		if len(page) == 0 {
			break
		}
		if err := needs.Refresh(ctx); err != nil {
			return p.result, err
		}
		deleted, err := write(ctx, es.s, func(t *tx) (int, error) { return p.prunePage(t, page) })
		if err != nil {
			return p.result, err
		}
		p.result.Deleted += deleted
		after = page[len(page)-1]
	}
	if cleanup.DryRun || p.result.Deleted == 0 {
		return p.result, nil
	}
	return p.result, es.pruneSpans(ctx)
}

func (v *view) watchedEvents() (map[int64]bool, error) {
	ids, err := queryInts[int64](v, `SELECT event_id FROM timers UNION SELECT report_id FROM timers`)
	if err != nil {
		return nil, err
	}
	watched := map[int64]bool{}
	for _, id := range ids {
		watched[id] = true
	}
	return watched, nil
}

// oldEvent is what decides whether an event may be deleted.
type oldEvent struct {
	stream.Event
	isDeadLetter     bool
	isOpenNotice     bool
	ofUnfinishedCard bool
	// isInput is true if a trigger created an unfinished card, or the root of one, for the event.
	isInput bool
}

func bindOldEvent(e *oldEvent) []column {
	return []column{
		intColumn("id", &e.ID),
		stringColumn("stream", &e.Stream),
		stringColumn("kind", &e.Kind),
		stringColumn("about", &e.About),
		stringColumn("task_id", &e.TaskID),
		boolColumn(`EXISTS (SELECT 1 FROM dead_letters WHERE event = id)`, &e.isDeadLetter),
		boolColumn(`EXISTS (SELECT 1 FROM open_notices WHERE event = id)`, &e.isOpenNotice),
		boolColumn(`EXISTS (SELECT 1 FROM tasks WHERE tasks.id = task_id AND `+isUnfinished+`)`, &e.ofUnfinishedCard),
		boolColumn(`EXISTS (SELECT 1 FROM tasks INDEXED BY tasks_by_event
			WHERE event_id = events.id AND event_id != 0 AND `+isUnfinished+`)`, &e.isInput),
	}
}

// prunePage deletes those of the candidates that there is no reason to keep, and returns how many.
func (p *pruner) prunePage(t *tx, candidates []int64) (int, error) {
	subs, err := selectRows(&t.view, bindSubscription, `FROM subscriptions`)
	if err != nil {
		return 0, err
	}
	events, err := selectRows(&t.view, bindOldEvent,
		`FROM events WHERE id IN (SELECT value FROM json_each(?))`, listArg(candidates))
	if err != nil {
		return 0, err
	}
	var ids []int64
	for _, e := range events {
		if reason := p.reasonToKeep(e, subs); reason != "" {
			p.result.Kept[reason]++
		} else {
			ids = append(ids, e.ID)
		}
	}
	if p.DryRun || len(ids) == 0 {
		return len(ids), nil
	}
	t.changes.Topics |= TopicEvents
	if err := t.exec(`DELETE FROM events WHERE id IN (SELECT value FROM json_each(?))`, listArg(ids)); err != nil {
		return 0, err
	}
	return len(ids), nil
}

func (p *pruner) reasonToKeep(e oldEvent, subs []stream.Subscription) string {
	switch {
	case e.isDeadLetter:
		return "set aside as a dead letter"
	case e.isOpenNotice:
		return "the notice of something that still needs a person"
	case p.KeepImported && e.Stream == stream.Imported:
		return "imported"
	case p.OnlyCardEvents && (e.TaskID == "" || (e.Stream != stream.Board && e.Stream != stream.Imported)):
		return "no part of a card's history"
	case e.ofUnfinishedCard || p.needs.Reason(task.ID(e.TaskID)) != "":
		return "about a card that is unfinished, or may still be needed"
	case e.isInput:
		return "the event for which a trigger created a card that is unfinished"
	case p.watched[e.ID]:
		return "the start of a watchdog's deadline, or the report of its miss"
	}
	if i := slices.IndexFunc(subs, func(s stream.Subscription) bool { return s.IsPending(e.Event) }); i >= 0 {
		return "not yet delivered to the subscription " + subs[i].Name
	}
	return ""
}
