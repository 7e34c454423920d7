package store

import (
	"context"
	"time"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/text"
)

// Retried is the result of a retry by cause.
type Retried struct {
	Cards int     // Cards is how many cards the retry included.
	Trial task.ID // Trial is the one card that was unblocked, or "" if all were.
	// Obstacle says what keeps the trial from starting. It is usually empty.
	Obstacle string
}

// Retry leaves a note on the cards that are blocked for a cause, and unblocks either the oldest or all of them.
func (ts Tasks) Retry(ctx context.Context, cause task.Cause, actor string, retry task.Retry) (Retried, error) {
	return write(ctx, ts.s, func(t *tx) (Retried, error) {
		ids, err := t.incidentCardsUntil(cause, task.Blocked, retry.Until)
		if err != nil {
			return Retried{}, err
		}
		incident, err := t.incident(cause, task.Blocked)
		if err != nil {
			return Retried{}, err
		}
		if err := retry.Check(incident.Trial.Trial); err != nil {
			return Retried{}, err
		}
		oldest, err := t.task(ids[0])
		if err != nil {
			return Retried{}, err
		}
		if err := t.changeEach(ids, actor, retry.Action(oldest)); err != nil {
			return Retried{}, err
		}
		if !retry.NeedsTrial(oldest) {
			return Retried{Cards: len(ids)}, nil
		}
		return t.recordTrial(cause, ids)
	})
}

// recordTrial stores that the first of some cards is on trial for the others.
func (t *tx) recordTrial(cause task.Cause, ids []task.ID) (Retried, error) {
	if err := t.saveTrial(cause, task.Trial{Card: ids[0]}); err != nil {
		return Retried{}, err
	}
	card, err := t.cardByID(ids[0])
	if err != nil {
		return Retried{}, err
	}
	retried := Retried{Cards: len(ids), Trial: card.ID}
	if card.Waiting != nil && card.Waiting.IsLasting() {
		retried.Obstacle = card.Waiting.Detail
	}
	return retried, nil
}

// PromoteLoop applies a promotion to the cards that have looped into triage for a cause, and returns how many.
// Unless until is zero, it leaves out those that arrived after that time.
func (ts Tasks) PromoteLoop(
	ctx context.Context, cause task.Cause, actor string, promote task.Action, until time.Time,
) (int, error) {
	return write(ctx, ts.s, func(t *tx) (int, error) {
		ids, err := t.incidentCardsUntil(cause, task.Triage, until)
		if err != nil {
			return 0, err
		}
		return len(ids), t.changeEach(ids, actor, promote)
	})
}

// incidentCardsUntil returns the cards that joined an incident by a time, or all of its cards if the time is zero.
// They come oldest first. It returns an error if there are none.
func (v *view) incidentCardsUntil(cause task.Cause, status task.Status, until time.Time) ([]task.ID, error) {
	ids, err := queryStrings[task.ID](v, `SELECT id `+fromIncidentCards+`AND since <= ifnull(?, since) ORDER BY seq`,
		cause, status, timeArg(until))
	if err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		return nil, fault.New(fault.NotFound, "no card is %s for the cause %s now: `andon attention` shows the causes",
			status.Phrase(), text.Quote(string(cause)))
	}
	return ids, nil
}

func bindTrial(t *task.Trial) []column {
	return []column{
		stringColumn("trial_card", &t.Card),
		stringColumn("trial_result", &t.Failure),
	}
}

func (t *tx) saveTrial(cause task.Cause, trial task.Trial) error {
	return t.updateRows("incidents", bindTrial(&trial), `WHERE cause = ? AND status = 'blocked'`, cause)
}

// clearObsoleteTrial takes a card off trial if its incident has ended or no longer waits for it.
// Otherwise its result would decide a later incident that has the same cause.
func (v *view) clearObsoleteTrial(card *task.Task) error {
	if card.TrialCause == "" {
		return nil
	}
	isCurrent, err := queryBool(v,
		`SELECT EXISTS (SELECT 1 FROM incidents WHERE cause = ? AND trial_card = ?)`, card.TrialCause, card.ID)
	if err != nil {
		return err
	}
	if !isCurrent {
		card.TrialCause = ""
	}
	return nil
}

// endTrial unblocks the cards that a trial included if it has passed. Otherwise it records why the trial failed.
func (t *tx) endTrial(card task.ID, end task.TrialEnd) error {
	result := task.Trial{Card: card, Failure: end.Failure}
	if end.Failure == "" {
		result = task.Trial{}
		if err := t.releaseAfterTrial(card, end.Cause); err != nil {
			return err
		}
	}
	if err := t.saveTrial(end.Cause, result); err != nil {
		return err
	}
	if end.ByPerson {
		return nil
	}
	// Whoever started the trial may have left, expecting every card to follow, so any that remain raise attention.
	return t.raiseIncidentIf(end.Cause, task.Blocked, func(health.Incident) bool { return true })
}

func (t *tx) releaseAfterTrial(card task.ID, cause task.Cause) error {
	ids, err := queryStrings[task.ID](&t.view,
		`SELECT id `+fromIncidentCards+`AND block_trial_card = ? ORDER BY seq`, cause, task.Blocked, card)
	if err != nil {
		return err
	}
	if err := t.changeEach(ids, task.Dispatcher, task.Unblock("")); err != nil {
		return err
	}
	starter, err := t.starterOfTrial(card)
	t.touchItem(health.Cause, string(cause), health.Clearance{Actor: starter, How: "the trial passed"})
	return err
}

// starterOfTrial returns whoever put a card on trial. Its latest unblock did that, because a block ends a trial.
func (v *view) starterOfTrial(card task.ID) (string, error) {
	return queryString(v, `SELECT ifnull((SELECT actor FROM events WHERE task_id = ? AND task_id != ''
		AND +stream = 'board' AND +kind = ? ORDER BY id DESC LIMIT 1), ?)`, card, task.EventUnblocked, task.Dispatcher)
}
