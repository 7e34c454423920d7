package task

import (
	"time"

	"andon/internal/backoff"
)

// This file is a card's retry policy. A failed run is retried until the card reaches a limit, and then the card is
// blocked. A card that keeps being blocked goes to triage.

const (
	maxRetryBackoff = 5 * time.Minute

	// Runs that are not charged have limits of their own, so that no card is retried forever.
	maxLostRuns   = 5
	maxRateLimits = 15

	// maxBlocks is the length of block history at which a card goes to triage, whatever the causes are.
	maxBlocks = 10
)

// retryOrGiveUp queues the card again after a failed run, or blocks it if it has no attempts left.
// Either way, it records the run's outcome.
func (c *Change) retryOrGiveUp(exit Exit) {
	if exit.Ending.BeforeLaunch() {
		// No worker started, so a retry cannot repeat any work. That makes it safe even for an at-most-once card.
		c.queue()
		c.recordOutcome()
		return
	}

	c.Task.LastError = c.Run.Error
	c.Task.LastOutcome = c.Run.Outcome
	retryAt, exhausted := c.countFailure(exit)
	if exhausted || c.Task.MustNotRepeat() {
		c.giveUp()
		return
	}
	c.Task.RetryAt = retryAt
	c.queue()
	c.recordOutcome()
}

// countFailure adds the failed run to the count for its outcome. It returns when the card may run again,
// which is zero if there is no backoff, and whether the count has reached its limit.
func (c *Change) countFailure(exit Exit) (retryAt time.Time, exhausted bool) {
	t := &c.Task
	outcome := c.Run.Outcome

	// With a shared circuit breaker, a rate limit or a rejected key stops the profile, so the card need not stop too.
	sharedBreaker := c.runProfile().SharedBreaker

	switch {
	case outcome.Charged():
		t.Failures++
		delay := backoff.Exponential{Base: c.Policy.RetryBackoff, Cap: maxRetryBackoff}.Wait(t.Failures, c.Jitter)
		return c.Now.Add(delay), t.Failures >= c.Policy.FailureLimitOf(*t).Attempts
	case outcome == RateLimited:
		t.RateLimits++
		exhausted := t.RateLimits >= maxRateLimits
		if sharedBreaker {
			return time.Time{}, exhausted
		}
		return c.rateLimitEnd(t.RateLimits, exit.ResetAt), exhausted
	case outcome == Unauthorized:
		return time.Time{}, !sharedBreaker
	default:
		t.LostRuns++
		return time.Time{}, t.LostRuns >= maxLostRuns
	}
}

// giveUp blocks the card, with the error of its last run as the reason.
func (c *Change) giveUp() {
	run := c.Run
	run.GaveUp = true
	limit := c.Policy.FailureLimitOf(c.Task)
	c.block(BlockInfo{Reason: run.Error, Kind: GaveUp, Cause: run.Cause}, func() {
		c.recordOutcome()
		c.recordForRun(EventGaveUp, Detail{
			Failures:       new(c.Task.Failures),
			EffectiveLimit: limit.Attempts,
			LimitSource:    limit.Source,
			Error:          run.Error,
			Cause:          run.Cause,
		})
	})
}

// block moves the card to blocked, or to triage if unblocking it has repeatedly not helped.
// It calls recordBlock after the move, because an event includes the card's new status,
// and before it records that the card is in a loop.
func (c *Change) block(block BlockInfo, recordBlock func()) {
	t := &c.Task
	looping := t.countBlocksLike(block) >= c.Policy.BlockRecurrenceLimit || len(t.BlockHistory)+1 >= maxBlocks
	t.Block = block
	t.BlockHistory = append(t.BlockHistory, block.historyEntry())
	if !looping {
		c.move(Blocked)
		recordBlock()
		return
	}
	c.move(Triage)
	recordBlock()
	c.record(EventBlockLoop, Detail{Reason: block.Reason, Cause: block.Cause, Blocks: len(t.BlockHistory)})
}

// countBlocksLike counts the blocks in the card's history that had the same reason as this one.
func (t Task) countBlocksLike(block BlockInfo) int {
	entry := block.historyEntry()
	n := 0
	for _, earlier := range t.BlockHistory {
		if earlier == entry {
			n++
		}
	}
	return n
}

// resetRetries gives the card all of its attempts back, and ends any backoff.
func (c *Change) resetRetries() {
	c.Task.Failures = 0
	c.Task.LostRuns = 0
	c.Task.RateLimits = 0
	c.Task.RetryAt = time.Time{}
}

// release resets the card's retries, and also its count of returns from landing, which a change of stage does not.
func (c *Change) release() {
	c.resetRetries()
	c.Task.Landing.Returns = 0
}

// resetRetriesAndBlocks releases the card, and also clears its block history.
func (c *Change) resetRetriesAndBlocks() {
	c.release()
	c.Task.BlockHistory = nil
}
