package task

import (
	"fmt"
	"slices"
	"time"

	"andon/internal/backoff"
)

// This file is a profile's circuit breaker. A profile's cards share its quota and its credentials, so when those
// fail, stopping the profile saves each card from failing in turn. A hold ends by itself, and a halt lasts until
// a person resumes the profile. After either one the profile is on probation, and runs one card at a time.

const (
	maxRateLimitBackoff = 30 * time.Minute
	// maxQuotaWait limits a hold whose end a coding agent has reported.
	maxQuotaWait = 7 * 24 * time.Hour
	// maxHolds is the number of consecutive rate limits that halts a profile.
	maxHolds = 15
	// fuseThreshold is the number of different cards that must fail in a row with one cause to halt a profile.
	fuseThreshold = 5
	// probationTime is how long a run must last to show that its profile works again.
	probationTime = time.Minute
)

// updateGuard applies a closed run to its profile's circuit breaker. No outcome ends a halt or a pause.
func (c *Change) updateGuard(exit Exit) {
	g := &c.Guard
	run := c.Run
	if run.Outcome.EndedWell() {
		g.resetCounts()
	}
	if run.Outcome.EndedWell() || run.Duration(c.Now) >= probationTime {
		g.endProbation(*run)
	}
	if g.Halt == "" && exit.Ending == NoSandbox {
		c.haltProfile(HaltSandbox) // No card is at fault, even if the profile's cards are unrelated programs.
	}
	if g.Halt == "" && c.runProfile().SharedBreaker {
		switch {
		case run.Outcome == Unauthorized:
			c.haltProfile(HaltUnauthorized)
		case run.Outcome == RateLimited && g.inCurrentRound(*run):
			// A run that started before the latest hold has hit the same rate limit, which counts only once.
			c.countRateLimit(exit.ResetAt)
		case run.Outcome.Charged():
			c.countTowardsFuse()
		}
	}
	if run.CostUSD != nil {
		c.addCost(*run.CostUSD)
	}
}

// countRateLimit holds the profile after a rate limit, or halts it if holding it has not helped.
func (c *Change) countRateLimit(resetAt time.Time) {
	g := &c.Guard
	g.Holds++
	if g.Holds >= maxHolds {
		c.haltProfile(HaltRateLimited)
		return
	}
	c.holdProfile(c.rateLimitEnd(g.Holds, resetAt), c.Run.Error)
	g.noteRateLimited(c.Task.ID)
}

// rateLimitEnd returns when to try again after the nth rate limit in a row. That is when the quota resets,
// if a coding agent has reported it, and otherwise the end of a backoff.
func (c *Change) rateLimitEnd(n int, resetAt time.Time) time.Time {
	if resetAt.After(c.Now) {
		return c.Now.Add(min(resetAt.Sub(c.Now), maxQuotaWait))
	}
	return c.Now.Add(backoff.Exponential{Base: c.Policy.RateLimitBackoff, Cap: maxRateLimitBackoff}.Wait(n, c.Jitter))
}

// countTowardsFuse halts the profile once enough different cards have failed in a row with the same cause,
// because the fault is then unlikely to lie with the cards.
func (c *Change) countTowardsFuse() {
	g := &c.Guard
	if g.FuseCause != c.Run.Cause {
		g.FuseCause = c.Run.Cause
		g.FuseCards = nil
	}
	if !slices.Contains(g.FuseCards, c.Task.ID) {
		g.FuseCards = append(slices.Clip(g.FuseCards), c.Task.ID)
	}
	if len(g.FuseCards) >= fuseThreshold {
		c.haltProfile(HaltFuse)
	}
}

// addCost adds a run's cost to its profile's total for the day. If that uses up the daily budget,
// it holds the profile until midnight.
func (c *Change) addCost(cost USD) {
	year, month, day := c.Now.Date()
	midnight := time.Date(year, month, day+1, 0, 0, 0, 0, c.Now.Location())
	g := &c.Guard
	g.Spent = g.SpentToday(c.Now) + cost
	g.SpentUntil = midnight

	budget := c.runProfile().DailyBudget
	if budget > 0 && g.Spent >= budget && g.Halt == "" && g.HeldUntil.Before(midnight) {
		c.holdProfile(midnight, fmt.Sprintf("%s of %s is spent", g.Spent, budget))
		g.OverBudget = true
	}
}

func (c *Change) holdProfile(until time.Time, evidence string) {
	g := &c.Guard
	g.trip(evidence, c.Now)
	g.HeldUntil = until
	g.OverBudget = false
	c.recordForRun(EventProfileHeld, Detail{Assignee: g.Profile, Until: until.Unix(), Error: evidence})
	c.GuardEvents = append(c.GuardEvents, ProfileHeld)
}

func (c *Change) haltProfile(reason HaltReason) {
	g := &c.Guard
	g.trip(c.Run.Error, c.Now)
	g.Halt = reason
	g.HeldUntil = time.Time{}
	c.GuardEvents = append(c.GuardEvents, ProfileHalted)
}

// trip does what a hold and a halt have in common: it starts a new round, which begins with probation.
func (g *Guard) trip(evidence string, now time.Time) {
	g.Round++
	g.Probation = true
	g.Evidence = evidence
	g.Since = now
}

// inCurrentRound reports whether the run started after the profile's latest hold or halt began.
func (g Guard) inCurrentRound(run Run) bool {
	return run.Round == g.Round
}

// endProbation accepts a run as proof that the profile works. A run from an earlier round proves nothing.
func (g *Guard) endProbation(proof Run) {
	if g.inCurrentRound(proof) {
		g.Probation = false
		g.RateLimitedCards = nil
	}
}

// resetCounts clears both of the counts that lead to a halt.
func (g *Guard) resetCounts() {
	g.Holds = 0
	g.FuseCause = ""
	g.FuseCards = nil
}

// noteRateLimited puts a card at the end of [Guard.RateLimitedCards], and keeps that list short.
func (g *Guard) noteRateLimited(card ID) {
	// The list is cloned because the caller's copy of the old state shares its array.
	cards := slices.DeleteFunc(slices.Clone(g.RateLimitedCards), func(id ID) bool { return id == card })
	cards = append(cards, card)
	g.RateLimitedCards = cards[max(0, len(cards)-maxHolds):]
}

// PickNext chooses which of a profile's cards starts next. The candidates must be in claim order, and there must be
// at least one. It prefers the first card that has not caused a hold, and then the one that caused a hold
// longest ago, so that one oversized card cannot use up all of the profile's retries.
func (g Guard) PickNext(candidates []Task) Task {
	return slices.MinFunc(candidates, func(a, b Task) int {
		return slices.Index(g.RateLimitedCards, a.ID) - slices.Index(g.RateLimitedCards, b.ID)
	})
}
