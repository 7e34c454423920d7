package store

import (
	"slices"

	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

// An all-clear copies the title of its notice, so it is blanked whenever that is.

const fromAllClears = `FROM events AS cleared WHERE stream = 'system' AND kind = '` +
	string(stream.AttentionCleared) + `' `

// allClearsOf returns the attention/cleared events that follow any of some events.
func (v *view) allClearsOf(events []stream.Event) ([]stream.Event, error) {
	var notices []int64
	for _, e := range events {
		if e.Kind == string(stream.AttentionRaised) {
			notices = append(notices, e.ID)
		}
	}
	if len(notices) == 0 {
		return nil, nil
	}
	return selectRows(v, bindEvent, fromAllClears+`AND id > ? AND payload ->> 'event_id'`+inList,
		slices.Min(notices), listArg(notices))
}

// allClearsWithoutNotice returns the attention/cleared events that may quote a card, and whose notices are pruned.
func (v *view) allClearsWithoutNotice(card task.Task, runs []task.Run, events []stream.Event) ([]stream.Event, error) {
	allClears, err := selectRows(v, bindEvent, fromAllClears+`AND created_at >= ?
		AND NOT EXISTS (SELECT 1 FROM events WHERE id = cleared.payload ->> 'event_id')`, timeArg(card.CreatedAt))
	traces := stream.TracesOf(card, runs, events)
	return slices.DeleteFunc(allClears, func(e stream.Event) bool { return !traces.InAllClear(e) }), err
}

// touchWatchdogsStartedBy touches the watchdogs that are about to lose missed timers which some events started.
func (t *tx) touchWatchdogsStartedBy(eventIDs []int64) error {
	names, err := queryStrings[string](&t.view, `SELECT name FROM watchdogs WHERE EXISTS (
		SELECT 1 FROM timers WHERE watchdog = id AND missed = 1 AND event_id`+inList+`)`, listArg(eventIDs))
	for _, name := range names {
		t.touchItem(health.Watchdog, name, health.ByAndon("what it waited for was removed"))
	}
	return err
}
