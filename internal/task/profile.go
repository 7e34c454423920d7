package task

import (
	"slices"
	"strings"
	"time"
)

// Profile is an entry in config.yaml that says how to run cards. It has either a command or a coding agent.
type Profile struct {
	Program
	AgentSettings
	Delivery
	// Check is a command that must pass before a worker's card goes to done or review.
	Check []string
	// StopCommand runs before a worker is signalled, to stop work that signals cannot reach.
	StopCommand []string
	Completion  Completion
	// SharedBreaker turns on the profile's circuit breaker. It is false if the cards are unrelated programs,
	// so that the failure of one says nothing about the next.
	SharedBreaker bool
	// Workspace applies to the cards that have no workspace of their own.
	Workspace Workspace
	// MaxInProgress is how many runs the profile may have at once. Zero means [Policy.MaxPerProfile].
	MaxInProgress int
	// MaxRuntime applies to the cards that have no timeout of their own.
	MaxRuntime time.Duration
	// CanAssign lists the profiles for which a worker may create cards.
	// Nil means only this profile, and an empty list means none.
	CanAssign []string
	// DailyBudget is the cost at which the profile is held until midnight. Zero means no budget.
	DailyBudget USD
	// MaxCost applies to the cards that have no cost limit of their own.
	MaxCost USD
	Sandbox SandboxSettings
}

// AgentSettings configures a profile that runs a coding agent instead of a command.
type AgentSettings struct {
	Agent Agent
	Model string
	// AllowShell lets the agent run commands.
	AllowShell bool
	// Args are added to the agent's command line.
	Args []string
	// Resume lets a card's next run continue the conversation of its last.
	Resume bool
	// Prices gives a cost to the runs for which the agent names none. It is nil if the profile has no prices.
	Prices *Prices
}

// Agent names a coding agent.
type Agent string

// The coding agents that Andon knows how to run.
const (
	Claude Agent = "claude"
	Codex  Agent = "codex"
	Gemini Agent = "gemini"
)

// Agents lists every coding agent.
var Agents = []Agent{Claude, Codex, Gemini}

// RunsBody reports whether the profile passes a card's body to its command as a file.
func (p Profile) RunsBody() bool {
	return containsPlaceholder(p.Command, BodyFile) || containsPlaceholder(p.Command, BodyCommand)
}

// Uses reports whether any of the profile's commands or arguments contains the placeholder.
func (p Profile) Uses(placeholder string) bool {
	return containsPlaceholder(slices.Concat(p.Command, p.Args, p.Setup, p.Check, p.StopCommand), placeholder)
}

func containsPlaceholder(args []string, placeholder string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, placeholder) })
}

// Completion says how a profile's workers complete a card.
type Completion string

// The completion modes.
const (
	CompleteByTools Completion = "tools" // The worker must give a verdict. Exiting without one is a failure.
	CompleteByExit  Completion = "exit"  // Exiting with code 0 completes the card.
)
