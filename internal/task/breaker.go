package task

import (
	"time"

	"andon/internal/backoff"
)

// This file is the whole retry policy of a card.

const (
	retryBackoffCap = 5 * time.Minute
	maxLostRuns     = 5  // stale or interrupted runs since the card was last released
	maxBlocks       = 10 // of any cause, since it was last promoted
)

var never time.Time

// retryOrGiveUp decides what follows a failed run. The failure is recorded once the card has moved.
func (c *Change) retryOrGiveUp(recordFailure func()) {
	t, run := &c.Task, c.Run
	limit := c.Policy.LimitOf(*t)
	t.LastError = run.Error

	var spent bool
	if run.Outcome.Charged() {
		t.Failures++
		spent = t.Failures >= limit.Attempts
	} else {
		t.LostRuns++
		spent = t.LostRuns >= maxLostRuns
	}

	if !spent && !t.AtMostOnce {
		if run.Outcome.Charged() {
			ladder := backoff.Ladder{Base: c.Policy.RetryBackoff, Cap: retryBackoffCap}
			t.RetryAt = c.Now.Add(ladder.Wait(t.Failures, c.Chance))
		}
		c.queue()
		recordFailure()
		return
	}

	run.GaveUp = true
	c.block(Blockage{Reason: run.Error, Kind: GaveUp, Cause: run.Cause}, func() {
		recordFailure()
		c.recordOfRun(EventGaveUp, Detail{
			Failures: new(t.Failures), EffectiveLimit: limit.Attempts, LimitSource: limit.Source,
			Error: run.Error, Cause: run.Cause,
		})
	})
}

// block stops the card. If unblocking it has not helped before, it goes to triage instead.
func (c *Change) block(why Blockage, recordBlock func()) {
	t := &c.Task
	looping := t.recurrences(why.Cause) >= c.Policy.BlockRecurrenceLimit || len(t.BlockHistory)+1 >= maxBlocks
	t.Block, t.BlockHistory = why, append(t.BlockHistory, why.Cause)
	if !looping {
		c.move(Blocked)
		recordBlock()
		return
	}
	c.move(Triage)
	recordBlock()
	c.record(EventBlockLoop, Detail{Reason: why.Reason, Cause: why.Cause, Blocks: len(t.BlockHistory)})
}

// recurrences counts the card's blocks for one cause.
func (t Task) recurrences(cause Cause) (n int) {
	for _, earlier := range t.BlockHistory {
		if earlier == cause {
			n++
		}
	}
	return n
}

// clearBudget gives the card all of its attempts back.
func (c *Change) clearBudget() {
	c.Task.Failures, c.Task.LostRuns, c.Task.RetryAt = 0, 0, never
}

// clearHistory also forgets its blocks.
func (c *Change) clearHistory() {
	c.clearBudget()
	c.Task.BlockHistory = nil
}
