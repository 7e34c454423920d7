package store

import (
	"cmp"
	"slices"

	"andon/internal/health"
	"andon/internal/task"
)

// fromIncidentCards takes a cause and a status, and selects the cards of that incident.
const fromIncidentCards = `FROM tasks INDEXED BY tasks_by_cause WHERE cause = ? AND cause != '' AND status = ? `

// bindIncident reads a row of incidents. Triggers in the schema keep all of it up to date, except for the trial.
func bindIncident(i *health.Incident) []column {
	return append(bindTrial(&i.Trial.Trial),
		stringColumn("cause", &i.Oldest.Block.Cause),
		stringColumn("status", &i.Oldest.Status),
		intColumn("n", &i.Count),
		timeColumn("since", &i.Since),
		timeColumn("last_joined_at", &i.LastJoinedAt),
	)
}

// incident fails with [sql.ErrNoRows] if no card has the cause and the status.
func (v *view) incident(cause task.Cause, status task.Status) (health.Incident, error) {
	return selectRow(v, bindIncident, `FROM incidents WHERE cause = ? AND status = ?`, cause, status)
}

// blockedIncidents lists failures before questions, and within each group the largest incident first.
// Questions and people's own blocks have limits of their own, so that no kind can crowd out another.
// The first few, as many as skip, come without their cards, which take nearly all of the time to read.
func (v *view) blockedIncidents(limits AttentionLimits, skip int) ([]health.Incident, error) {
	const from = `FROM incidents WHERE status = 'blocked' AND asks = ? AND by_person = ?
		ORDER BY n DESC, since, cause LIMIT ?`
	var list []health.Incident
	for _, asks := range []bool{false, true} {
		start := len(list)
		for _, byPerson := range []bool{false, true} {
			rows, err := selectRows(v, bindIncident, from, asks, byPerson, limits.Items)
			if err != nil {
				return nil, err
			}
			list = append(list, rows...)
		}
		slices.SortFunc(list[start:], largestFirst)
	}
	return list, v.addCards(list[min(skip, len(list)):], limits.Cards)
}

func largestFirst(a, b health.Incident) int {
	return cmp.Or(b.Count-a.Count, a.Since.Compare(b.Since), cmp.Compare(a.Oldest.Block.Cause, b.Oldest.Block.Cause))
}

// triageIncidents lists what is in triage, what has waited longest first.
// A card that was created there has no cause, and is listed as an incident of its own.
func (v *view) triageIncidents(limits AttentionLimits) ([]health.Incident, error) {
	created, err := selectRows(v, bindTaskWithoutBody, `FROM tasks INDEXED BY tasks_created_in_triage
		WHERE status = 'triage' AND cause = '' ORDER BY since, seq LIMIT ?`, limits.Items)
	if err != nil {
		return nil, err
	}
	list, err := mapRows(created, v.incidentOfOne)
	if err != nil {
		return nil, err
	}
	loops, err := selectRows(v, bindIncident,
		`FROM incidents INDEXED BY incidents_in_triage WHERE status = 'triage' ORDER BY since, cause LIMIT ?`,
		limits.Items)
	if err != nil {
		return nil, err
	}
	if err := v.addCards(loops, limits.Cards); err != nil {
		return nil, err
	}
	list = append(list, loops...)
	slices.SortStableFunc(list, func(a, b health.Incident) int { return a.Since.Compare(b.Since) })
	return list[:min(len(list), limits.Items)], nil
}

// addCards applies [view.incidentWithCards] to each incident, in place.
func (v *view) addCards(incidents []health.Incident, maxCards int) (err error) {
	for i := range incidents {
		incidents[i], err = v.incidentWithCards(incidents[i], maxCards)
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *view) incidentOfOne(card task.Task) (health.Incident, error) {
	dependents, err := v.countDescendants(`?`, card.Seq)
	if err != nil {
		return health.Incident{}, err
	}
	cards := []task.Ref{card.AsRef()}
	incident := health.Incident{Oldest: card, Count: 1, Cards: cards, Since: card.Since, Dependents: dependents}
	return v.withCardFacts(incident)
}

// withCardFacts adds to an incident where its oldest card comes from, and what the policy offers, or requires,
// when that card is released.
func (v *view) withCardFacts(i health.Incident) (_ health.Incident, err error) {
	i.RaisedCostLimit = v.policy.RaisedLimitFor(i.Oldest)
	i.CanStartOver = v.policy.CanStartOver(i.Oldest)
	i.Provenance, err = v.provenanceOf(i.Oldest)
	return i, err
}

// incidentWithCards adds to an incident its oldest card, its first few cards, how many others wait for them,
// and the state of its trial.
func (v *view) incidentWithCards(i health.Incident, maxCards int) (health.Incident, error) {
	const oldestFirst = fromIncidentCards + `ORDER BY seq LIMIT `
	cause, status := i.Oldest.Block.Cause, i.Oldest.Status
	var err error
	i.Oldest, err = selectRow(v, bindTaskWithoutBody, oldestFirst+`1`, cause, status)
	if err != nil {
		return health.Incident{}, err
	}
	i.Cards, err = selectRows(v, bindRef, oldestFirst+`?`, cause, status, maxCards)
	if err != nil {
		return health.Incident{}, err
	}
	i.Dependents, err = v.countDescendants(`SELECT seq `+oldestFirst+`1000`, cause, status)
	if err != nil {
		return health.Incident{}, err
	}
	i.Trial, err = v.trialStatus(cause, i.Trial.Trial)
	if err != nil {
		return health.Incident{}, err
	}
	return v.withCardFacts(i)
}

// trialStatus adds to a trial in progress what its card waits for, and how many cards came too late for it.
func (v *view) trialStatus(cause task.Cause, trial task.Trial) (health.TrialStatus, error) {
	if !trial.InProgress() {
		return health.TrialStatus{Trial: trial}, nil
	}
	card, err := v.cardByID(trial.Card)
	if err != nil {
		return health.TrialStatus{}, err
	}
	latecomers, err := queryInt[int](v,
		`SELECT count(*) `+fromIncidentCards+`AND block_trial_card != ?`, cause, task.Blocked, trial.Card)
	if err != nil {
		return health.TrialStatus{}, err
	}
	profile := v.policy.ProfileFor(card.Assignee)
	return health.TrialStatus{Trial: trial, Profile: profile, Waiting: card.Waiting, Latecomers: latecomers}, nil
}
