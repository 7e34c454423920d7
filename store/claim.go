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

// Claim is a new run, with everything that is needed to launch it.
type Claim struct {
	Run    task.Run
	Task   task.Task
	Token  string // Token is the worker's. Only its hash is stored.
	Policy *task.Policy
}

// Claims is the result of one pass over the board.
type Claims struct {
	Runs   []Claim
	WakeAt time.Time // WakeAt is when the next waiting card is due, or zero if none is.
}

// maxClaims limits how long one pass holds the writer. The commit of a full pass wakes the dispatcher for the next.
const maxClaims = 64

// Claim opens a run for each card that may start now.
func (rs Runs) Claim(ctx context.Context) (Claims, error) {
	var policy *task.Policy
	claims, err := write(ctx, rs.s, func(t *tx) (Claims, error) {
		if policy = t.policy; policy != rs.s.queuedUnder.Load() {
			if err := t.requeue(); err != nil {
				return Claims{}, err
			}
			if err := t.checkSetups(); err != nil {
				return Claims{}, err
			}
			t.creditPolicyChange()
		}
		return t.claimReadyCards()
	})
	if err == nil {
		rs.s.queuedUnder.Store(policy)
	}
	return claims, err
}

func (t *tx) claimReadyCards() (Claims, error) {
	wakeAt, err := t.wakeDueCards()
	if err != nil {
		return Claims{}, err
	}
	load, err := t.load()
	if err != nil {
		return Claims{}, err
	}
	if err := t.clearExpiredHolds(load); err != nil {
		return Claims{}, err
	}
	if err := t.endBaseHolds(load); err != nil {
		return Claims{}, err
	}
	queues, err := selectRows(&t.view, bindReadyQueue, `FROM task_counts WHERE status = 'ready' AND n > 0`)
	if err != nil {
		return Claims{}, err
	}
	runID, err := lastID[task.RunID](&t.view, "runs")
	if err != nil {
		return Claims{}, err
	}

	var claims []Claim
	candidates := candidates{ready: queues}
	for range maxClaims {
		next, err := t.nextToClaim(&candidates, load)
		if err != nil {
			return Claims{}, err
		}
		if next == nil {
			wakeAt = load.NextWake(wakeAt, t.now)
			break
		}
		mayStart, err := t.clearToStart(next)
		if err != nil {
			return Claims{}, err
		}
		if !mayStart {
			continue
		}
		runID++
		claim, err := t.claim(*next, runID, load)
		if err != nil {
			return Claims{}, err
		}
		claims = append(claims, claim)
		load.Slots = append(load.Slots, claim.Run.Slot())
	}
	return Claims{Runs: claims, WakeAt: wakeAt}, nil
}

// clearToStart reports whether a ready card may be claimed. If not, it has done what is to happen instead.
func (t *tx) clearToStart(card *task.Task) (bool, error) {
	if card.IsStep() {
		if mayStart, err := t.clearStepToStart(card); !mayStart || err != nil {
			return false, err
		}
	}
	if waitsForParents, err := t.landParentsFirst(*card); waitsForParents || err != nil {
		return false, err
	}
	if err := t.inheritDistrust(card); err != nil {
		return false, err
	}
	if t.policy.MustNotStart(*card) {
		_, err := t.change(*card, task.Dispatcher, task.BlockBeforeStart)
		return false, err
	}
	return true, nil
}

// inheritDistrust makes a card untrusted before it takes in a parent's work that is.
func (t *tx) inheritDistrust(card *task.Task) error {
	if !t.policy.TakesInParents(*card) {
		return nil
	}
	parents, err := t.parentTasks(*card)
	if err != nil || !slices.ContainsFunc(parents, task.Task.PassesOnDistrust) {
		return err
	}
	c, err := t.change(*card, task.Dispatcher, task.Distrust)
	if err == nil {
		*card = c.Task
	}
	return err
}

// clearStepToStart reads the step again, because an earlier step of the same pass may have changed it through its card.
func (t *tx) clearStepToStart(step *task.Task) (_ bool, err error) {
	if *step, err = t.task(step.ID); err != nil || step.Status != task.Ready {
		return false, err
	}
	card, err := t.wholeOf(*step)
	if err != nil {
		return false, err
	}
	if block := t.policy.BlockForStep(*card, *step); block != nil {
		_, err := t.changeByID(card.ID, task.Dispatcher, block)
		return false, err
	}
	return true, nil
}

// candidates is what one pass knows of the cards that it may claim.
type candidates struct {
	ready []readyQueue
	// onlyWork is true once none of the cards that go first may start.
	onlyWork bool
}

