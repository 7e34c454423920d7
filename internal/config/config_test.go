package config

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"andon/internal/task"
)

func parse(t *testing.T, file string) Config {
	t.Helper()
	c, err := Parse([]byte(file), "/data")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestTheStarterFileStatesTheDefaults(t *testing.T) {
	defaults := parse(t, "")
	if got := parse(t, string(Starter)); !reflect.DeepEqual(got, defaults) {
		t.Errorf("the starter file gives %+v", got.Policy)
	}

	uncommented := parse(t, regexp.MustCompile(`(?m)^  # `).ReplaceAllString(string(Starter), "  "))
	uncommented.Policy.FailureLimit.Source = task.FromDefault
	if len(uncommented.Policy.Profiles) != 3 || uncommented.Policy.Profiles["coder"].Agent != task.Claude {
		t.Errorf("its example gives the profiles %v", uncommented.Policy.ProfileNames())
	}
	delete(uncommented.Policy.Profiles, "reporter")
	delete(uncommented.Policy.Profiles, "coder")
	if !reflect.DeepEqual(uncommented.Policy, defaults.Policy) {
		t.Errorf("its comments give %+v", uncommented.Policy)
	}
}

const sample = `kanban:
  failure_limit: 3
  retry_backoff_seconds: 0.25
  default_assignee: build
server:
  public_url: https://andon.example.com/
profiles:
  build: &build
    command: [bin/build, 1.10, "{task_id}"]
    env: {Mode: 007}
    pass_env: [AWS_*]
    workspace: dir:repos/Shop
    max_runtime: 30m
  quick:
    <<: *build
    max_runtime: 90
    completion: exit
    shared_breaker: false
`

func TestAFileIsReadAsWritten(t *testing.T) {
	c := parse(t, sample)
	build := task.Profile{
		Program:    task.Program{Command: []string{"/data/bin/build", "1.10", "{task_id}"}, Env: map[string]string{"Mode": "007"}, PassEnv: []string{"AWS_*"}},
		Completion: task.ByTools, SharedBreaker: true, MaxRuntime: 30 * time.Minute,
		Workspace: task.Workspace{Kind: task.Dir, Path: "/data/repos/Shop"},
	}
	quick := build
	quick.MaxRuntime, quick.Completion, quick.SharedBreaker = 90*time.Second, task.ByExit, false
	if want := map[string]task.Profile{"build": build, "quick": quick}; !reflect.DeepEqual(c.Policy.Profiles, want) {
		t.Errorf("the profiles are %+v", c.Policy.Profiles)
	}
	if c.Policy.FailureLimit != (task.Limit{Attempts: 3, Source: task.FromConfig}) || c.Policy.RetryBackoff != 250*time.Millisecond ||
		c.PublicURL != "https://andon.example.com" {
		t.Errorf("got %+v with %+v", c, c.Policy)
	}
}

func TestAFileAsPeopleSaveItWorksLikeACleanOne(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(sample)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, file := range map[string]string{
		"CRLF and a BOM": "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16":         string(wide),
		"document marks": "---\n" + sample + "---\n",
		"letter case":    strings.NewReplacer("kanban", "Kanban", "failure_limit", "FAILURE_LIMIT", ": build", ": Build", "quick", "Quick", "dir:", "DIR:", "exit", "Exit", "false", "No").Replace(sample),
	} {
		if got := parse(t, file); !reflect.DeepEqual(got, parse(t, sample)) {
			t.Errorf("with %s it gives %+v", name, got.Policy)
		}
	}
}

func TestEveryMistakeHasItsLine(t *testing.T) {
	for file, want := range map[string]string{
		"kanban:\n  failure_limt: 2":                         `line 2: unknown key "kanban.failure_limt"`,
		"kanban:\n\n  failure_limit: 0":                      "line 3: kanban.failure_limit must be a whole number, at least 1",
		"kanban:\n  max_in_progress: 1.5":                    "line 2: kanban.max_in_progress must be a whole number",
		"kanban:\n  retry_backoff_seconds: -1":               "line 2: kanban.retry_backoff_seconds must be above zero",
		"kanban:\n  dispatch_interval_seconds: soon":         "line 2: kanban.dispatch_interval_seconds must be a number of seconds",
		"kanban: {}\nKanban: {}":                             `line 2: "Kanban" is set twice`,
		"kanban: 3":                                          "line 1: kanban must be a mapping",
		"- a list":                                           "line 1: the file must be a mapping",
		"kanban:\n\tfailure_limit: 2":                        "not valid YAML: line 2",
		"kanban: {}\n---\nserver: {}":                        "line 2: a second document",
		"server:\n  public_url: example.com":                 "line 2: server.public_url must be a scheme and a host",
		"profiles:\n  a b: {command: [x]}":                   `line 2: profiles: "a b" is not a name`,
		"profiles:\n  a: {completion: exit}":                 "line 2: profiles.a needs a command",
		"profiles:\n  a:\n    command: sh -e":                "line 3: profiles.a.command must be a list",
		"profiles:\n  a:\n    command: []":                   "line 3: profiles.a.command must start with a program",
		"profiles:\n  a:\n    command: [sh, {body_file}]":    "line 3: each item of profiles.a.command must be a single value; put quotes",
		"profiles:\n  a: {command: [x], completion: maybe}":  `line 2: completion "maybe" is not known: use tools or exit`,
		"profiles:\n  a: {command: [x], max_runtime: later}": `line 2: profiles.a.max_runtime "later" is not a duration`,
	} {
		if _, err := Parse([]byte(file), "/data"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", file, err, want)
		}
	}
}

func TestSrunsExitCodeAloneCannotCompleteACard(t *testing.T) {
	for keys, refused := range map[string]bool{
		"command: [srun, job], completion: exit":                  true,
		"command: [/opt/slurm/bin/srun, job], completion: exit":   true,
		"command: [srun, job], completion: exit, check: [verify]": false,
		"command: [srun, job]":                                    false,
	} {
		_, err := Parse([]byte("profiles:\n  a: {"+keys+"}"), "/data")
		if (err != nil) != refused || (refused && !strings.Contains(err.Error(), "line 2: profiles.a cannot have completion: exit")) {
			t.Errorf("%s gives %v", keys, err)
		}
	}
}
