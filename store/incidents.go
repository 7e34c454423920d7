package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/text"
)

const blockedFor = ` INDEXED BY tasks_by_cause WHERE status = 'blocked' AND cause = ? ORDER BY seq`

const selectIncidents = `SELECT cause, n, since, trial_card, trial_result FROM incidents`

func bindIncident(i *health.Incident) []any {
	return []any{&i.Oldest.Block.Cause, &i.Count, at(&i.Since), &i.Trial.Card, &i.Trial.Result}
}

// Retried is the result of a retry by cause.
type Retried struct {
	Cards int     // of the incident
	Trial task.ID // "" if all were unblocked
}

// Retry leaves a note on the cards that are blocked for a cause, and unblocks the oldest or all.
func (ts Tasks) Retry(ctx context.Context, cause task.Cause, actor string, retry task.Retry) (Retried, error) {
	return write(ctx, ts.s, func(t *tx) (Retried, error) {
		incident, err := one(&t.view, bindIncident, selectIncidents+` WHERE cause = ?`, cause)
		if errors.Is(err, sql.ErrNoRows) {
			err = fault.New(fault.NotFound, "no card is blocked for the cause %s now: `andon attention` shows the causes", text.Quote(string(cause)))
		}
		if err := cmp.Or(err, retry.Check(incident.Trial)); err != nil {
			return Retried{}, err
		}
		ids, err := t.retry(cause, actor, retry)
		if err != nil || retry.All {
			return Retried{Cards: len(ids)}, err
		}
		return Retried{Cards: len(ids), Trial: ids[0]}, t.saveTrial(cause, task.Trial{Card: ids[0]})
	})
}

func (t *tx) retry(cause task.Cause, actor string, retry task.Retry) ([]task.ID, error) {
	ids, err := all(&t.view, value[task.ID], `SELECT id FROM tasks`+blockedFor, cause)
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
	return t.exec(`UPDATE incidents SET trial_card = ?, trial_result = ? WHERE cause = ?`, trial.Card, trial.Result, cause)
}

// clearObsoleteTrial lets a trial end with its incident, so that it has no say over a later one of the same cause.
func (v *view) clearObsoleteTrial(card *task.Task) error {
	if card.OnTrial == "" {
		return nil
	}
	awaited, err := one(v, value[bool], `SELECT EXISTS (SELECT 1 FROM incidents WHERE cause = ? AND trial_card = ?)`, card.OnTrial, card.ID)
	if !awaited {
		card.OnTrial = ""
	}
	return err
}

// endTrial releases the rest of an incident, or notes on it why not.
func (t *tx) endTrial(card task.ID, end task.TrialEnd) error {
	if end.Result == "" {
		_, err := t.retry(end.Cause, task.Dispatcher, task.Retry{All: true})
		return err
	}
	if err := t.saveTrial(end.Cause, task.Trial{Card: card, Result: end.Result}); err != nil || end.ByPerson {
		return err
	}
	// Whoever started the trial may have gone to bed, sure that the rest would follow.
	return t.raiseIncident(end.Cause, func(health.Incident) bool { return true })
}

// raiseIncident tells of an incident, if there is one and it is news.
func (t *tx) raiseIncident(cause task.Cause, news func(health.Incident) bool) error {
	incident, err := one(&t.view, bindIncident, selectIncidents+` WHERE cause = ?`, cause)
	if errors.Is(err, sql.ErrNoRows) || (err == nil && !news(incident)) {
		return nil
	} else if err != nil {
		return err
	}
	if incident, err = t.withCards(incident, 0); err != nil {
		return err
	}
	return t.raiseAttention(incident.Item())
}

// withCards adds to an incident its oldest card, the names of its first few, and how many wait behind.
func (v *view) withCards(i health.Incident, cards int) (_ health.Incident, err error) {
	cause := i.Oldest.Block.Cause
	var oldestErr, cardsErr error
	i.Oldest, oldestErr = one(v, bindTask, selectWithoutBody+blockedFor+` LIMIT 1`, cause)
	i.Cards, cardsErr = all(v, bindRef, `SELECT id, title, status FROM tasks`+blockedFor+` LIMIT ?`, cause, cards)
	i.Behind, err = v.countDescendants(`SELECT seq FROM tasks`+blockedFor+` LIMIT 1000`, cause)
	return i, cmp.Or(oldestErr, cardsErr, err)
}

// countDescendants counts, up to 1,000, the cards that wait for those which a query picks, however far down.
func (v *view) countDescendants(stopped string, args ...any) (int, error) {
	return one(v, value[int], `WITH RECURSIVE below (seq) AS (
			SELECT child FROM links CROSS JOIN tasks ON seq = child WHERE parent IN (`+stopped+`) AND status = 'todo'
			UNION SELECT child FROM below CROSS JOIN links ON parent = below.seq CROSS JOIN tasks ON tasks.seq = child WHERE status = 'todo'
			LIMIT 1000)
		SELECT count(*) FROM below`, args...)
}
