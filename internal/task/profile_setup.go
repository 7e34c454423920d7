package task

import (
	"time"

	"andon/internal/fault"
)

// This file halts a profile that cannot keep what config.yaml promises, for as long as that is so.

// setupProblem returns why a profile must not run with its settings on this machine. Both results are usually empty.
func (p *Policy) setupProblem(name string) (reason HaltReason, evidence string) {
	switch profile := p.Profiles[name]; {
	case profile.Sandbox.Mode == SandboxRequired && p.SandboxProblem != "":
		return HaltSandbox, p.SandboxProblem
	case profile.Agent == "" && profile.DailyBudget > 0:
		return HaltBudget, "a command names no cost: remove daily_budget_usd from the profile " + name
	case profile.Agent != "" && !profile.KnowsCost() && (profile.DailyBudget > 0 || profile.MaxCost > 0):
		return HaltBudget, describeMissingPrices(name, profile)
	default:
		return "", ""
	}
}

// CheckSetup halts a profile that has a problem with its settings, and ends such a halt once it has none.
func (p *Policy) CheckSetup(g *Guard, now time.Time) GuardEvent {
	reason, evidence := p.setupProblem(g.Profile)
	haltedForSetup := g.Halt == HaltSandbox || g.Halt == HaltBudget
	switch {
	case reason == "" && haltedForSetup:
		g.Halt = ""
		return ProfileResumed
	case reason == "":
		return ""
	case g.Halt == "":
		g.trip(evidence, now)
		g.Halt = reason
		return ProfileHalted
	case haltedForSetup:
		g.Halt, g.Evidence = reason, evidence
	}
	return ""
}

// CheckResume refuses to resume a profile whose halt would only start again.
func (p *Policy) CheckResume(g Guard) error {
	reason, evidence := p.setupProblem(g.Profile)
	if reason == "" {
		return nil
	}
	return fault.New(fault.Conflict, "cannot resume %s, as %s: %s", g.Profile, reason.Describe(), evidence)
}
