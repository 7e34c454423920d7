package config

import (
	"maps"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"andon/internal/cardspec"
	"andon/internal/input"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
)

// shellProfile is the only profile when the file has no profiles section.
var shellProfile = task.Profile{
	Program:    task.Program{Command: []string{task.BodyFile}},
	Delivery:   withDefaults(task.Delivery{}),
	Completion: task.CompleteByExit,
	Sandbox:    task.SandboxSettings{Mode: task.SandboxOff, OffByDefault: true},
}

func decodeProfile(key string, node *yaml.Node, home Home) (task.Profile, error) {
	parseWorkspace := func(_, s string) (task.Workspace, error) {
		return task.ParseWorkspace(s, string(home))
	}
	profile := task.Profile{Completion: task.CompleteByTools, SharedBreaker: true}
	resume := true
	known := fields{
		"agent":            scalar(&profile.Agent, parseAgent),
		"model":            scalar(&profile.Model, parseString),
		"allow_shell":      scalar(&profile.AllowShell, input.Bool),
		"args":             stringList(&profile.Args),
		"check":            commandLine(&profile.Check, home),
		"can_assign":       nameList(&profile.CanAssign),
		"daily_budget_usd": scalar(&profile.DailyBudget, task.ParseUSD),
		"max_cost_usd":     scalar(&profile.MaxCost, cardspec.ParseCostLimit),
		"resume":           scalar(&resume, input.Bool),
		"prices":           prices(&profile.Prices),
		"stop_command":     commandLine(&profile.StopCommand, home),
		"completion":       scalar(&profile.Completion, parseCompletion),
		"workspace":        scalar(&profile.Workspace, parseWorkspace),
		"shared_breaker":   scalar(&profile.SharedBreaker, input.Bool),
		"max_in_progress":  intAtLeast(0, &profile.MaxInProgress),
		"max_runtime":      scalar(&profile.MaxRuntime, input.Duration),
	}
	maps.Copy(known, programFields(&profile.Program, home))
	maps.Copy(known, deliveryFields(&profile.Delivery, home))
	maps.Copy(known, sandboxFields(&profile.Sandbox, home))
	decode := section(known)
	if err := decode(key, node); err != nil {
		return task.Profile{}, err
	}
	profile.Resume = resume && profile.Agent != ""
	profile.Delivery = withDefaults(profile.Delivery)
	profile.Sandbox.OffByDefault = profile.Sandbox.Mode == "" && profile.Agent == ""
	profile.Sandbox.Mode = sandboxModeOf(profile)
	if err := checkProfile(key, node, profile); err != nil {
		return task.Profile{}, err
	}
	return profile, nil
}

func parseAgent(key, s string) (task.Agent, error) {
	return limit.OneOf(key, s, task.Agents)
}

func parseCompletion(_, s string) (task.Completion, error) {
	return task.ParseCompletion(s)
}

// checkProfile rejects combinations of keys that cannot work together.
func checkProfile(key string, node *yaml.Node, profile task.Profile) error {
	if err := checkLanding(key, node, profile); err != nil {
		return err
	}
	if err := checkSandbox(key, node, profile.Sandbox); err != nil {
		return err
	}
	if profile.Agent != "" {
		return checkAgentProfile(key, node, profile)
	}
	return checkCommandProfile(key, node, profile)
}

func checkAgentProfile(key string, node *yaml.Node, profile task.Profile) error {
	if profile.Command != nil {
		return errorAt(node, "%s has an agent or a command, not both: use args to add to the agent's command line", key)
	}
	if profile.Completion == task.CompleteByExit {
		return errorAt(node,
			"%s cannot have completion: exit, as an agent exits 0 whether or not it has done the work", key)
	}
	if keyNode, given := findKey(node, "prices"); given && profile.Prices == nil {
		return errorAt(keyNode, "%s.prices is empty: %s", key, pricesAdvice)
	}
	return nil
}

func checkCommandProfile(key string, node *yaml.Node, profile task.Profile) error {
	if profile.Model != "" || profile.AllowShell || profile.Args != nil {
		return errorAt(node, "%s has model, allow_shell or args, which go only with agent: %s",
			key, text.JoinOr(task.Agents))
	}
	for _, name := range []string{"resume", "prices"} {
		if keyNode, given := findKey(node, name); given {
			return errorAt(keyNode, "%s has %s, which goes only with agent: %s", key, name, text.JoinOr(task.Agents))
		}
	}
	if profile.MaxCost > 0 && profile.Reviewer == "" {
		return errorAt(nodeAt(node, "max_cost_usd"),
			"%s has max_cost_usd, but a command has no cost: it goes only with an agent or a reviewer", key)
	}
	if err := requireCommand(key, node, profile.Program); err != nil {
		return err
	}
	usesSrun := filepath.Base(profile.Command[0]) == "srun"
	if usesSrun && profile.Completion == task.CompleteByExit && profile.Check == nil {
		return errorAt(node, "%s cannot have completion: exit without a check, as srun exits 0 when its node fails: "+
			"have the job run `andon worker complete`, as docs/clusters.md shows", key)
	}
	return nil
}
