package store

import (
	"andon/internal/stream"
)

// callCarriesAny is a condition on a row of calls. It takes a list of event ids.
const callCarriesAny = `EXISTS (SELECT 1 FROM json_each(?1) WHERE value BETWEEN first_id AND last_id)`

// repliesTo selects the errors that receivers have answered some events with. It takes a list of their ids.
// A halt does not say which event was refused, so it counts if any of them was waiting.
const repliesTo = `SELECT error FROM calls WHERE error != error_summary AND ` + callCarriesAny + `
	UNION SELECT error FROM dead_letters WHERE error != error_summary AND event IN (SELECT value FROM json_each(?1))
	UNION SELECT payload ->> 'error' FROM events AS e
	WHERE stream = 'system' AND kind IN (?2, ?3) AND payload ->> 'error' != error_summary AND EXISTS (
		SELECT 1 FROM json_each(?1)
		WHERE value = payload ->> 'event_id' OR (value > payload ->> 'cursor' AND value < e.id))`

// blankReplies drops what receivers have said in reply to some events, because many echo what they were sent.
// Each error is reduced to its summary.
func (t *tx) blankReplies(eventIDs []int64) error {
	ids := listArg(eventIDs)
	replies, err := queryStrings[string](&t.view, repliesTo, ids, stream.EventSkipped, stream.DeliveryHalted)
	if err != nil {
		return err
	}
	if err := t.exec(`UPDATE calls SET excerpt = '' WHERE excerpt != '' AND `+callCarriesAny, ids); err != nil {
		return err
	}
	if len(replies) == 0 {
		return nil
	}
	t.observers = nil
	for _, statement := range []string{
		`UPDATE calls SET error = error_summary WHERE error`,
		`UPDATE dead_letters SET error = error_summary WHERE error`,
		`UPDATE subscriptions SET last_error = last_error_summary WHERE last_error`,
	} {
		if err := t.exec(statement+inList, listArg(replies)); err != nil {
			return err
		}
	}
	for _, reply := range replies {
		if err := t.blankReceipts("", reply); err != nil {
			return err
		}
	}
	quoting, err := selectRows(&t.view, bindEvent, `FROM events WHERE stream = 'system' AND kind IN (?, ?, ?)
		AND about != '' AND ifnull(payload ->> 'error', payload ->> 'evidence') != error_summary AND EXISTS (
			SELECT 1 FROM json_each(?) WHERE instr(ifnull(payload ->> 'error', payload ->> 'evidence'), value) = 1)`,
		stream.EventSkipped, stream.DeliveryHalted, stream.AttentionRaised, listArg(replies))
	if err != nil || len(quoting) == 0 {
		return err
	}
	// Those events have been delivered in turn.
	quotingIDs, err := t.rewriteEvents(quoting, stream.Event.WithoutReply)
	if err != nil {
		return err
	}
	return t.blankReplies(quotingIDs)
}
