package task

import (
	"maps"
	"slices"
)

// This file asks the rules that stop cards and profiles what they would say of a card that does not exist yet.

// CostProblem returns why a cost limit would halt a profile or block its cards, or "".
func (p *Policy) CostProblem(name string) string {
	withSandbox := *p
	withSandbox.SandboxProblem = "" // That would hide a problem with the budget.
	if _, evidence := withSandbox.setupProblem(name); evidence != "" {
		return evidence
	}
	card := Task{Settings: Settings{Assignee: name}}
	reviewer := p.reviewerOf(card)
	if _, blocked := p.budgetBlockFor(card, reviewer); blocked {
		return describeMissingPrices(reviewer, p.Profiles[reviewer])
	}
	return ""
}

// TriggersNeedingSandbox lists the triggers whose cards a profile runs only in the sandbox.
func (p *Policy) TriggersNeedingSandbox(name string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.Triggers)), func(trigger string) bool {
		card := Task{Settings: p.Triggers[trigger].Card.Settings}
		card.Trigger = trigger
		return p.ProfileFor(card.Assignee) != name || !p.NeedsSandbox(card, p.Profiles[name])
	})
}
