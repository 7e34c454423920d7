package templates

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"andon/internal/health"
	"andon/internal/secret"
	"andon/internal/task"
	"andon/internal/text"
)

// ProfileView is what a profile's page shows.
type ProfileView struct {
	task.ProfileStatus
	Checks health.LatestCheckup
	// Secrets are masked in the profile's commands.
	Secrets secret.Set
}

// profileSetting is one line of a profile's settings.
type profileSetting struct {
	key, value string
}

// settings lists the profile's settings under their keys in config.yaml, with the defaults filled in.
// It names the variables in env without their values. Only an operator gets a command's arguments.
func (v ProfileView) settings(policy *task.Policy, withArguments bool) []profileSetting {
	p := policy.Profiles[v.Profile]
	command := func(args []string) string {
		// The first item may be a whole command line, or a variable with its value.
		line := v.Secrets.Mask(strings.Join(args, " "))
		if end := strings.IndexAny(line, " \t\n="); end >= 0 && !withArguments {
			return line[:end] + " …"
		}
		return v.Secrets.Mask(joinArguments(args))
	}
	var settings []profileSetting
	add := func(key, value string, applies bool) {
		if applies && value != "" {
			settings = append(settings, profileSetting{key, value})
		}
	}
	isAgent := p.Agent != ""
	mayHaveWorktree := p.Workspace.Kind == task.Worktree || p.Land.Lands()
	add("agent", string(p.Agent), true)
	add("model", p.Model, true)
	add("args", command(p.Args), withArguments)
	add("allow_shell", fmt.Sprint(p.AllowShell), isAgent)
	add("resume", fmt.Sprint(p.Resume), isAgent)
	add("command", command(p.Command), true)
	add("completion", string(p.Completion), !isAgent)
	add("workspace", cmp.Or(p.Workspace.String(), string(task.Scratch)), true)
	add("base", cmp.Or(p.Base, "the default branch"), mayHaveWorktree || p.Base != "")
	add("setup", command(p.Setup), true)
	add("check", command(p.Check), true)
	add("stop_command", command(p.StopCommand), true)
	add("review", string(p.Review), true)
	add("reviewer", p.Reviewer, true)
	add("land", string(p.Land), mayHaveWorktree)
	add("forge", p.Forge.URL, true)
	add("sandbox", string(v.Sandbox), true)
	add("writable", strings.Join(p.Sandbox.Writable, ", "), true)
	add("hidden", strings.Join(p.Sandbox.Hidden, ", "), true)
	add("env", strings.Join(slices.Sorted(maps.Keys(p.Env)), ", "), true)
	add("pass_env", strings.Join(p.PassEnv, ", "), true)
	add("can_assign", cmp.Or(strings.Join(p.CanAssign, ", "), "none"), p.CanAssign != nil)
	add("max_in_progress", fmt.Sprint(v.MaxRunning), true)
	add("max_runtime", text.ExactDuration(p.MaxRuntime), p.MaxRuntime > 0)
	add("max_cost_usd", p.MaxCost.String(), p.MaxCost > 0)
	add("daily_budget_usd", p.DailyBudget.String(), p.DailyBudget > 0)
	if prices := p.Prices; prices != nil {
		add("prices", fmt.Sprintf("input %s, cached_input %s, output %s",
			prices.Input.Decimal(), prices.CachedInput.Decimal(), prices.Output.Decimal()), true)
	}
	add("shared_breaker", fmt.Sprint(p.SharedBreaker), true)
	return settings
}

// joinArguments puts plain quotes around an argument that has a space. It escapes nothing, which could disguise a
// secret that must still be masked.
func joinArguments(args []string) string {
	words := slices.Clone(args)
	for i, word := range words {
		if word == "" || strings.Contains(word, " ") {
			words[i] = `"` + word + `"`
		}
	}
	return strings.Join(words, " ")
}

func findingIndicator(status health.FindingStatus) indicator {
	switch status {
	case health.FoundProblem:
		return indicator{red, "■", "Problem"}
	case health.FoundWarning:
		return indicator{amber, "▲", "Warning"}
	default:
		return indicator{green, "✓", "OK"}
	}
}

// checksIndicator sums up the checks. It is green only for the settings that are in force.
func checksIndicator(checks health.LatestCheckup) indicator {
	status := health.FoundOK
	switch {
	case checks.Checking:
		return indicator{blue, "▶", "Checking…"}
	case checks.At.IsZero():
		return indicator{grey, "○", "Not checked since the server started"}
	case checks.Outdated:
		return indicator{amber, "▲", "Out of date, as config.yaml was reloaded"}
	case checks.Count(health.FoundProblem) > 0:
		status = health.FoundProblem
	case checks.Count(health.FoundWarning) > 0:
		status = health.FoundWarning
	}
	summary := findingIndicator(status)
	summary.label = checks.Describe()
	return summary
}
