package store

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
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

// A pass holds the writer only for this many. Its commit wakes the next.
const maxClaims = 64

// Claim opens a run for the cards that may start now.
func (rs Runs) Claim(ctx context.Context) (Claims, error) {
	return write(ctx, rs.s, func(t *tx) (claims Claims, err error) {
		if claims.WakeAt, err = t.wakeDueCards(); err != nil {
			return claims, err
		}
		load, err := t.load()
		if err != nil {
			return claims, err
		}
		if err := t.clearExpiredHolds(load); err != nil {
			return claims, err
		}
		lines, err := all(&t.view, func(l *readyQueue) []any { return []any{&l.assignee} },
			`SELECT assignee FROM task_counts WHERE status = 'ready' AND n > 0`)
		if err != nil {
			return claims, err
		}
		lastRun, err := lastID[task.RunID](&t.view, "runs")
		if err != nil {
			return claims, err
		}
		for len(claims.Runs) < maxClaims {
			next, err := t.nextToRun(lines, load)
			if err != nil || next == nil {
				claims.WakeAt = load.NextWake(claims.WakeAt, t.now)
				return claims, err
			}
			lastRun++
			claim, err := t.claim(*next, lastRun, load)
			if err != nil {
				return claims, err
			}
			claims.Runs, load.Slots = append(claims.Runs, claim), append(load.Slots, claim.Run.Slot())
		}
		return claims, nil
	})
}

// wakeDueCards puts the cards whose time has come back in the claim index, and returns the next such time.
func (t *tx) wakeDueCards() (time.Time, error) {
	const earliest = `SELECT min(wake_at) FROM tasks WHERE wake_at > 0`
	next, err := one(&t.view, bindTime, earliest)
	if err != nil || next.IsZero() || next.After(t.now) {
		return next, err
	}
	t.changes.Topics |= TopicCards // they now wait for something else, if at all
	if err := t.exec(`UPDATE tasks SET wake_at = NULL WHERE wake_at > 0 AND wake_at <= ?`, at(&t.now)); err != nil {
		return next, err
	}
	return one(&t.view, bindTime, earliest)
}

// readyQueue is the first of an assignee's cards that may run, as far as a pass has read them.
type readyQueue struct {
	assignee string
	first    []task.Task
	ends     bool // there are no more after those
}

// nextToRun takes the best of the first cards of each assignee that has room. The cards behind
// one that has none are never read, however many they are.
func (t *tx) nextToRun(lines []readyQueue, load task.Load) (*task.Task, error) {
	var best *task.Task
	var from *readyQueue
	for i := range lines {
		l := &lines[i]
		if t.policy.WhyProfileWaits(l.assignee, load, t.now) != nil {
			continue
		}
		guard := load.Guard(t.policy.ProfileFor(l.assignee))
		if err := t.readAhead(l, min(t.policy.MaxInProgress-len(load.Slots), maxClaims)+len(guard.Suspects)); err != nil {
			return nil, err
		}
		if len(l.first) > 0 {
			if head := guard.PickNext(l.first); best == nil || head.Precedes(*best) {
				best, from = &head, l
			}
		}
	}
	if best != nil {
		from.first = slices.DeleteFunc(from.first, func(card task.Task) bool { return card.Seq == best.Seq })
	}
	return best, nil
}

func (t *tx) readAhead(l *readyQueue, n int) (err error) {
	if len(l.first) > 0 || l.ends {
		return nil
	}
	// The times are checked again for a card that was woken before the clock was set back.
	l.first, err = all(&t.view, bindTask, selectTasks+` INDEXED BY tasks_to_claim
		WHERE assignee = ? AND status = 'ready' AND wake_at IS NULL AND open_run = 0
		AND max(ifnull(retry_at, 0), ifnull(scheduled_at, 0)) <= ?
		ORDER BY priority DESC, seq LIMIT ?`, l.assignee, at(&t.now), n)
	l.ends = len(l.first) < n
	return err
}

func (t *tx) claim(card task.Task, id task.RunID, load task.Load) (Claim, error) {
	token := newSecret(fmt.Sprintf("%s%d_", runTokenPrefix, id))
	c, err := t.change(card, task.Dispatcher, func(c *task.Change) error {
		err := task.Claim(load, id, "andon-"+strings.ToLower(rand.Text()))(c)
		if err == nil {
			c.Run.TokenHash = hashSecret(token)
		}
		return err
	})
	if err != nil {
		return Claim{}, err
	}
	return Claim{Run: *c.Run, Task: c.Task, Token: token, Policy: t.policy}, nil
}
