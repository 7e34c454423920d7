package store

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"andon/internal/task"
)

// Claim is a new run, with what it takes to launch it.
type Claim struct {
	Run    task.Run
	Task   task.Task
	Token  string // only its hash is stored
	Policy *task.Policy
}

// Claims is the result of one pass over the board.
type Claims struct {
	Runs   []Claim
	WakeAt time.Time // when the next waiting card is due; zero if none is
}

// Claim opens a run for as many cards as may start now.
func (rs Runs) Claim(ctx context.Context) (Claims, error) {
	return write(ctx, rs.s, func(t *tx) (claims Claims, err error) {
		if claims.WakeAt, err = t.wakeDueCards(); err != nil {
			return claims, err
		}
		load, err := t.load()
		if err != nil {
			return claims, err
		}
		if err := t.endHolds(load); err != nil {
			return claims, err
		}
		assignees, err := all(&t.view, value[string], `SELECT assignee FROM task_counts WHERE status = 'ready' AND n > 0`)
		if err != nil {
			return claims, err
		}
		for {
			next, err := t.nextToRun(assignees, load)
			if err != nil || next == nil {
				claims.WakeAt = load.NextOpening(claims.WakeAt, t.now)
				return claims, err
			}
			claim, err := t.claim(*next, load)
			if err != nil {
				return claims, err
			}
			claims.Runs = append(claims.Runs, claim)
			load.Slots = append(load.Slots, claim.Run.Slot())
		}
	})
}

// wakeDueCards puts the cards whose time has come back in the claim index, and returns the next such time.
func (t *tx) wakeDueCards() (time.Time, error) {
	const earliest = `SELECT min(wake_at) FROM tasks WHERE wake_at IS NOT NULL`
	next, err := one(&t.view, bindTime, earliest)
	if err != nil || next.IsZero() || next.After(t.now) {
		return next, err
	}
	t.news.Topics |= TopicCards // they now wait for something else, if at all
	if err := t.exec(`UPDATE tasks SET wake_at = NULL WHERE wake_at <= ?`, at(&t.now)); err != nil {
		return next, err
	}
	return one(&t.view, bindTime, earliest)
}

// nextToRun compares the first card of each assignee that has room. The cards behind
// one that has none are never read, however many they are.
func (t *tx) nextToRun(assignees []string, load task.Load) (*task.Task, error) {
	var best *task.Task
	for _, assignee := range assignees {
		if t.policy.Gate(assignee, load, t.now) != nil {
			continue
		}
		guard := load.Guard(t.policy.ProfileFor(assignee))
		// The times are checked again for a card that was woken before the clock was set back.
		first, err := all(&t.view, bindTask, selectTasks+` INDEXED BY tasks_to_claim
			WHERE assignee = ? AND status = 'ready' AND wake_at IS NULL AND open_run = 0
			AND max(ifnull(retry_at, 0), ifnull(scheduled_at, 0)) <= ?
			ORDER BY priority DESC, seq LIMIT ?`, assignee, at(&t.now), len(guard.Suspects)+1)
		if err != nil {
			return nil, err
		} else if len(first) == 0 {
			continue
		}
		head := guard.Prefer(first)
		if best == nil || head.Precedes(*best) {
			best = &head
		}
	}
	return best, nil
}

func (t *tx) claim(card task.Task, load task.Load) (Claim, error) {
	id, err := one(&t.view, value[task.RunID], `SELECT ifnull((SELECT seq FROM sqlite_sequence WHERE name = 'runs'), 0) + 1`)
	if err != nil {
		return Claim{}, err
	}
	c, err := t.change(card, task.Dispatcher, task.Claim(load, id, "andon-"+strings.ToLower(rand.Text())))
	if err != nil {
		return Claim{}, err
	}
	token := newSecret(runTokenPrefix)
	claim := Claim{Run: *c.Run, Task: c.Task, Token: token, Policy: t.policy}
	return claim, t.exec(`UPDATE runs SET token_hash = ? WHERE id = ?`, digest(token), id)
}
