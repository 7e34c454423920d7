package store

import (
	"context"
	"time"

	"andon/internal/health"
	"andon/internal/task"
)

// AttentionLimits limits how much of the attention list is read.
type AttentionLimits struct {
	Items int // Items limits each type of item about cards separately.
	Cards int // Cards limits the cards that each item names.
	// Skip is how many items the caller will drop from the start of the list. They may come without their cards.
	Skip int
}

// Attention lists what needs a person, worst first.
func (s *Store) Attention(ctx context.Context, limits AttentionLimits) ([]health.Item, error) {
	stopped, err := read(ctx, s, func(v *view) (health.AttentionState, error) { return v.attentionState(limits) })
	if err != nil {
		return nil, err
	}
	return stopped.Attention(), nil
}

func (v *view) attentionState(limits AttentionLimits) (health.AttentionState, error) {
	var s health.AttentionState
	var err error
	s.Profiles, err = v.haltedProfiles(limits.Cards)
	if err != nil {
		return health.AttentionState{}, err
	}
	s.Subscriptions, err = v.subscriptionStatuses(`WHERE halt != '' OR ` + hasDeadLetters)
	if err != nil {
		return health.AttentionState{}, err
	}
	s.Bases, err = v.stoppedBases(limits.Cards)
	if err != nil {
		return health.AttentionState{}, err
	}
	s.Server, err = v.serverProblems()
	if err != nil {
		return health.AttentionState{}, err
	}
	s.StuckRuns, err = v.stuckRuns()
	if err != nil {
		return health.AttentionState{}, err
	}
	s.Schedules, err = v.troubledSchedules()
	if err != nil {
		return health.AttentionState{}, err
	}
	s.Incidents, err = v.blockedIncidents(limits, max(0, limits.Skip-s.CountBeforeIncidents()))
	if err != nil {
		return health.AttentionState{}, err
	}
	s.AbandonedParents, err = v.abandonedParents(limits)
	if err != nil {
		return health.AttentionState{}, err
	}
	s.Triage, err = v.triageIncidents(limits)
	if err != nil {
		return health.AttentionState{}, err
	}
	s.Reviews, err = v.pendingReviews(limits.Items)
	if err != nil {
		return health.AttentionState{}, err
	}
	s.Watchdogs, err = v.watchdogStatuses(`WHERE ` + hasMissedTimers)
	if err != nil {
		return health.AttentionState{}, err
	}
	return s, nil
}

func (v *view) haltedProfiles(maxCards int) ([]health.HaltedProfile, error) {
	guards, err := selectRows(v, bindGuard, `FROM guards WHERE halt != '' ORDER BY since`)
	if err != nil {
		return nil, err
	}
	return mapRows(guards, func(g task.Guard) (health.HaltedProfile, error) { return v.haltedProfile(g, maxCards) })
}

// haltedProfile adds to a guard the cards that wait for it. For the default assignee, unassigned cards count too.
func (v *view) haltedProfile(g task.Guard, maxCards int) (health.HaltedProfile, error) {
	ready, err := v.countReady(g.Profile)
	if err != nil {
		return health.HaltedProfile{}, err
	}
	cards, err := v.firstReadyCards(g.Profile, maxCards)
	if err != nil {
		return health.HaltedProfile{}, err
	}
	if g.Profile == v.policy.DefaultAssignee {
		unassigned, err := v.firstReadyCards("", maxCards-len(cards))
		if err != nil {
			return health.HaltedProfile{}, err
		}
		cards = append(cards, unassigned...)
	}
	toReview, err := v.firstCardsInQueue(g.Profile, maxCards-len(cards))
	if err != nil {
		return health.HaltedProfile{}, err
	}
	halted := health.HaltedProfile{Guard: g, Ready: ready, Cards: append(cards, toReview...)}
	halted.ServesOthers, err = v.servesOthers(g.Profile)
	return halted, err
}