// nextToClaim returns the next card that may start, or nil if none may. A card that was stopped for a comment goes
// first. Reviews and landings follow, so that work which is nearly delivered does not wait for a night's backlog.
func (t *tx) nextToClaim(c *candidates, load task.Load) (*task.Task, error) {
	if !c.onlyWork {
		if next, err := t.nextThatKeepsSlot(load); next != nil || err != nil {
			return next, err
		}
		if next, err := t.nextInQueues(load); next != nil || err != nil {
			return next, err
		}
		c.onlyWork = true
	}
	return t.nextToRun(c.ready, load)
}

func (t *tx) nextThatKeepsSlot(load task.Load) (*task.Task, error) {
	cards, err := selectRows(&t.view, bindTask, `FROM tasks INDEXED BY tasks_keeping_slots WHERE keeps_slot`)
	for _, card := range cards {
		if t.policy.WhyWaiting(card, task.Ref{}, load, t.now) == nil {
			return &card, nil
		}
	}
	return nil, err
}

// wakeDueCards makes the cards whose wait has ended claimable again, by clearing wake_at.
// It returns when the next wait ends.
func (t *tx) wakeDueCards() (time.Time, error) {
	const earliest = `SELECT min(wake_at) FROM tasks WHERE wake_at > 0`
	next, err := queryTime(&t.view, earliest)
	if err != nil {
		return time.Time{}, err
	}
	if next.IsZero() || next.After(t.now) {
		return next, nil
	}
	t.changes.Topics |= TopicCards // The reason why these cards wait has changed.
	err = t.exec(`UPDATE tasks SET wake_at = NULL WHERE wake_at > 0 AND wake_at <= ?`, timeArg(t.now))
	if err != nil {
		return time.Time{}, err
	}
	return queryTime(&t.view, earliest)
}

// readyQueue buffers the first of one assignee's cards that may run, during one pass.
type readyQueue struct {
	assignee  string
	cards     []task.Task
	exhausted bool // exhausted is true if the database has no more cards than those that were read.
}

func bindReadyQueue(q *readyQueue) []column {
	return []column{stringColumn("assignee", &q.assignee)}
}

// nextToRun removes and returns the best card at the head of any queue, or nil if no card may start.
// It never reads the cards of an assignee that has no free slot, however many they are.
func (t *tx) nextToRun(queues []readyQueue, load task.Load) (*task.Task, error) {
	var best *task.Task
	var bestQueue *readyQueue
	for i := range queues {
		queue := &queues[i]
		if t.policy.WhyProfileWaits(queue.assignee, load, t.now) != nil {
			continue
		}
		guard := load.Guard(t.policy.ProfileFor(queue.assignee))
		freeSlots := min(t.policy.MaxInProgress-len(load.Slots), maxClaims)
		if err := t.refill(queue, freeSlots+len(guard.RateLimitedCards)); err != nil {
			return nil, err
		}
		if len(queue.cards) == 0 {
			continue
		}
		head := guard.PickNext(queue.cards)
		if best == nil || head.Precedes(*best) {
			best = &head
			bestQueue = queue
		}
	}
	if best != nil {
		bestQueue.cards = slices.DeleteFunc(bestQueue.cards, func(card task.Task) bool { return card.Seq == best.Seq })
	}
	return best, nil
}

// refill reads up to n cards into a queue that is empty.
func (t *tx) refill(queue *readyQueue, n int) error {
	if len(queue.cards) > 0 || queue.exhausted {
		return nil
	}
	// The times are checked again in case the clock was set back after a card was woken.
	cards, err := selectRows(&t.view, bindTask, `FROM tasks INDEXED BY tasks_to_claim
		WHERE assignee = ? AND status = 'ready' AND wake_at IS NULL AND open_run = 0 AND queue = ''
		AND max(ifnull(retry_at, 0), ifnull(scheduled_at, 0)) <= ?
		ORDER BY priority DESC, seq LIMIT ?`, queue.assignee, timeArg(t.now), n)
	if err != nil {
		return err
	}
	queue.cards = cards
	queue.exhausted = len(cards) < n
	return nil
}

func (t *tx) claim(card task.Task, id task.RunID, load task.Load) (Claim, error) {
	token := newSecret(fmt.Sprintf("%s%d_", runTokenPrefix, id))
	marker := "andon-" + strings.ToLower(rand.Text())
	lastComment, err := t.lastCommentID(card)
	if err != nil {
		return Claim{}, err
	}
	openRun := task.Claim(load, id, marker)
	c, err := t.change(card, task.Dispatcher, func(c *task.Change) error {
		if err := openRun(c); err != nil {
			return err
		}
		c.Run.TokenHash = hashSecret(token)
		c.Run.LastComment = lastComment
		return nil
	})
	if err != nil {
		return Claim{}, err
	}
	return Claim{Run: *c.Run, Task: c.Task, Token: token, Policy: t.policy}, nil
}
