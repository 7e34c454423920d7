package task

// This file shares a card's cost limit among its steps. Each may spend all that is left, so the server stops those
// that run side by side once they have spent it together. It is the card that is then blocked, and gets a higher limit.

// BlockForStep returns the action that a card gets instead of its step's next run, or nil if its limit allows that run.
func (p *Policy) BlockForStep(card, step Task) Action {
	block, stopped := p.budgetBlockFor(card, p.nextProfile(step))
	if !stopped {
		return nil
	}
	return func(c *Change) error {
		c.blockWithoutRun(block)
		return nil
	}
}

// HasSpentLimit reports whether the card has a cost limit, and nothing is left of it.
func (p *Policy) HasSpentLimit(t Task) bool {
	left, limited := p.allowanceOf(t)
	return limited && left <= 0
}

// StopAtCardsLimit stops a step's agent, unless it has given its verdict, because the card has spent its limit.
func StopAtCardsLimit(c *Change) error {
	if run := c.Run; run != nil && run.Agent != "" && run.Live() && run.Verdict == "" {
		run.StopReason = OverBudget
	}
	return nil
}
