package task

import (
	"time"

	"andon/internal/backoff"
)

// This file is the whole retry policy of a card.

const (
	retryBackoffCap = 5 * time.Minute
	maxLostRuns     = 5  // stale or interrupted runs since the card was last released
	maxRateLimits   = 15 // rate-limited ones
	maxBlocks       = 10 // of any cause, since it was last promoted
)

var never time.Time

// charge counts a failed run, and says when the card may try again, or that it may not.
func (c *Change) charge(exit Exit) (retryAt time.Time, spent bool) {
	t, shared := &c.Task, c.Policy.Profiles[c.Run.Profile].SharedBreaker
	switch outcome := c.Run.Outcome; {
	case outcome.Charged():
		t.Failures++
		wait := backoff.Exponential{Base: c.Policy.RetryBackoff, Cap: retryBackoffCap}.Wait(t.Failures, c.Jitter)
		return c.Now.Add(wait), t.Failures >= c.Policy.LimitOf(*t).Attempts
	case outcome == RateLimited:
		if t.RateLimits++; !shared { // or else its profile waits, as guard.go says
			retryAt = c.afterRateLimit(t.RateLimits, exit.ResetAt)
		}
		return retryAt, t.RateLimits >= maxRateLimits
	case outcome == Unauthorized:
		return never, !shared
	default:
		t.LostRuns++
		return never, t.LostRuns >= maxLostRuns
	}
}

// retryOrGiveUp decides what follows a failed run. The failure is recorded once the card has moved.
func (c *Change) retryOrGiveUp(exit Exit, recordFailure func()) {
	t, run := &c.Task, c.Run
	if exit.Ending == NeverLaunched { // no work was done, so none can be repeated
		c.queue()
		recordFailure()
		return
	}
	t.LastError, t.LastOutcome = run.Error, run.Outcome
	if retryAt, spent := c.charge(exit); !spent && !t.AtMostOnce {
		t.RetryAt = retryAt
		c.queue()
		recordFailure()
		return
	}

	limit := c.Policy.LimitOf(*t)
	run.GaveUp = true
	c.block(BlockInfo{Reason: run.Error, Kind: GaveUp, Cause: run.Cause}, func() {
		recordFailure()
		c.recordOfRun(EventGaveUp, Detail{
			Failures: new(t.Failures), EffectiveLimit: limit.Attempts, LimitSource: limit.Source,
			Error: run.Error, Cause: run.Cause,
		})
	})
}

// block stops the card. If unblocking it has not helped before, it goes to triage instead.
func (c *Change) block(why BlockInfo, recordBlock func()) {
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
	c.Task.Failures, c.Task.LostRuns, c.Task.RateLimits, c.Task.RetryAt = 0, 0, 0, never
}

// clearHistory also forgets its blocks.
func (c *Change) clearHistory() {
	c.clearBudget()
	c.Task.BlockHistory = nil
}
