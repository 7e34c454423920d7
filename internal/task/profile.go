package task

import (
	"maps"
	"slices"
	"strings"
	"time"

	"andon/internal/limit"
)

// Profile is a named way to run cards.
type Profile struct {
	Program
	AgentSettings
	Check         []string // it must pass before a card goes to done or review
	StopCommand   []string
	Completion    Completion
	SharedBreaker bool // false where its cards are unrelated programs
	Workspace     Workspace
	MaxInProgress int
	MaxRuntime    time.Duration
	CanAssign     []string // nil: only itself
	DailyBudget   float64  // in dollars; 0: none
}

// AgentSettings takes the place of a command.
type AgentSettings struct {
	Agent      Agent
	Model      string
	AllowShell bool
	Args       []string
}

// Agent names a coding agent's command line.
type Agent string

// The agents that Andon knows how to run.
const (
	Claude Agent = "claude"
	Codex  Agent = "codex"
	Gemini Agent = "gemini"
)

// Agents lists them all.
var Agents = []Agent{Claude, Codex, Gemini}

// RunsBody reports whether the profile hands a card's body to its command as a file.
func (p Profile) RunsBody() bool {
	return holds(p.Command, "{body_file}")
}

// Uses reports whether any of the profile's commands has a placeholder.
func (p Profile) Uses(placeholder string) bool {
	return holds(slices.Concat(p.Command, p.Args, p.Check, p.StopCommand), placeholder)
}

func holds(command []string, placeholder string) bool {
	return slices.ContainsFunc(command, func(arg string) bool { return strings.Contains(arg, placeholder) })
}

// Completion says how a profile's workers finish a card.
type Completion string

// The completion modes.
const (
	ByTools Completion = "tools" // the worker must complete or block
	ByExit  Completion = "exit"  // exit 0 completes
)

// ParseCompletion reads a completion mode in any letter case.
func ParseCompletion(s string) (Completion, error) {
	return limit.OneOf("completion", s, []Completion{ByTools, ByExit})
}

// Program is a command from the configuration, with the environment that it may see.
type Program struct {
	Command []string
	Env     map[string]string
	PassEnv []string // names, or prefixes that end in *
	Secrets []string // names of variables to mask, besides those that look secret
}

var alwaysPassed = []string{"PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LC_*", "TZ", "TMPDIR"}

// Environment returns the program's clean environment, given the server's.
func (p Program) Environment(server []string) map[string]string {
	env := map[string]string{}
	passed := slices.Concat(alwaysPassed, p.PassEnv)
	for _, pair := range server {
		name, value, _ := strings.Cut(pair, "=")
		if slices.ContainsFunc(passed, func(pattern string) bool { return matchesName(pattern, name) }) {
			env[name] = value
		}
	}
	maps.Copy(env, p.Env)
	return env
}

func matchesName(pattern, name string) bool {
	if prefix, ok := strings.CutSuffix(pattern, "*"); ok {
		return strings.HasPrefix(name, prefix)
	}
	return pattern == name
}