func (v *view) firstReadyCards(assignee string, n int) ([]task.Ref, error) {
	return selectRows(v, bindRef, `FROM tasks INDEXED BY tasks_by_assignee
		WHERE assignee = ? AND status = 'ready' AND queue = '' ORDER BY folded, place, seq LIMIT ?`, assignee, n)
}

// pendingReviews returns up to n cards that are in review, those that have waited longest first.
func (v *view) pendingReviews(n int) ([]health.PendingReview, error) {
	cards, err := selectRows(v, bindTaskWithoutBody,
		`FROM tasks WHERE status = 'review' AND folded = 0 ORDER BY place DESC, seq LIMIT ?`, n)
	if err != nil {
		return nil, err
	}
	return mapRows(cards, v.pendingReview)
}

func (v *view) pendingReview(card task.Task) (health.PendingReview, error) {
	dependents, err := v.countDescendants(`?`, card.Seq)
	if err != nil {
		return health.PendingReview{}, err
	}
	run, err := v.lastWorkRun(card)
	if err != nil {
		return health.PendingReview{}, err
	}
	review := health.PendingReview{Task: card, Run: run, Dependents: dependents}
	review.CanStartOver = v.policy.CanStartOver(card)
	review.Provenance, err = v.provenanceOf(card)
	return review, err
}

func (v *view) provenanceOf(card task.Task) (p health.Provenance, err error) {
	if card.IsStep() {
		if p.WholeTitle, err = queryString(v, `SELECT title FROM tasks WHERE id = ?`, card.PartOf); err != nil {
			return health.Provenance{}, err
		}
	}
	if card.HasFailed() {
		p.EarlierFailures, err = v.earlierFailures(card)
	}
	return p, err
}

// Overview holds the few numbers that every page shows.
type Overview struct {
	AttentionItems      int // AttentionItems is how many items [Store.Attention] would list without limits.
	HaltedProfiles      int
	HaltedSubscriptions int
	Running             int
	Board               task.Guard
	Now                 time.Time
}

// Overview returns the numbers that every page shows.
func (s *Store) Overview(ctx context.Context) (Overview, error) {
	return read(ctx, s, (*view).overview)
}

func (v *view) overview() (Overview, error) {
	// The cards of an incident in triage are counted as cards first, and then replaced by their one item.
	const itemsOtherThanHalts = `(SELECT count(*) FROM incidents)
		+ (SELECT ifnull(sum(n), 0) FROM task_counts WHERE status IN ('triage', 'review'))
		- (SELECT ifnull(sum(n), 0) FROM incidents WHERE status = 'triage')
		+ (SELECT count(*) FROM runs WHERE ` + isStuck + `)
		+ (SELECT count(*) FROM abandoned_parents)
		+ (SELECT count(*) FROM subscriptions WHERE ` + hasDeadLetters + `)
		+ (SELECT count(*) FROM watchdogs WHERE ` + hasMissedTimers + `)`
	bind := func(o *Overview) []column {
		return []column{
			intColumn(`(SELECT count(*) FROM runs WHERE outcome = '')`, &o.Running),
			intColumn(`(SELECT count(*) FROM guards WHERE halt != '')`, &o.HaltedProfiles),
			intColumn(`(SELECT count(*) FROM subscriptions WHERE halt != '')`, &o.HaltedSubscriptions),
			intColumn(itemsOtherThanHalts, &o.AttentionItems),
		}
	}
	o, err := selectRow(v, bind, "")
	if err != nil {
		return Overview{}, err
	}
	problems, err := v.serverProblems()
	if err != nil {
		return Overview{}, err
	}
	bases, err := v.basesNeedingPerson()
	if err != nil {
		return Overview{}, err
	}
	schedules, err := v.troubledSchedules()
	if err != nil {
		return Overview{}, err
	}
	o.AttentionItems += o.HaltedProfiles + o.HaltedSubscriptions + len(problems) + len(bases) + len(schedules)
	o.Now = v.now
	o.Board, err = v.guard(task.WholeBoard)
	if err != nil {
		return Overview{}, err
	}
	return o, nil
}
