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
	return t.appendEvent(item.RaisedEvent(t.policy.ServerURL))
}

// raiseCard raises attention if a change has left a card waiting for a person.
// Of the cards that are blocked for one cause, only the first raises it.
func (t *tx) raiseCard(old task.Task, c *task.Change) error {
	card := c.Task
	switch {
	case card.Status == old.Status || !card.Status.NeedsPerson():
		return nil
	case card.Status != task.Blocked:
		return t.raiseTriageOrReview(card)
	case c.TrialEnd != nil && c.TrialEnd.Cause == card.Block.Cause && !c.TrialEnd.ByPerson:
		return nil // The end of the trial raises it instead.
	default:
		return t.raiseIncidentIf(card.Block.Cause, func(i health.Incident) bool { return i.Count == 1 })
	}
}

// raiseTriageOrReview raises attention for a card, unless another card is already in triage for the same cause.
func (t *tx) raiseTriageOrReview(card task.Task) error {
	if card.Block.Cause != "" {
		alreadyRaised, err := queryBool(&t.view,
			`SELECT EXISTS (SELECT 1 FROM tasks WHERE status = 'triage' AND cause = ? AND seq != ?)`,
			card.Block.Cause, card.Seq)
		if err != nil {
			return err
		}
		if alreadyRaised {
			return nil
		}
	}
	waiting, err := t.triageOrReviewCard(card)
	if err != nil {
		return err
	}
	return t.raiseAttention(waiting.Item())
}

// raiseIncidentIf raises attention for the incident of a cause, if there is one and shouldRaise accepts it.
func (t *tx) raiseIncidentIf(cause task.Cause, shouldRaise func(health.Incident) bool) error {
	incident, err := t.incident(cause)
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
