package config

import (
	"reflect"
	"strings"
	"testing"

	"andon/internal/task"
)

func TestAnAgentsProfileIsReadAsWritten(t *testing.T) {
	got := parse(t, `profiles:
  coder: {agent: Codex, model: small, allow_shell: yes, args: [-c, a=1], check: [bin/test], can_assign: [Coder], daily_budget_usd: 2.5, workspace: "worktree:shop"}
`).Policy.Profiles["coder"]
	want := task.Profile{
		AgentSettings: task.AgentSettings{Agent: task.Codex, Model: "small", AllowShell: true, Args: []string{"-c", "a=1"}},
		Check:         []string{"/data/bin/test"}, CanAssign: []string{"coder"}, DailyBudget: 2.5,
		Workspace: task.Workspace{Kind: task.Worktree, Path: "/data/shop"}, Completion: task.ByTools, SharedBreaker: true,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestEveryMistakeInAnAgentsProfileSaysWhatToFix(t *testing.T) {
	for settings, want := range map[string]string{
		"agent: cursor":                        "claude, codex or gemini",
		"agent: claude, command: [x]":          "an agent or a command, not both",
		"agent: claude, completion: exit":      "cannot have completion: exit",
		"command: [x], allow_shell: true":      "only with agent",
		"command: [x], model: small":           "only with agent",
		"agent: claude, allow_shell: maybe":    "profiles.a.allow_shell",
		"agent: claude, check: go test":        "profiles.a.check must be a list",
		"agent: claude, check: []":             "profiles.a.check must start with a program",
		"agent: claude, can_assign: [a b]":     "is not a name",
		"agent: claude, daily_budget_usd: -1":  "profiles.a.daily_budget_usd",
		"agent: claude, daily_budget_usd: NaN": "profiles.a.daily_budget_usd",
		"agent: claude, workspace: worktree":   "worktree:",
	} {
		_, err := Parse([]byte("profiles:\n  a: {"+settings+"}"), "/data")
		if err == nil || !strings.Contains(err.Error(), "line 2") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", settings, err, want)
		}
	}
}
