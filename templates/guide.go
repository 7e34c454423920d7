package templates

import (
	"fmt"
	"slices"

	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// guideStep is one step of the guide for newcomers.
type guideStep struct {
	id, title string
	done      bool
}

func guideSteps(g store.Guide) []guideStep {
	return []guideStep{
		{"card", "Run a first card", g.Cards > 0},
		{"agent", "Put a coding agent to work", g.AgentHasWorked},
		{"notice", "Hear of trouble on your phone", g.HasNotices},
	}
}

// nextStep returns the position of the first step that is not done. An open guide always has one.
func nextStep(steps []guideStep) int {
	return slices.IndexFunc(steps, func(s guideStep) bool { return !s.done })
}

func describeGuideProgress(steps []guideStep) string {
	left := slices.DeleteFunc(slices.Clone(steps), func(s guideStep) bool { return s.done })
	return fmt.Sprintf("%d of %d done", len(steps)-len(left), len(steps))
}

// firstProfile returns the name of the first profile that matches, or "".
func firstProfile(policy *task.Policy, matches func(task.Profile) bool) string {
	for _, name := range policy.ProfileNames() {
		if matches(policy.Profiles[name]) {
			return name
		}
	}
	return ""
}

// runsPlainScripts reports whether a profile runs a card's body as a shell script, and does nothing else.
func runsPlainScripts(p task.Profile) bool {
	return slices.Equal(p.Command, []string{task.BodyFile}) && p.Completion == task.CompleteByExit &&
		p.Workspace.Path == "" && p.Reviewer == ""
}

func runsAgent(p task.Profile) bool {
	return p.Agent != ""
}

// newCardURL returns the address of the form for a new card, with its assignee filled in.
func newCardURL(profile string) string {
	return "/tasks/new?assignee=" + profile
}

// initCommand names a data folder that is not the default, because the command would otherwise set up another board.
func initCommand(otherHome string) string {
	const command = "andon init --repo PATH --agent claude"
	if otherHome == "" {
		return command
	}
	return command + " --home " + text.QuoteForShell(otherHome)
}

const firstCardScript = "echo Hello from Andon"
