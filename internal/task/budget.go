package task

import (
	"cmp"
	"fmt"

	"andon/internal/fault"
	"andon/internal/text"
)

// This file is a card's cost limit, which bounds all of its runs together. A profile's daily budget is part of its
// circuit breaker.

// CostLimitOf returns the most that a card's runs may cost: its own limit, or else its profile's. Zero means no limit.
// A step that has its card's profile is bound only by its card's limit, which may be higher than that profile's.
func (p *Policy) CostLimitOf(t Task) USD {
	if t.IsStep() && p.ProfileFor(t.Assignee) == p.ProfileFor(t.CardAssignee) {
		return t.MaxCost
	}
	return cmp.Or(t.MaxCost, p.ProfileOf(t).MaxCost)
}

// allowanceOf returns how much more a card may spend, and whether it has a limit. The amount may be zero or less.
func (p *Policy) allowanceOf(t Task) (left USD, limited bool) {
	limit := p.CostLimitOf(t)
	if limit == 0 {
		return 0, false
	}
	return limit - t.Spent, true
}

// allowance returns what the card's next run may spend, or zero if there is no limit.
func (c *Change) allowance() USD {
	own, limited := c.Policy.allowanceOf(c.Task)
	if c.Whole == nil {
		return own
	}
	shared, cardIsLimited := c.Policy.allowanceOf(*c.Whole)
	if cardIsLimited && (!limited || shared < own) {
		return shared
	}
	return own
}

// KnowsCost reports whether the cost of the profile's runs can be known.
func (p Profile) KnowsCost() bool {
	return p.Agent == Claude || (p.Agent != "" && p.Prices != nil)
}

// nextProfile returns the name of the profile whose worker would run the card next, or "" if that run has no worker.
func (p *Policy) nextProfile(t Task) string {
	switch {
	case t.Stage == StageReview:
		return p.reviewerOf(t)
	case t.Stage == StageLand || t.HasSteps():
		return ""
	default:
		return p.ProfileFor(t.Assignee)
	}
}

// budgetBlock returns the block that a card gets instead of its next run, if its cost limit forbids that run.
func (p *Policy) budgetBlock(t Task) (BlockInfo, bool) {
	if t.hasOpenSteps() && t.Block.Kind == CostLimitReached && p.HasSpentLimit(t) {
		return p.overBudgetBlock(t), true // One of its steps has found the limit reached.
	}
	return p.budgetBlockFor(t, p.nextProfile(t))
}

// budgetBlockFor returns the block that a card gets if its cost limit forbids a run of a profile, whether the card's
// own or a step's. Only a coding agent's run has a cost.
func (p *Policy) budgetBlockFor(t Task, name string) (BlockInfo, bool) {
	left, limited := p.allowanceOf(t)
	switch profile := p.Profiles[name]; {
	case !limited || profile.Agent == "":
		return BlockInfo{}, false
	case left <= 0:
		return p.overBudgetBlock(t), true
	case !profile.KnowsCost():
		reason := fmt.Sprintf("its max_cost_usd cannot be enforced, as %s", describeMissingPrices(name, profile))
		return BlockInfo{Reason: reason, Kind: Capability, Cause: hashReason(reason)}, true
	default:
		return BlockInfo{}, false
	}
}

func describeMissingPrices(name string, profile Profile) string {
	return fmt.Sprintf("%s names no cost: the profile %s needs `prices` in config.yaml", profile.Agent, name)
}

func (p *Policy) overBudgetBlock(t Task) BlockInfo {
	reason := fmt.Sprintf("its attempts have cost %s, and its limit is %s", t.Spent, p.CostLimitOf(t))
	return BlockInfo{Reason: reason, Kind: CostLimitReached, Cause: privateCause(t.ID, string(CostLimitReached))}
}

// recordCost adds a closed run's cost to its card's.
func (c *Change) recordCost() {
	switch run := c.Run; {
	case run.CostUSD != nil:
		c.Task.Spent += *run.CostUSD
	case run.Agent != "" && run.WorkerPID != 0:
		c.Task.UnpricedRuns++
	}
}

// stopAtCostLimit follows a run that was stopped at its card's limit. The card continues if the limit has been raised.
func (c *Change) stopAtCostLimit() {
	left, limited := c.Policy.allowanceOf(c.Task)
	if c.Run.CostUSD != nil {
		left += *c.Run.CostUSD
	}
	block := c.Policy.overBudgetBlock(c.Task)
	if raised := !limited || left > c.Run.Allowance; raised {
		if !c.Task.MustNotRepeat() {
			c.queue()
			return
		}
		block.Reason = "it was stopped at a cost limit that has since been raised, and it runs at most once"
		if c.Task.IsStep() {
			block.Reason = "it was stopped at its card's cost limit, and it runs at most once"
		}
	}
	c.move(Blocked)
	c.Task.Block = block
}

// requireAllowance refuses to release a card from its cost limit, which would block it again at once. A card that is
// blocked for anything else is released, because an answer or a whole incident must not wait for one card's limit.
func (c *Change) requireAllowance() error {
	block, _ := c.Policy.budgetBlock(c.Task)
	if c.Task.Block.Kind == CostLimitReached && block.Kind == CostLimitReached {
		return fault.Field("max_cost_usd", "%s cannot run again, as %s: give it a higher max_cost_usd",
			c.Task.ID, block.Reason)
	}
	return nil
}

// WithCostLimit gives the card a cost limit, unless that is zero, and then applies an action.
func WithCostLimit(limit USD, action Action) Action {
	return func(c *Change) error {
		if limit == 0 {
			return action(c)
		}
		err := Edit(func(s *Settings) error {
			s.MaxCost = limit
			return nil
		})(c)
		if err != nil {
			return err
		}
		return action(c)
	}
}

// RaisedLimitFor returns the limit to offer a stopped card that cannot run again without a higher one, or else zero.
// That is the first multiple of its limit which leaves at least half as much again to spend.
func (p *Policy) RaisedLimitFor(t Task) USD {
	block, stopped := p.budgetBlock(t)
	if !stopped || block.Kind != CostLimitReached || (t.Status != Blocked && t.Status != Triage) {
		return 0
	}
	limit := p.CostLimitOf(t)
	return ((t.Spent+limit/2)/limit + 1) * limit
}

// Cost returns what the card has cost so far, which includes what is known of its open run.
func (c Card) Cost() USD {
	return costWithRun(c.Task, c.Run)
}

// FormatCost formats the card's cost so far. It returns "" if no coding agent has cost anything.
func (c Card) FormatCost() string {
	switch cost := c.Cost(); {
	case cost == 0 && c.UnpricedRuns == 0:
		return ""
	case cost == 0:
		return unknownCost
	case c.UnpricedRuns == 0:
		return cost.String()
	default:
		return fmt.Sprintf("%s, and unknown for %s", cost, text.Count(c.UnpricedRuns, "attempt"))
	}
}
