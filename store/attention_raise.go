package store

import (
	"database/sql"
	"errors"
	"slices"

	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

// raiseAttention appends the event which says that something now needs a person.
// The event is part of the transaction that caused the need, so it cannot be lost.
func (t *tx) raiseAttention(item health.Item) error {
	id, err := t.appendEventWithKey(item.RaisedEvent(t.policy.ServerURL), "")
	if err != nil {
		return err
	}
	return t.keepNoticeOpen(item.ID(), id)
}

// raiseCard raises attention if a change has left a card waiting for a person.
// Of the cards of one incident, only the first raises it.
func (t *tx) raiseCard(old task.Task, c *task.Change) error {
	card := c.Task
	switch {
	case card.Status == old.Status || !card.Status.NeedsPerson():
		return nil
	case card.Status == task.Review:
		review, err := t.pendingReview(card)
		if err != nil {
			return err
		}
		return t.raiseAttention(review.Item())
	case card.Block.Cause == "":
		incident, err := t.incidentOfOne(card)
		if err != nil {
			return err
		}
		return t.raiseAttention(incident.Item())
	case card.Block.ByPerson && !card.Block.IsQuestion():
		repeats, err := t.repeatsLatestBlock(card.Block)
		if err != nil || repeats {
			return err
		}
	case card.Status == task.Blocked && c.TrialEnd != nil && c.TrialEnd.Cause == card.Block.Cause:
		return nil // The end of the trial raises it instead.
	}
	isFirst, err := t.isFirstToReport(card)
	if err != nil || !isFirst {
		return err
	}
	return t.raiseIncidentIf(card.Block.Cause, card.Status, func(health.Incident) bool { return true })
}

// isFirstToReport reports whether a card is the only one of its incident that calls for a notice. A card does not
// if it has given up after an earlier card of its schedule did, because that one has sent the schedule's notice.
func (t *tx) isFirstToReport(card task.Task) (bool, error) {
	ids, err := queryStrings[task.ID](&t.view, `SELECT id `+fromIncidentCards+`
		AND NOT (block_kind = 'gave_up' AND stage = 'work' AND EXISTS (SELECT 1 FROM schedules
			WHERE name = schedule AND timing != '' AND failures > 0 AND last_card IN (id, part_of) AND last_card != ''))
		LIMIT 2`, card.Block.Cause, card.Status)
	return slices.Equal(ids, []task.ID{card.ID}), err
}

// repeatsLatestBlock reports whether a person's block has the reason of the latest other one that still stands.
// A script that creates a thousand cards blocked must not send a thousand notices.
func (t *tx) repeatsLatestBlock(block task.BlockInfo) (bool, error) {
	return queryBool(&t.view, `SELECT EXISTS (SELECT 1 FROM tasks INDEXED BY tasks_by_cause
		WHERE cause != '' AND block_reason = ? AND cause = (
			SELECT cause FROM incidents WHERE status = 'blocked' AND asks = 0 AND by_person = 1 AND n = 1 AND cause != ?
			ORDER BY since DESC LIMIT 1))`, block.Reason, block.Cause)
}

// raiseIncidentIf raises attention for an incident, if it has any cards and shouldRaise accepts it.
func (t *tx) raiseIncidentIf(cause task.Cause, status task.Status, shouldRaise func(health.Incident) bool) error {
	incident, err := t.incident(cause, status)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	if !shouldRaise(incident) {
		return nil
	}
	incident, err = t.incidentWithCards(incident, 0)
	if err != nil {
		return err
	}
	return t.raiseAttention(incident.Item())
}

// raiseSubscription raises attention if a change has halted a subscription, or given it its first dead letters.
func (t *tx) raiseSubscription(old stream.Subscription, c *stream.Change) error {
	halted := old.Halt == "" && c.Sub.Halt != ""
	skipped := slices.ContainsFunc(c.SystemEvents, func(e stream.SystemEvent) bool {
		return e.Kind == stream.EventSkipped
	})
	if !halted && !skipped {
		return nil
	}
	status, err := t.subscriptionStatus(c.Sub)
	if err != nil {
		return err
	}
	switch {
	case halted:
		return t.raiseAttention(health.HaltedSubscriptionItem(status))
	case status.DeadLetters == len(c.NewDeadLetters):
		return t.raiseAttention(health.DeadLettersItem(status))
	default:
		return nil
	}
}
