package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

// raiseAttention tells a person of something that newly needs one, in the transaction that has made it so.
func (t *tx) raiseAttention(item health.Item) error {
	return t.appendEvent(item.Raised(t.policy.ServerURL))
}

// raiseCard follows a change to a card. The later cards of an incident are no news.
func (t *tx) raiseCard(old task.Task, c *task.Change) error {
	switch card := c.Task; {
	case card.Status == old.Status || !card.Status.NeedsPerson():
		return nil
	case card.Status != task.Blocked:
		return t.raiseTriageOrReview(card)
	case c.TrialEnd != nil && c.TrialEnd.Cause == card.Block.Cause && !c.TrialEnd.ByPerson:
		return nil // the end of its trial has said so
	default:
		return t.raiseIncident(card.Block.Cause, func(i health.Incident) bool { return i.Count == 1 })
	}
}

// raiseTriageOrReview tells of a card in triage or review. Of the cards that loop for one cause, only the first is news.
func (t *tx) raiseTriageOrReview(card task.Task) error {
	if card.Block.Cause != "" {
		told, err := one(&t.view, value[bool], `SELECT EXISTS (SELECT 1 FROM tasks WHERE status = 'triage' AND cause = ? AND seq != ?)`, card.Block.Cause, card.Seq)
		if err != nil || told {
			return err
		}
	}
	u, err := t.triageOrReviewCard(card)
	if err != nil {
		return err
	}
	return t.raiseAttention(u.Item())
}

// raiseSubscription follows a change to a subscription: a halt is news, and so is its first dead letter.
func (t *tx) raiseSubscription(old stream.Subscription, c *stream.Change) error {
	halted := old.Halt == "" && c.Sub.Halt != ""
	buried := slices.ContainsFunc(c.Notices, func(n stream.Notice) bool { return n.Kind == stream.EventSkipped })
	if !halted && !buried {
		return nil
	}
	status, err := t.subscriptionStatus(c.Sub)
	switch {
	case err != nil:
		return err
	case halted:
		return t.raiseAttention(health.OfHalt(status))
	case status.DeadLetters == len(c.Buried):
		return t.raiseAttention(health.OfLetters(status))
	default:
		return nil
	}
}

// AttentionLimits says how much of what is stopped to read.
type AttentionLimits struct {
	Items int // of incidents, and of cards in triage and in review
	Cards int // of each item
}

// Attention lists what needs a person, worst first.
func (s *Store) Attention(ctx context.Context, b AttentionLimits) ([]health.Item, error) {
	stopped, err := read(ctx, s, func(v *view) (health.Stopped, error) { return v.stopped(b) })
	return stopped.Attention(), err
}

const hasLetters = `EXISTS (SELECT 1 FROM dead_letters WHERE subscription = id)`

func (v *view) stopped(b AttentionLimits) (s health.Stopped, err error) {
	var errs [5]error
	s.Profiles, errs[0] = v.haltedProfiles(b)
	s.Subscriptions, errs[1] = v.subscriptionStatuses(` WHERE halt != '' OR ` + hasLetters)
	s.Incidents, errs[2] = v.incidents(b)
	s.Undecided, errs[3] = v.triageAndReviewCards(b)
	s.Watchdogs, errs[4] = v.watchdogStatuses(` WHERE ` + hasMissed)
	return s, cmp.Or(errs[:]...)
}

func (v *view) haltedProfiles(b AttentionLimits) ([]health.HaltedProfile, error) {
	guards, err := all(v, bindGuard, selectGuards+` WHERE halt != '' ORDER BY since`)
	if err != nil {
		return nil, err
	}
	return mapRows(guards, func(g task.Guard) (health.HaltedProfile, error) { return v.haltedProfile(g, b.Cards) })
}

func (v *view) haltedProfile(g task.Guard, cards int) (p health.HaltedProfile, err error) {
	p.Guard = g
	if p.Ready, err = v.readyFor(g.Profile); err != nil {
		return p, err
	}
	const first = `SELECT id, title, status FROM tasks INDEXED BY tasks_by_assignee
		WHERE assignee = ? AND status = 'ready' ORDER BY place, seq LIMIT ?`
	if p.Cards, err = all(v, bindRef, first, g.Profile, cards); err != nil || g.Profile != v.policy.DefaultAssignee {
		return p, err
	}
	byDefault, err := all(v, bindRef, first, "", cards-len(p.Cards))
	p.Cards = append(p.Cards, byDefault...)
	return p, err
}

// incidents puts failures ahead of questions, and the largest first.
func (v *view) incidents(b AttentionLimits) ([]health.Incident, error) {
	list, err := all(v, bindIncident, selectIncidents+` ORDER BY asks, n DESC, since, cause LIMIT ?`, b.Items)
	if err != nil {
		return nil, err
	}
	return mapRows(list, func(i health.Incident) (health.Incident, error) { return v.withCards(i, b.Cards) })
}

func (v *view) triageAndReviewCards(b AttentionLimits) ([]health.Undecided, error) {
	query := selectWithoutBody + ` WHERE status = ? ORDER BY place DESC, seq LIMIT ?`
	triage, triageErr := all(v, bindTask, query, task.Triage, b.Items)
	review, reviewErr := all(v, bindTask, query, task.Review, b.Items)
	if err := cmp.Or(triageErr, reviewErr); err != nil {
		return nil, err
	}
	return mapRows(append(triage, review...), v.triageOrReviewCard)
}

func (v *view) triageOrReviewCard(card task.Task) (u health.Undecided, err error) {
	u.Task = card
	if u.Behind, err = v.countDescendants(`?`, card.Seq); err == nil && card.Status == task.Review {
		u.Reviewed, err = v.lastRun(card)
	}
	return u, err
}

// Overview is the few numbers that every page shows.
type Overview struct {
	AttentionItems      int // the items of [Store.Attention], had it no bounds
	HaltedProfiles      int
	HaltedSubscriptions int
	Running             int
	Board               task.Guard
	Now                 time.Time
}

// Overview counts.
func (s *Store) Overview(ctx context.Context) (Overview, error) {
	return read(ctx, s, (*view).overview)
}

func (v *view) overview() (Overview, error) {
	t, err := one(v, func(t *Overview) []any {
		return []any{&t.Running, &t.HaltedProfiles, &t.HaltedSubscriptions, &t.AttentionItems}
	}, `SELECT
		(SELECT count(*) FROM runs WHERE outcome = ''),
		(SELECT count(*) FROM guards WHERE halt != ''),
		(SELECT count(*) FROM subscriptions WHERE halt != ''),
		(SELECT count(*) FROM incidents) + (SELECT ifnull(sum(n), 0) FROM task_counts WHERE status IN ('triage', 'review'))
		+ (SELECT count(*) FROM subscriptions WHERE `+hasLetters+`) + (SELECT count(*) FROM watchdogs WHERE `+hasMissed+`)`)
	if err != nil {
		return t, err
	}
	t.AttentionItems, t.Now = t.AttentionItems+t.HaltedProfiles+t.HaltedSubscriptions, v.now
	t.Board, err = v.guard(task.WholeBoard)
	return t, err
}
