package web

import (
	"andon/internal/cardspec"
	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/task"
)

// This file is what a press can do besides giving a card another run: raise its cost limit, have its agent start over,
// or interrupt that agent.

// checkCostLimit refuses to release a card at its cost limit from a control that cannot raise that limit.
// It also refuses a raise that would lower the limit, which a reload of config.yaml changes without a new version.
func (a cardAction) checkCostLimit(c *task.Change) error {
	name := cardspec.CostLimitParam.Name
	limit := c.Policy.CostLimitOf(c.Task)
	if a.args[name] == "" {
		if c.Policy.RaisedLimitFor(c.Task) == 0 {
			return nil
		}
		return fault.New(fault.Invalid,
			"nothing was done, as it has cost %s and its limit is %s: press the card's own button, which raises that",
			c.Task.Spent, limit)
	}
	offered, err := task.ParseUSD(name, a.args[name])
	if err == nil && (limit == 0 || limit > offered) {
		return fault.New(fault.Invalid,
			"nothing was done, as its cost limit has changed since the page showed it: look, and press again")
	}
	return err
}

// describeEffects returns the sentences, each after a space, that confirm what an action's parameters have done.
func describeEffects(args cardspec.Args, card task.Card) string {
	effects := ""
	if isOn(args["interrupt"]) {
		effects += " Its agent stops, and continues with your comment."
	}
	if args[cardspec.CostLimitParam.Name] != "" {
		effects += " Its cost limit is now " + card.CostLimit.String() + "."
	}
	if isOn(args[cardspec.FreshParam.Name]) {
		effects += " Its agent starts a new conversation."
	}
	return effects
}

// isOn reports whether a form has sent a switch as on.
func isOn(value string) bool {
	on, _ := input.Bool("", value) // Any other value leaves it off.
	return on
}
