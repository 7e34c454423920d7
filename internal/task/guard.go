package task

import (
	"fmt"
	"slices"
	"time"

	"andon/internal/backoff"
	"andon/internal/text"
)

// This file is the whole policy of a profile: quotas and credentials belong to it, so its cards share the consequences.

const (
	holdCap       = 30 * time.Minute
	longestHold   = 7 * 24 * time.Hour // whatever reset time an agent names
	holdsToHalt   = 15
	cardsToFuse   = 5
	probationTime = time.Minute
)

// guardProfile applies a closed run to its profile. No outcome ends a halt or a pause.
func (c *Change) guardProfile(exit Exit) {
	g, run := &c.Guard, c.Run
	if run.Outcome.EndedWell() {
		g.clearCounts()
	}
	if run.Outcome.EndedWell() || run.Duration(c.Now) >= probationTime {
		g.provenBy(*run)
	}
	switch {
	case g.Halt != "" || !c.Policy.Profiles[run.Profile].SharedBreaker:
	case run.Outcome == Unauthorized:
		c.haltProfile(BadCredentials)
	case run.Outcome == RateLimited && run.Round == g.Round: // one that was already under way says nothing new
		c.holdProfile(exit.ResetAt)
	case run.Outcome.Charged():
		c.feedFuse()
	}
	if run.CostUSD != nil {
		c.spend(*run.CostUSD)
	}
}

// spend holds the profile until midnight once its day's budget is gone.
func (c *Change) spend(cost float64) {
	g, budget := &c.Guard, c.Policy.Profiles[c.Run.Profile].DailyBudget
	year, month, day := c.Now.Date()
	midnight := time.Date(year, month, day+1, 0, 0, 0, 0, c.Now.Location())
	g.Spent, g.SpentUntil = g.SpentToday(c.Now)+cost, midnight
	if budget > 0 && g.Spent >= budget && g.Halt == "" && g.HeldUntil.Before(midnight) {
		c.hold(midnight, fmt.Sprintf("%s of %s is spent", text.Dollars(g.Spent), text.Dollars(budget)))
		g.OverBudget = true
	}
}

func (c *Change) holdProfile(resetAt time.Time) {
	g := &c.Guard
	if g.Holds++; g.Holds >= holdsToHalt {
		c.haltProfile(QuotaSpent)
		return
	}
	c.hold(c.afterRateLimit(g.Holds, resetAt), c.Run.Error)
	g.Suspects = append(slices.DeleteFunc(slices.Clone(g.Suspects), func(id ID) bool { return id == c.Task.ID }), c.Task.ID)
	g.Suspects = g.Suspects[max(0, len(g.Suspects)-holdsToHalt):]
}

func (c *Change) hold(until time.Time, evidence string) {
	c.Guard.stop(evidence, c.Now)
	c.Guard.HeldUntil, c.Guard.OverBudget = until, false
	c.recordOfRun(EventGuarded, Detail{Assignee: c.Guard.Profile, Until: until.Unix(), Error: evidence})
	c.GuardEvents = append(c.GuardEvents, ProfileHeld)
}

// afterRateLimit is when to try again after the nth rate limit in a row.
func (c *Change) afterRateLimit(n int, resetAt time.Time) time.Time {
	if resetAt.After(c.Now) {
		return c.Now.Add(min(resetAt.Sub(c.Now), longestHold))
	}
	return c.Now.Add(backoff.Exponential{Base: c.Policy.RateLimitBackoff, Cap: holdCap}.Wait(n, c.Jitter))
}

// feedFuse notices when many cards fail in one way: that is the profile after all.
func (c *Change) feedFuse() {
	g := &c.Guard
	if g.FuseCause != c.Run.Cause {
		g.FuseCause, g.FuseCards = c.Run.Cause, nil
	}
	if !slices.Contains(g.FuseCards, c.Task.ID) {
		g.FuseCards = append(slices.Clip(g.FuseCards), c.Task.ID)
	}
	if len(g.FuseCards) >= cardsToFuse {
		c.haltProfile(FuseBlown)
	}
}

func (c *Change) haltProfile(reason HaltReason) {
	c.Guard.stop(c.Run.Error, c.Now)
	c.Guard.Halt, c.Guard.HeldUntil = reason, never
	c.GuardEvents = append(c.GuardEvents, ProfileHalted)
}

// stop starts a new round, in which the profile has to prove itself with one card at a time.
func (g *Guard) stop(evidence string, now time.Time) {
	g.Round++
	g.Probation, g.Evidence, g.Since = true, evidence, now
}

// provenBy ends the probation, unless the run had started before the trouble did.
func (g *Guard) provenBy(run Run) {
	if run.Round == g.Round {
		g.Probation, g.Suspects = false, nil
	}
}

func (g *Guard) clearCounts() {
	g.Holds, g.FuseCause, g.FuseCards = 0, "", nil
}

// PickNext picks the next of a profile's first cards, which come in their order. After a hold
// it is the one that has gone longest without causing one, as the card may be what is too large.
func (g Guard) PickNext(first []Task) Task {
	return slices.MinFunc(first, func(a, b Task) int { return slices.Index(g.Suspects, a.ID) - slices.Index(g.Suspects, b.ID) })
}
