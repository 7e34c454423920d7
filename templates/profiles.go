package templates

import (
	"andon/internal/task"
	"andon/internal/text"
)

// ProfileURL returns the path of a profile's page.
func ProfileURL(name string) string {
	return "/profiles/" + name
}

func (f Frame) hasProfile(name string) bool {
	_, exists := f.Policy.Profiles[name]
	return exists
}

// describeSpending names a profile's coding agent, and says what it has cost today.
// It returns "" for a profile that runs a plain command.
func describeSpending(p task.ProfileStatus) string {
	agent := string(p.Agent)
	switch {
	case agent == "":
		return ""
	case p.CostToday == nil && p.Budget > 0:
		return agent + " · budget " + p.Budget.String() + " a day"
	case p.CostToday == nil && len(p.RecentOutcomes) == 0:
		return agent
	case p.CostToday == nil:
		return agent + " · no known cost"
	case p.Budget > 0:
		return agent + " · " + p.CostToday.String() + " of " + p.Budget.String() + " today"
	default:
		return agent + " · " + p.CostToday.String() + " today"
	}
}

// sandboxIndicator says whether a profile's runs are confined, and which setting decides that.
func sandboxIndicator(p task.ProfileStatus) indicator {
	switch {
	case p.Sandbox == task.SandboxOff:
		return indicator{grey, "○", "Sandbox off"}
	case p.SandboxProblem == "" && p.Halt != task.HaltSandbox:
		return indicator{green, "✓", "Sandboxed (" + string(p.Sandbox) + ")"}
	case p.Sandbox == task.SandboxAuto && p.SandboxProblem != "":
		return indicator{amber, "▲", "Not sandboxed (auto)"}
	default:
		return indicator{red, "■", "No sandbox (" + string(p.Sandbox) + ")"}
	}
}

// unconfinedProfiles returns the profiles that run without the sandbox because the machine cannot start it, and why.
func unconfinedProfiles(profiles []task.ProfileStatus) (names []string, problem string) {
	for _, p := range profiles {
		if p.Sandbox == task.SandboxAuto && p.SandboxProblem != "" {
			names = append(names, p.Profile)
			problem = p.SandboxProblem
		}
	}
	return names, problem
}

func describeUnconfined(names []string) string {
	const maxNamed = 5
	subject := text.Plural(len(names), "this profile runs", "these profiles run")
	return "This machine cannot run the sandbox, so " + subject + " without it: " +
		text.JoinFirst(names, maxNamed, shortTitle) + "."
}

// profileRunsURL returns the address of a profile's runs in one group of outcomes, or of all of them if that is empty.
func profileRunsURL(profile string, group task.OutcomeGroup) string {
	return RunsQuery{Profile: profile, Outcome: task.OutcomeFilter(group)}.url()
}

// waitingCardsURL returns the address of the cards that wait for a profile. The board can filter only by assignee,
// which would leave out the others that the profile serves.
func waitingCardsURL(profile string, servesOthers bool) string {
	if servesOthers {
		return withColumn("/", task.Ready)
	}
	return readyCardsURL(profile)
}

// readyCardsURL returns the address of the ready cards that have an assignee, which may be [NoAssignee].
func readyCardsURL(assignee string) string {
	return withColumn("/?assignee="+assignee, task.Ready)
}
