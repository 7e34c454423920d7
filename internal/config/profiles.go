package config

import (
	"maps"
	"path/filepath"

	"go.yaml.in/yaml/v4"

	"andon/internal/cardspec"
	"andon/internal/input"
	"andon/internal/task"
	"andon/internal/text"
)

// shellProfile is the only profile when the file has no profiles section.
var shellProfile = task.Profile{
	Program:    task.Program{Command: []string{task.BodyFile}},
	Delivery:   withDefaults(task.Delivery{Land: task.LandNone}),
	Completion: task.CompleteByExit,
	Sandbox:    task.SandboxSettings{Mode: task.SandboxOff, OffByDefault: true},
}

func profileSection(profile *task.Profile, home Home) decoder {
	*profile = task.Profile{Completion: task.CompleteByTools, SharedBreaker: true}
	profile.Resume = true
	parseWorkspace := func(_, s string) (task.Workspace, error) {
		return task.ParseWorkspace(s, string(home))
	}
	known := fields{
		"check": commandLine(&profile.Check, home).
			doc("A command that must pass before a card goes to done or review, and again before it lands."),
		"can_assign": nameList(&profile.CanAssign).
			doc("The profiles to which this profile's workers may assign new cards. By default, only this one."),
		"daily_budget_usd": scalar(&profile.DailyBudget, task.ParseUSD).
			doc("Once the day's cost reaches this many dollars, the profile starts no more cards that day."),
		"max_cost_usd": scalar(&profile.MaxCost, cardspec.ParseCostLimit).
			doc("A card is blocked once its attempts have cost this many dollars, unless it sets its own limit."),
		"stop_command": commandLine(&profile.StopCommand, home).
			doc("A command that runs before a worker is sent a signal, to stop work that signals cannot reach."),
		"completion": oneOf(&profile.Completion, task.CompleteByTools, task.CompleteByExit).
			doc("How a worker reports that it has finished: with a worker tool, or with its exit code."),
		"workspace": showDefault(scalar(&profile.Workspace, parseWorkspace).typed("string"), task.Scratch).
			doc("Where cards run, unless they set their own: scratch, dir:PATH or worktree:REPO."),
		"shared_breaker": boolean(&profile.SharedBreaker).
			doc("Whether one card's failure can hold or halt the profile. Use false for unrelated programs."),
		"max_in_progress": intAtLeast(0, &profile.MaxInProgress).
			doc("The most of this profile's workers that run at once. With 0, max_in_progress_per_profile applies."),
		"max_runtime": scalar(&profile.MaxRuntime, input.Duration).
			doc("The timeout for cards that do not set one, in seconds or as a duration such as 30m."),
	}
	maps.Copy(known, agentFields(profile))
	maps.Copy(known, programFields(&profile.Program, home))
	maps.Copy(known, deliveryFields(&profile.Delivery, home))
	maps.Copy(known, sandboxFields(&profile.Sandbox, home))
	return section(known).then(func(key string, node *yaml.Node) error {
		profile.Resume = profile.Resume && profile.Agent != ""
		profile.Delivery = withDefaults(profile.Delivery)
		profile.Sandbox.OffByDefault = profile.Sandbox.Mode == "" && profile.Agent == ""
		profile.Sandbox.Mode = sandboxModeOf(*profile)
		return checkProfile(key, node, *profile)
	})
}

// agentFields returns the keys that only the profile of a coding agent may have.
func agentFields(profile *task.Profile) fields {
	return fields{
		"agent": oneOf(&profile.Agent, task.Agents...).
			doc("The coding agent that runs the cards, instead of a command. It must be on the server's PATH."),
		"model": scalar(&profile.Model, parseString).
			doc("The agent's model. By default, the agent chooses."),
		"allow_shell": boolean(&profile.AllowShell).
			doc("Whether the agent may run any command."),
		"args": stringList(&profile.Args).
			doc("Additional arguments for the agent's command line. They can give the agent more permissions."),
		"resume": boolean(&profile.Resume).
			doc("Whether a card's next attempt continues the agent's conversation."),
		"prices": prices(&profile.Prices).
			doc("What the model costs. Codex and Gemini CLI need this for max_cost_usd and daily_budget_usd."),
	}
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
