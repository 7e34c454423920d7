package config

import (
	"reflect"
	"testing"

	"andon/internal/task"
)

func TestParseAgentProfile(t *testing.T) {
	config := mustParse(t, `profiles:
  coder:
    agent: Codex
    model: small
    allow_shell: yes
    args: [-c, a=1]
    check: [bin/test]
    can_assign: [Coder]
    daily_budget_usd: 2.5
    max_cost_usd: $1.10
    prices: {input: 1.25, cached_input: 0.125, output: 10}
    workspace: "worktree:shop"
`)
	want := task.Profile{
		AgentSettings: task.AgentSettings{
			Agent:      task.Codex,
			Model:      "small",
			AllowShell: true,
			Args:       []string{"-c", "a=1"},
			Resume:     true,
			Prices:     &task.Prices{Input: 125 * task.Cent, CachedInput: task.Dollar / 8, Output: 10 * task.Dollar},
		},
		Delivery:      task.Delivery{Review: task.ReviewAsked, Land: task.LandNone},
		Check:         []string{"/data/bin/test"},
		CanAssign:     []string{"coder"},
		DailyBudget:   250 * task.Cent,
		MaxCost:       110 * task.Cent,
		Sandbox:       task.SandboxSettings{Mode: task.SandboxAuto},
		Workspace:     task.Workspace{Kind: task.Worktree, Path: "/data/shop"},
		Completion:    task.CompleteByTools,
		SharedBreaker: true,
	}
	if got := config.Policy.Profiles["coder"]; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// profileFile returns a file whose second line is a profile named a, with the given keys.
func profileFile(keys string) string {
	return "profiles:\n  a: {" + keys + "}"
}

func TestAgentProfileErrorsSayWhatToFix(t *testing.T) {
	tests := map[string]string{
		"agent: cursor":                               "claude, codex or gemini",
		"agent: claude, command: [x]":                 "an agent or a command, not both",
		"agent: claude, completion: exit":             "cannot have completion: exit",
		"command: [x], allow_shell: true":             "only with agent",
		"command: [x], model: small":                  "only with agent",
		"agent: claude, allow_shell: maybe":           "profiles.a.allow_shell",
		"agent: claude, check: go test":               "profiles.a.check must be a list",
		"agent: claude, check: []":                    "profiles.a.check must start with a program",
		"agent: claude, can_assign: [a b]":            "is not a name",
		"agent: claude, daily_budget_usd: -1":         "profiles.a.daily_budget_usd",
		"agent: claude, daily_budget_usd: NaN":        "profiles.a.daily_budget_usd",
		"agent: claude, workspace: worktree":          "worktree:",
		"agent: claude, max_cost_usd: 0":              "profiles.a.max_cost_usd must be above zero",
		"agent: claude, resume: later":                "profiles.a.resume",
		"command: [x], resume: false":                 "resume, which goes only with agent",
		"command: [x], max_cost_usd: 5":               "only with an agent or a reviewer",
		"command: [x], prices: {input: 1, output: 1}": "prices, which goes only with agent",
	}
	for keys, want := range tests {
		wantParseError(t, profileFile(keys), "line 2", want)
	}
}

func TestSrunWithCompletionByExitNeedsACheck(t *testing.T) {
	const want = "line 2: profiles.a cannot have completion: exit"
	wantParseError(t, profileFile("command: [srun, job], completion: exit"), want)
	wantParseError(t, profileFile("command: [/opt/slurm/bin/srun, job], completion: exit"), want)

	mustParse(t, profileFile("command: [srun, job], completion: exit, check: [verify]"))
	mustParse(t, profileFile("command: [srun, job]"))
}

func TestACommandMayHaveTheBudgetsThatApplyToIt(t *testing.T) {
	mustParse(t, profileFile("command: [x], reviewer: critic, max_cost_usd: 5")+"\n  critic: {agent: claude}")
	// The first release allowed these, so they halt the profile, and do not stop the server.
	mustParse(t, profileFile("command: [x], daily_budget_usd: 5"))
	mustParse(t, profileFile("agent: codex, daily_budget_usd: 99999999"))
}

func TestResumeCanBeTurnedOff(t *testing.T) {
	if mustParse(t, profileFile("agent: claude, resume: no")).Policy.Profiles["a"].Resume {
		t.Error("the profile resumes")
	}
}
