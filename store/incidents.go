package store

import (
	"context"
	"database/sql"
	"errors"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/text"
)

// fromBlockedCards takes a cause, and selects the cards of its incident, oldest first.
const fromBlockedCards = `FROM tasks INDEXED BY tasks_by_cause WHERE status = 'blocked' AND cause = ? ORDER BY seq`

// bindIncident reads a row of incidents. Triggers in the schema keep all of it up to date, except for the trial.
func bindIncident(i *health.Incident) []column {
	return append(bindTrial(&i.Trial),
		stringColumn("cause", &i.Oldest.Block.Cause),
		intColumn("n", &i.Count),
		timeColumn("since", &i.Since),
	)
}

func bindTrial(t *task.Trial) []column {
	return []column{
		stringColumn("trial_card", &t.Card),
		stringColumn("trial_result", &t.Failure),
	}
}

// incident fails with [sql.ErrNoRows] if no card is blocked for the cause.
func (v *view) incident(cause task.Cause) (health.Incident, error) {
	return selectRow(v, bindIncident, `FROM incidents WHERE cause = ?`, cause)
}

// incidents lists failures before questions, and within each group the largest incident first.
// The column asks is 1 if the incident is a question.
func (v *view) incidents(limits AttentionLimits) ([]health.Incident, error) {
	list, err := selectRows(v, bindIncident, `FROM incidents ORDER BY asks, n DESC, since, cause LIMIT ?`, limits.Items)
	if err != nil {
		return nil, err
	}
	return mapRows(list, func(i health.Incident) (health.Incident, error) {
		return v.incidentWithCards(i, limits.Cards)
	})
}

// incidentWithCards adds to an incident its oldest card, its first few cards, and how many others wait for them.
func (v *view) incidentWithCards(i health.Incident, maxCards int) (health.Incident, error) {
	cause := i.Oldest.Block.Cause
	var err error
	i.Oldest, err = selectRow(v, bindTaskWithoutBody, fromBlockedCards+` LIMIT 1`, cause)
	if err != nil {
		return health.Incident{}, err
	}
	i.Cards, err = selectRows(v, bindRef, fromBlockedCards+` LIMIT ?`, cause, maxCards)
	if err != nil {
		return health.Incident{}, err
	}
	i.Dependents, err = v.countDescendants(`SELECT seq `+fromBlockedCards+` LIMIT 1000`, cause)
	if err != nil {
		return health.Incident{}, err
	}
	return i, nil
}

// Retried is the result of a retry by cause.
type Retried struct {
	Cards int     // Cards is how many cards the incident had.
	Trial task.ID // Trial is the one card that was unblocked, or "" if all were.
}

// Retry leaves a note on the cards that are blocked for a cause, and unblocks either the oldest or all of them.
func (ts Tasks) Retry(ctx context.Context, cause task.Cause, actor string, retry task.Retry) (Retried, error) {
	return write(ctx, ts.s, func(t *tx) (Retried, error) {
		incident, err := t.incident(cause)
		if errors.Is(err, sql.ErrNoRows) {
			return Retried{}, fault.New(fault.NotFound,
				"no card is blocked for the cause %s now: `andon attention` shows the causes",
				text.Quote(string(cause)))
		}
		if err != nil {
			return Retried{}, err
		}
		if err := retry.Check(incident.Trial); err != nil {
			return Retried{}, err
		}
		ids, err := t.retryCards(cause, actor, retry)
		if err != nil {
			return Retried{}, err
		}
		if retry.All {
			return Retried{Cards: len(ids)}, nil
		}
		if err := t.saveTrial(cause, task.Trial{Card: ids[0]}); err != nil {
			return Retried{}, err
		}
		return Retried{Cards: len(ids), Trial: ids[0]}, nil
	})
}

// retryCards applies a retry to each card that is blocked for a cause, and returns their ids, oldest first.
func (t *tx) retryCards(cause task.Cause, actor string, retry task.Retry) ([]task.ID, error) {
	ids, err := queryStrings[task.ID](&t.view, `SELECT id `+fromBlockedCards, cause)
	if err != nil {
		return nil, err
	}
	for i, id := range ids {
		if _, err := t.changeByID(id, actor, retry.ActionFor(i == 0)); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func (t *tx) saveTrial(cause task.Cause, trial task.Trial) error {
	return t.updateRows("incidents", bindTrial(&trial), `WHERE cause = ?`, cause)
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

// endTrial unblocks the rest of an incident if its trial has passed. Otherwise it records why the trial failed.
func (t *tx) endTrial(card task.ID, end task.TrialEnd) error {
	if end.Failure == "" {
		_, err := t.retryCards(end.Cause, task.Dispatcher, task.Retry{All: true})
		return err
	}
	if err := t.saveTrial(end.Cause, task.Trial{Card: card, Failure: end.Failure}); err != nil {
		return err
	}
	if end.ByPerson {
		return nil
	}
	// Whoever started the trial may have left, expecting the other cards to follow, so attention is raised again.
	return t.raiseIncidentIf(end.Cause, func(health.Incident) bool { return true })
}
