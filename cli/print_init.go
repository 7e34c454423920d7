package cli

import (
	"os/exec"
	"slices"

	"andon/internal/config"
	"andon/internal/task"
)

func (a *app) printFolder(result initJSON) {
	if result.Created {
		a.printLine("Created %s.", result.ConfigFile)
	} else if result.Profile == nil {
		a.printLine("The data folder %s is set up already.", result.Home)
	}
}

func (a *app) warnIfNotInstalled(home config.Home, agent task.Agent) {
	if _, err := exec.LookPath(string(agent)); err != nil {
		a.warn("%s is not on your PATH, and cards cannot run without it. `%s doctor` says how to install it.",
			agent, a.commandPrefix(home))
	}
}

func (a *app) printNewProfile(result initJSON, profile config.NewProfile, base string) {
	if !result.ProfileAdded {
		a.printLine("The profile %s is in %s already.", profile.Name, result.ConfigFile)
		return
	}
	a.printLine("Added the profile %s to %s.", profile.Name, result.ConfigFile)
	a.printLine("For each card, %s works on a new branch of %s. When you approve the work, it lands in %s.",
		profile.Agent, profile.Repository, base)
	if profile.Check == nil {
		a.printLine("Nothing tests the work first: for that, give the profile a check.")
	} else {
		a.printLine("Andon runs the check after the agent, and sends the card back if it fails.")
	}
	a.printLine("To let the agent run any command, such as your tests, add allow_shell: true to the profile.")
	if result.ServerRunning {
		a.printLine("The running server has applied it.")
	} else {
		a.printLine("Sign in to %s first, or set its API key where you start the server.", profile.Agent)
	}
}

// nextStep is a command to run, without the program's name, and what it is for.
type nextStep struct{ command, purpose string }

func (a *app) printFirstSteps(result initJSON, policy *task.Policy) {
	steps := []nextStep{dashboardStep(result)}
	hasAgent := slices.ContainsFunc(policy.ProfileNames(), func(name string) bool {
		return policy.Profiles[name].Agent != ""
	})
	if !hasAgent {
		steps = append(steps, nextStep{"init --repo PATH --agent claude", "add a coding agent for a repository"})
	}
	a.printNextSteps(result, steps...)
}

func (a *app) printAgentSteps(result initJSON, profile string) {
	a.printNextSteps(result, dashboardStep(result),
		nextStep{`create "What to change" --assignee ` + profile, "give the agent a card"},
		nextStep{"approve ID", "land its work, once you have read it"})
}

func dashboardStep(result initJSON) nextStep {
	if result.ServerRunning {
		return nextStep{"open", "open the dashboard"}
	}
	return nextStep{"serve", "start the server, and leave it running"}
}

func (a *app) printNextSteps(result initJSON, steps ...nextStep) {
	a.printLine("\nNext:")
	width := 0
	for _, step := range steps {
		width = max(width, len(step.command))
	}
	for _, step := range steps {
		a.printLine("  %s %-*s  # %s", a.commandPrefix(config.Home(result.Home)), width, step.command, step.purpose)
	}
}
